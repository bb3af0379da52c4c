import { own } from "../members.js";
import { declared, isFields, withRenamed } from "../renamed-arguments.js";
import type { ToolInput } from "./tool-input.js";

/** What the gate judges of a tool's input: the value that its body gets, and any argument that was renamed. */
export function judgedForm(input: ToolInput, schema: unknown): unknown {
  if (input.kind !== "parsed") return input.given;
  const { given, parsed } = input;
  // A string tool's body gets the bare string, which the model and the policy know as `input`.
  const isBare = typeof parsed !== "object" && isFields(given) && "input" in given;
  if (isBare && Object.keys(declared(given, schema)).length === 1) return { input: parsed };
  return withRenamed(parsed, given, schema);
}

/**
 * Puts back the defaults that a person was shown. A default such as a random id or the time differs when the step
 * starts again, and an approval holds only for the same arguments.
 */
export function withAskedDefaults(parsed: unknown, given: unknown, asked: unknown): unknown {
  const member = (value: unknown, key: string | number): unknown =>
    withAskedDefaults(value, own(given, key), own(asked, key));
  if (Array.isArray(parsed)) return parsed.map(member);
  if (isFields(parsed))
    return Object.fromEntries(Object.entries(parsed).map(([key, value]) => [key, member(value, key)]));
  if (given !== undefined) return parsed;
  if (parsed instanceof Date && typeof asked === "string") return new Date(asked);
  return typeof parsed !== "object" && typeof parsed === typeof asked ? asked : parsed;
}
