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

/**
 * A conversation's tools by name, with up to `mostPaths` arguments from the calls and schema of each. It keeps no
 * value.
 */
export function usagesIn(
  { steps, definitions = [] }: StoredConversation,
  mostPaths = MAX_PATHS,
): Map<string, ToolUsage> {
  const usages = new Map<string, ToolUsage>();
  const usageOf = (name: string): ToolUsage => keptIn(usages, name, () => ({ calls: 0, arguments: new Map() }));
  const note = (usage: ToolUsage, keys: readonly string[], kind: string | undefined): void => {
    if (!isArgumentPath(keys)) return;
    const path = keys.join(".");
    if (!usage.arguments.has(path) && usage.arguments.size >= mostPaths) return;
    const kinds = keptIn(usage.arguments, path, () => new Set());
    if (kind) kinds.add(kind);
  };
  for (const { name, schema } of definitions) {
    const usage = usageOf(name);
    visitSchema(schema, (keys, leaf) => note(usage, keys, kindInSchema(leaf)));
  }
  for (const step of steps) {
    if (step.kind !== "call") continue;
    const usage = usageOf(step.tool);
    usage.calls++;
    visitArguments(readContent(step.arguments).value, (keys, value) => note(usage, keys, kindOfValue(value)));
    // With no content, the paths that a live gate guarded are all there is to go by.
    for (const { path, present, only } of step.recorded?.findings ?? []) {
      if (present && only.length === 0) note(usage, path.split("."), "guarded");
    }
  }
  return usages;
}

export function kindOfValue(value: Scalar): string {
  if (typeof value !== "string") return typeof value;
  return typeOf((value.length < 2048 && parseIdentifier(value.trim())) || "text");
}

export function kindInSchema({ type, format }: Readonly<Record<string, Json>>): string | undefined {
  if (type === "boolean") return type;
  return typeof format === "string" ? own(SCHEMA_FORMATS, format) : undefined;
}
