import { type Json, keptIn, own, parseIdentifier, readContent, type Scalar, typeOf } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { isArgumentPath, visitArguments, visitSchema } from "../tools/argument-paths.js";

export interface ToolUsage {
  calls: number;
  /** For each path, the kinds of its values: an identifier's type, `boolean`, `number`, `text` or `guarded`. */
  readonly arguments: Map<string, Set<string>>;
}

const MAX_PATHS = 200;
const SCHEMA_FORMATS: Readonly<Record<string, string>> = { email: "email", uri: "url", url: "url", uuid: "uuid" };

/** Collects the tools of conversations, with the arguments in their calls and schemas. It keeps no value. */
export class ToolUsages {
  readonly byName = new Map<string, ToolUsage>();

  add({ steps, definitions = [] }: StoredConversation): void {
    for (const { name, schema } of definitions) {
      const usage = this.#usageOf(name);
      visitSchema(schema, (keys, leaf) => note(usage, keys, kindInSchema(leaf)));
    }
    for (const step of steps) {
      if (step.kind !== "call") continue;
      const usage = this.#usageOf(step.tool);
      usage.calls++;
      visitArguments(readContent(step.arguments).value, (keys, value) => note(usage, keys, kindOfValue(value)));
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

export function kindOfValue(value: Scalar): string {
  if (typeof value !== "string") return typeof value;
  return typeOf((value.length < 2048 && parseIdentifier(value.trim())) || "text");
}

export function kindInSchema({ type, format }: Readonly<Record<string, Json>>): string | undefined {
  if (type === "boolean") return type;
  return typeof format === "string" ? own(SCHEMA_FORMATS, format) : undefined;
}

function note(usage: ToolUsage, path: readonly string[], kind: string | undefined): void {
  if (!isArgumentPath(path)) return;
  const dotted = path.join(".");
  if (!usage.arguments.has(dotted) && usage.arguments.size >= MAX_PATHS) return;
  const kinds = keptIn(usage.arguments, dotted, () => new Set());
  if (kind) kinds.add(kind);
}
