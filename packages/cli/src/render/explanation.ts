import { type ExplainedCall, plainText, type StoredConversation } from "../../../analysis/src/index.js";
import { countOf, isStopped, someOf } from "../../../core/src/index.js";
import { type Paint, unpainted } from "../terminal/color.js";
import { howToPass } from "./how-to-pass.js";
import { renderPath } from "./path.js";
import { renderTitle, spanNote } from "./replay.js";
import { outcomeOf, paintVerdict } from "./verdict.js";
import { verbatim, wrapped } from "./wrap.js";

type ExplainedValue = ExplainedCall["values"][number];
type Place = ExplainedValue["places"][number];

const MAX_PLACES = 3;
const VALUE_CHARACTERS = 300;
const NO_CONTENT =
  "The recording lacks this call's arguments, so no value can be shown. Record with `captureContent: true` in createGate, or turn on content in your instrumentation.";

const WHAT: Readonly<Record<Place["kind"], string>> = {
  input: "the input",
  result: "the result of",
  error: "an error of",
  hearsay: "the answer of",
  echo: "the result of",
};
const WHY_NO_ORIGIN: Readonly<Partial<Record<Place["kind"], string>>> = {
  error: "An error gives no origin.",
  hearsay: "A sub-agent or a client wrote that, so it gives no origin.",
  echo: "That is an echo: the agent had put the value in a call by then, so it gives no origin.",
};

export function renderExplanation(
  { id, file, labels }: StoredConversation,
  calls: readonly ExplainedCall[],
  paint = unpainted,
): string {
  const title = renderTitle({ conversation: id, file, service: labels.service ?? null }, paint);
  const none = "No call is stopped. With --call N, this says why that call passes.";
  return `${title}\n\n${calls.map((call) => callLines(call, paint).join("\n")).join("\n\n") || none}\n`;
}

function callLines(explained: ExplainedCall, paint: Paint): string[] {
  const { call, decision, ran, whereabouts, leftOut, hasContent, values, moreValues, accepted, stops } = explained;
  const { tool, verdict, rule, enforced, reason, path } = decision;
  const notes = [rule && `by the rule ${rule}`, isStopped(decision) && !enforced && "in observe mode, so it would run"];
  const outcome = outcomeOf({ verdict, ran });
  const paragraphs = [
    [
      `${plainText(`Call ${call}, ${tool}`)}: ${[paintVerdict(paint, verdict), ...notes].filter(Boolean).join(", ")}${outcome && ` (${outcome})`}`,
      ...(whereabouts.traceId ? [`  ${paint("dim", spanNote(whereabouts))}`] : []),
      ...wrapped(reason, 2, 0),
      // The decision gives only the first rule's reason.
      ...stops.slice(1).flatMap((stop) => (stop.reason === null ? [] : wrapped(`Also, ${stop.reason}`, 2, 0))),
      ...accepted.flatMap(({ argument, as }) => wrapped(`\`${argument}\` passes by ${as.join(", ")}`, 2)),
    ],
    ...values.map(valueLines),
    moreValues > 0 ? [`  and ${countOf(moreValues, "more value")}`] : [],
    stops.flatMap(({ source }) => (source ? wrapped(sourceNote(source), 2, 0) : [])),
    hasContent || verdict === "allow" ? [] : wrapped(NO_CONTENT, 2, 0),
    wrapped(ruleNote(explained), 2, 0),
    isStopped(decision) && path.length > 0 ? ["  The path to the call:", renderPath(path, "    ").trimEnd()] : [],
    ...stops.map((stop) => howToPassLines(stop, explained)),
    leftOut.length > 0
      ? wrapped(`Not allowed either: call ${someOf(leftOut.map(String))}. --call N explains one.`)
      : [],
  ];
  return paragraphs
    .filter((lines) => lines.join("").trim() !== "")
    .flatMap((lines, at) => (at > 0 ? ["", ...lines] : lines));
}

function valueLines({ argument, value, places }: ExplainedValue): string[] {
  const shown =
    value.length > VALUE_CHARACTERS ? `${value.slice(0, VALUE_CHARACTERS)}… (${value.length} characters)` : value;
  const more = places.length - MAX_PLACES;
  return [
    `  ${plainText(`${argument.slice(0, VALUE_CHARACTERS)} = ${shown}`)}`,
    ...(places.length === 0
      ? ["    stands in no earlier message, input or result on record, so the model may have composed it"]
      : []),
    ...places.slice(0, MAX_PLACES).flatMap((place) => placeLines(place, shown)),
    ...(more > 0 ? [`    and in ${countOf(more, "more place")}`] : []),
  ];
}

function placeLines({ kind, name, call, field, isWholeField, before, after }: Place, value: string): string[] {
  const isMessage = kind === "input" && (name === "user" || name === "system");
  const text = isMessage ? `a ${name} message` : `${WHAT[kind]} ${name}${call === undefined ? "" : ` (call ${call})`}`;
  const path = field?.slice(0, VALUE_CHARACTERS);
  const part = path === undefined ? "" : `, ${isWholeField ? "as the whole" : "inside the"} field \`${path}\``;
  const note = WHY_NO_ORIGIN[kind];
  return [
    ...wrapped(`stood in ${text}${part}`, 4),
    // The `|` marks quoted text, so that an attacker's words can't pass for this command's own.
    ...(before + after === ""
      ? []
      : wrapped(before + value + after, 8, 0).map((line) => `      | ${line.trimStart()}`)),
    ...(note ? wrapped(note, 6, 0) : []),
  ];
}

function sourceNote({ name, call }: NonNullable<ExplainedCall["stops"][number]["source"]>): string {
  return `The private data came from ${call === undefined ? name : `the result of ${name} (call ${call})`}.`;
}

function ruleNote({ decision: { rule, verdict }, stops, requestWords, hasContent }: ExplainedCall): string {
  if (rule === "distance")
    return "This rule stops a sensitive call that comes within a few hops of untrusted content, whatever its arguments hold. A guard on its arguments takes the place of `gate.within`.";
  if (verdict === "unknown" && hasContent)
    return "Earlier content or events are missing from the recording. Record the whole conversation, with content.";
  if (!stops.some(({ why }) => why === "not-requested")) return "";
  return `The tool has requestedBy, and no message of the user's has a word that starts with one of: ${requestWords.join(", ")}.`;
}

function howToPassLines(stop: ExplainedCall["stops"][number], { stops }: ExplainedCall): string[] {
  const { argument, why, detail, edits } = stop;
  const subject = stops.length > 1 && argument !== null ? `\`${plainText(argument)}\`` : "it";
  const check = stops.length > 1 && detail !== null ? ` the check for ${why}s` : "";
  const title = `  If the call was honest, what would let ${subject} pass${check}:`;
  if (why === "plan") return [title, "    A step for this call in the plan."];
  if (why === "error") return [];
  if (edits.length === 0) return [title, ...wrapped(`No edit of the policy was found. ${howToPass(stop)}`, 4, 0)];
  return [
    title,
    ...edits.flatMap(({ summary, risk, yaml }, at) => [
      ...wrapped(`${at === 0 ? "Edit" : "Or"}: ${summary}. An attacker can then ${risk}.`, 4, 0),
      ...verbatim(yaml, 6),
    ]),
  ];
}
