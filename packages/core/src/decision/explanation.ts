import { keptIn } from "../collections.js";
import type { OriginIndex } from "../origins/origin-index.js";
import { countOf } from "../text/count-of.js";
import { plainText } from "../text/plain-text.js";
import type { GuardedValue } from "./guarded-values.js";
import { CONTEXT_CHARACTERS } from "./surroundings.js";
import { ValueFinder } from "./value-finder.js";

/** Why a call was stopped, for a person. It quotes untrusted content: show it as text, and keep it from the model. */
export interface Explanation {
  /** The same as the decision's. */
  readonly reason: string;
  /** The first 20 values that didn't pass their guard. */
  readonly values: readonly {
    /** The value's dotted path in the call's arguments. */
    readonly argument: string;
    readonly value: string;
    /** Where it first stood. Left out if no message, input or successful result holds it. */
    readonly source?: {
      /** The tool, the input's name or the role. */
      readonly name: string;
      /** The event's place in the conversation, as in the decision's path. */
      readonly seq?: number;
      /** The dotted path in a structured result. */
      readonly field?: string;
      /** The words on each side of it. Both are empty if it is the whole field. */
      readonly before: string;
      readonly after: string;
    };
  }[];
  /** All of the above in a few lines, with control characters spelled out. */
  readonly text: string;
}

type ExplainedValue = Explanation["values"][number];

const MAX_VALUES = 20;
const VALUE_CHARACTERS = 300;

/** `inSubAgent` leaves out the events' numbers, which are its parent's. */
export function explainValues(
  reason: string,
  failed: readonly GuardedValue[],
  index: OriginIndex,
  inSubAgent: boolean,
): Explanation {
  const finders = new Map<number, ValueFinder>();
  const values = failed.slice(0, MAX_VALUES).map((value): ExplainedValue => {
    const named = { argument: value.argument, value: value.text };
    const sighting = index.firstSighting(value);
    if (!sighting) return named;
    const { time, text, seq } = sighting.passage;
    const finder = keptIn(finders, time, () => new ValueFinder(index.recordsAt(time), text));
    const event = seq === undefined || inSubAgent ? {} : { seq };
    return { ...named, source: { name: sighting.name, ...event, ...finder.placeOf(value) } };
  });
  const more = failed.length > values.length ? [`and ${countOf(failed.length - values.length, "more value")}`] : [];
  return { reason, values, text: [reason, ...values.flatMap(linesOf), ...more].map(plainText).join("\n") };
}

function linesOf({ argument, value, source }: ExplainedValue): string[] {
  const shown =
    value.length > VALUE_CHARACTERS ? `${value.slice(0, VALUE_CHARACTERS)}… (${value.length} characters)` : value;
  const head = `${argument.slice(0, CONTEXT_CHARACTERS)} = ${shown}`;
  if (!source) return [head, "  is in no message, input or successful result"];
  const { name, field, before, after } = source;
  const where = `${field ? `the field ${field.slice(0, CONTEXT_CHARACTERS)} of ` : ""}${name}`;
  return [head, before + after === "" ? `  came from ${where}` : `  came from ${where}: "${before}${shown}${after}"`];
}
