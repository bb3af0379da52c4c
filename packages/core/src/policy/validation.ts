import * as z from "zod";
import { ConfigError, type ConfigProblem } from "./config-error.js";

/** An object whose unknown keys are errors that list the known ones. */
export function closedObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape).join(", ");
  return z.strictObject(shape, {
    error: ({ code }) =>
      code === "unrecognized_keys" ? `unknown key; valid keys are ${keys}` : `expected a mapping with any of ${keys}`,
  });
}

export function choice<const Choices extends readonly [string, ...string[]]>(choices: Choices) {
  return z.enum(choices, { error: ({ input }) => `${describe(input)} is not valid; choose ${choices.join(", ")}` });
}

export function oneOrMany<Item extends z.ZodType>(item: Item, expected: string) {
  return z.union([item, z.array(item)], { error: `expected ${expected}, or a list of them` });
}

export function describe(input: unknown): string {
  if (typeof input === "string") return JSON.stringify(input.slice(0, 80));
  if (input === undefined || input === null) return "an empty value";
  return typeof input === "object" ? (Array.isArray(input) ? "a list" : "a mapping") : String(input);
}

/** Checks `input` against the schema, and throws a `ConfigError` that lists every mistake. */
export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown, source: string): z.output<Schema> {
  const hidden = findProtoKey(input, [], new Set());
  if (hidden) throw new ConfigError(source, [{ key: hidden, message: "this name can't be used as a key" }]);
  const parsed = schema.safeParse(input, { reportInput: true });
  if (parsed.success) return parsed.data;
  throw new ConfigError(
    source,
    parsed.error.issues.flatMap((issue) => problemsOf(issue, [])),
  );
}

function problemsOf(issue: z.core.$ZodIssue, parent: PropertyKey[]): ConfigProblem[] {
  const path = [...parent, ...issue.path];
  const at = (keys: PropertyKey[], message: string): ConfigProblem => ({ key: keys.map(String).join("."), message });
  if (issue.code === "unrecognized_keys") return issue.keys.map((key) => at([...path, key], issue.message));
  if (issue.code === "invalid_key") return issue.issues.map(({ message }) => at(path, message));
  if (issue.code === "invalid_union") {
    // Report the mistakes of the alternative that has the input's type, which are the most specific.
    const closest = issue.errors.filter((issues) => !issues.some(isWrongType)).at(-1);
    if (closest) return closest.flatMap((inner) => problemsOf(inner, path));
  }
  return [at(path, issue.message)];
}

function isWrongType(issue: z.core.$ZodIssue): boolean {
  if (issue.path.length > 0) return false;
  if (issue.code === "invalid_union") return issue.errors.every((issues) => issues.some(isWrongType));
  // A list or mapping where a word was expected is the wrong type, and not a misspelt word.
  return issue.code === "invalid_type" || (issue.code === "invalid_value" && typeof issue.input === "object");
}

/** The schema library skips this key, which would drop a rule in silence. */
function findProtoKey(node: unknown, path: string[], seen: Set<object>): string | undefined {
  if (node === null || typeof node !== "object" || seen.has(node) || path.length > 16) return undefined;
  seen.add(node);
  for (const [key, member] of Object.entries(node)) {
    const found = key === "__proto__" ? [...path, key].join(".") : findProtoKey(member, [...path, key], seen);
    if (found) return found;
  }
  return undefined;
}
