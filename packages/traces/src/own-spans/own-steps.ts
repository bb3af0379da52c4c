import { ANY_KEY, countLeading, involvesSubAgent, type ResultStep, type Step } from "../../../core/src/index.js";
import type { OwnAnswer, OwnRecord } from "./own-record.js";

/**
 * Lays a conversation's records out in the order that the live gate saw them. A result takes its place before the
 * first input or model turn that followed its arrival, so each record's `seq` shows whether anything was lost.
 */
export function toSteps(records: readonly OwnRecord[], eventCount: number | undefined, answers: readonly OwnAnswer[]) {
  const steps: Step[] = [];
  const incomplete = new Set<string>();
  const waiting = resultsOf(records).sort((a, b) => b.after - a.after);
  let nextSeq = 0;
  const miss = (why: string): void => {
    incomplete.add(why);
    if (steps.at(-1)?.kind !== "missing") steps.push({ kind: "missing" });
  };
  const placeResults = (before: number): void => {
    const arrived = waiting.splice(countLeading(waiting, ({ after }) => after > before));
    for (const { step } of arrived.sort((a, b) => a.step.call - b.step.call)) steps.push(step);
    nextSeq += arrived.length;
  };

  for (const { seq, step, damaged } of records) {
    if (step.kind !== "call") placeResults(seq);
    if (seq !== nextSeq) {
      // The lost span may be the model turn that these results came before.
      placeResults(seq - 1);
      miss("spans are missing");
    }
    if (damaged) miss("attributes were dropped or cut short");
    steps.push(step);
    nextSeq = seq + 1;
  }
  placeResults(Number.POSITIVE_INFINITY);
  if (eventCount === undefined) incomplete.add("the span that closes a request is missing, so later spans may be too");
  else if (nextSeq < eventCount) miss("spans are missing");
  if (steps.some(listsOnlySomeIdentifiers))
    incomplete.add("some identifier lists were cut, and match every identifier");
  const all = withAnswers(steps, answers);
  return { steps: all.some(involvesSubAgent) ? all.map(withoutContent) : all, incomplete: [...incomplete] };
}

/** Each call's result, with the number of events before it. Whatever a damaged span says, that includes those before the call. */
function resultsOf(records: readonly OwnRecord[]): { after: number; step: ResultStep }[] {
  return records
    .filter(({ step }) => step.kind === "call")
    .flatMap(({ seq, result }, call) =>
      result ? { after: Math.max(result.after, seq), step: { ...result.step, call } } : [],
    );
}

/** Puts each answer behind as many events as came before it. */
function withAnswers(steps: Step[], answers: readonly OwnAnswer[]): Step[] {
  if (answers.length === 0) return steps;
  const latestFirst = answers.toSorted(
    (a, b) => b.after - a.after || (b.step.span?.time ?? 0) - (a.step.span?.time ?? 0),
  );
  const all: Step[] = [];
  const placeUpTo = (events: number): void => {
    for (let next = latestFirst.at(-1); next && next.after <= events; next = latestFirst.at(-1)) {
      all.push(next.step);
      latestFirst.pop();
    }
  };
  let events = 0;
  for (const step of steps) {
    if (step.kind !== "missing") placeUpTo(events++);
    all.push(step);
  }
  placeUpTo(Number.POSITIVE_INFINITY);
  return all;
}

function listsOnlySomeIdentifiers(step: Step): boolean {
  if (step.kind === "input" && step.role === "lost") return false;
  return "recorded" in step && step.kind !== "answer" && step.recorded?.identifiers.includes(ANY_KEY) === true;
}

/**
 * A value may have its origin in a parent's or a sub-agent's spans, which this conversation's content doesn't show.
 * Without the arguments or the answer's text, replay uses the origins that the live gate recorded.
 */
function withoutContent(step: Step): Step {
  if (step.kind === "answer") return { ...step, text: undefined };
  return step.kind === "call" ? { ...step, arguments: undefined } : step;
}
