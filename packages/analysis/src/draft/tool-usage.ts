import { isObject, type Json, keptIn, own, parseIdentifier, readContent, typeOf } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";

export interface ToolUsage {
  calls: number;
  /** For each path, the kinds of its values: an identifier's type, `boolean`, `number`, `text` or `guarded`. */
  readonly arguments: Map<string, Set<string>>;
}

const MAX_DEPTH = 4;
const MAX_PATHS = 200;
/** A key that looks like a field's name and not like data, such as an address, and that a dotted path can spell. */
const FIELD_NAME = /^(?!__proto__$)[\p{L}_][\p{L}\p{N}_-]{0,63}$/u;
const SCHEMA_FORMATS: Readonly<Record<string, string>> = { email: "email", uri: "url", url: "url", uuid: "uuid" };

/** Collects the tools of conversations, with the arguments in their calls and schemas. It keeps no value. */
export class ToolUsages {
  readonly byName = new Map<string, ToolUsage>();

  add({ steps, definitions = [] }: StoredConversation): void {
    for (const { name, schema } of definitions) addSchema(this.#usageOf(name), schema, []);
    for (const step of steps) {
      if (step.kind !== "call") continue;
      const usage = this.#usageOf(step.tool);
      usage.calls++;
      addValue(usage, readContent(step.arguments).value, []);
      // With no content, the paths that a live gate guarded are all there is to go by.
      for (const { path, present, only } of step.recorded?.findings ?? []) {
        if (present && only.length === 0) note(usage, path.split("."), "guarded");
      }
    }
  }

  #usageOf(name: string): ToolUsage {
    return keptIn(this.byName, name, () => ({ calls: 0, arguments: new Map() }));
  }
}

function addValue(usage: ToolUsage, value: Json, path: readonly string[]): void {
  if (value === null || path.length > MAX_DEPTH) return;
  if (Array.isArray(value)) for (const item of value) addValue(usage, item, path);
  else if (typeof value === "object") {
    for (const [key, member] of Object.entries(value)) addValue(usage, member, [...path, key]);
  } else if (typeof value !== "string") note(usage, path, typeof value);
  else note(usage, path, typeOf((value.length < 2048 && parseIdentifier(value.trim())) || "text"));
}

function addSchema(usage: ToolUsage, schema: Json | undefined, path: readonly string[]): void {
  if (!isObject(schema) || path.length > MAX_DEPTH) return;
  const { properties, items, anyOf, oneOf, type, format } = schema;
  const nested = [items, anyOf, oneOf].flat().filter((each) => each !== undefined);
  for (const each of nested) addSchema(usage, each, path);
  if (properties && typeof properties === "object") {
    for (const [key, member] of Object.entries(properties)) addSchema(usage, member, [...path, key]);
  } else if (nested.length === 0 && type !== "null") {
    const known = typeof format === "string" ? own(SCHEMA_FORMATS, format) : undefined;
    note(usage, path, type === "boolean" ? type : known);
  }
}

function note(usage: ToolUsage, path: readonly string[], kind: string | undefined): void {
  if (path.length === 0 || !path.every((key) => FIELD_NAME.test(key))) return;
  const dotted = path.join(".");
  if (!usage.arguments.has(dotted) && usage.arguments.size >= MAX_PATHS) return;
  const kinds = keptIn(usage.arguments, dotted, () => new Set());
  if (kind) kinds.add(kind);
}
