import { TEXT_SEPARATOR } from "../content/content.js";
import type { Json } from "../content/json.js";
import type { OriginIndex } from "../origins/origin-index.js";
import { passageOf, TextIndex } from "../origins/text-index.js";
import type { Value } from "../origins/values.js";
import { plainText } from "../text/plain-text.js";
import type { GuardedValue } from "./findings.js";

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
const CONTEXT_CHARACTERS = 80;
const VALUE_CHARACTERS = 300;

/** `inSubAgent` leaves out the events' numbers, which are its parent's. */
export function explainValues(
  reason: string,
  failed: readonly GuardedValue[],
  index: OriginIndex,
  inSubAgent: boolean,
): Explanation {
  const values = failed.slice(0, MAX_VALUES).map((value): ExplainedValue => {
    const sighting = index.firstSighting(value);
    const named = { argument: value.argument, value: value.text };
    if (!sighting) return named;
    const { name, passage } = sighting;
    const place = placeOf(value, index.recordsAt(passage.time), passage.text);
    return {
      ...named,
      source: { name, ...(passage.seq !== undefined && !inSubAgent && { seq: passage.seq }), ...place },
    };
  });
  const more = failed.length > values.length ? [`and ${failed.length - values.length} more values`] : [];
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

/** The field that holds the value, if the text has fields, and the words around it. */
function placeOf(value: Value, records: Json, text: string): { field?: string; before: string; after: string } {
  const spellings = [value.text, value.key?.slice(value.key.indexOf(":") + 1) ?? value.text];
  const pattern = spellings.map((each) => each.slice(0, 2000).replace(/[$()*+./?[\\\]^{|}]/g, "\\$&")).join("|");
  const find = (within: string): RegExpExecArray | undefined => {
    const matches = [...within.matchAll(new RegExp(`(?:https?://)?(?:www\\.)?(?:${pattern})`, "giu"))];
    return (
      matches.find(
        (match) =>
          !/[\p{L}\p{N}]/u.test(`${within[match.index - 1] ?? ""}${within[match.index + match[0].length] ?? ""}`),
      ) ?? matches[0]
    );
  };
  const holds = (each: string): boolean =>
    each.length >= Math.min(...spellings.map(({ length }) => length)) && carries(each, value);
  const field = textsOf(records, "").find(([, each]) => holds(each));
  const within = field?.[1] ?? text.split(TEXT_SEPARATOR).find(holds) ?? text;
  const match = find(within);
  const [start, end] = match ? [match.index, match.index + match[0].length] : [0, 0];
  const words = (from: number, to: number): string => within.slice(Math.max(0, from), to).replace(/[\s\0]+/g, " ");
  return {
    ...(field?.[0] && { field: field[0] }),
    before: (start > CONTEXT_CHARACTERS ? "…" : "") + words(start - CONTEXT_CHARACTERS, start).trimStart(),
    after: words(end, end + CONTEXT_CHARACTERS).trimEnd() + (end + CONTEXT_CHARACTERS < within.length ? "…" : ""),
  };
}

function carries(text: string, value: Value): boolean {
  const index = new TextIndex();
  index.add({ ...passageOf([text]), time: 0 });
  return index.earliest(value, false) !== undefined;
}

/** Each string, number and key with its dotted path. A key has the path of its record. */
function textsOf(node: Json, path: string): [path: string, text: string][] {
  if (Array.isArray(node)) return node.flatMap((item) => textsOf(item, path));
  if (node === null || typeof node === "boolean") return [];
  if (typeof node !== "object") return [[path, String(node)]];
  return Object.entries(node).flatMap(([key, member]): [string, string][] => [
    [path, key],
    ...textsOf(member, `${path === "" ? "" : `${path}.`}${key.replaceAll(".", "\\.")}`),
  ]);
}
