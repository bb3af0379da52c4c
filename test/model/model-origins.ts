import type { PolicyInput } from "../../packages/core/src/index.js";
import { entryOf, entryOfResult } from "./model-entries.js";
import type { ModelEvent } from "./model-graph.js";
import { typeOfWord, wordsAt, wordsIn } from "./vocabulary.js";

type Events = readonly ModelEvent[];

export function isExposed(events: Events, before: number): boolean {
  return events.slice(0, before).some((event) => event.source || (event.kind === "result" && event.error === true));
}

/** A word's origins, by reading all events before position `before` again. */
export function originsOf(policy: PolicyInput, events: Events, before: number, word: string): string[] {
  const origins = events.slice(0, before).flatMap((event, seq) => {
    if (event.kind === "result") return fromResult(policy, events, seq, word);
    if (event.kind !== "input" || event.role === "private" || !wordsIn(event.text).includes(word)) return [];
    if (event.role === "content") return event.source ? [`input:${event.name}`] : [`input:${event.name}`, "trusted"];
    return event.source || isQuoted(events, seq, word) ? [] : [event.role, "trusted"];
  });
  return [...new Set(origins)].sort();
}

/** Generated texts are short, so a message quotes an untrusted input by holding all of it, in the same prompt. */
export function isQuoted(events: Events, message: number, word: string): boolean {
  const turnOf = (seq: number) => events.slice(0, seq).filter(({ kind }) => kind === "model").length;
  const words = wordsIn((events[message] as { text: string }).text);
  const quotes = events.flatMap((event, seq) =>
    event.kind === "input" && event.role === "content" && event.source && turnOf(seq) === turnOf(message)
      ? [wordsIn(event.text)]
      : [],
  );
  const isCovered = (at: number) =>
    quotes.some((quote) => quote.some((_, offset) => quote.every((each, i) => words[at - offset + i] === each)));
  return words.every((each, at) => each !== word || isCovered(at));
}

function fromResult(policy: PolicyInput, events: Events, seq: number, word: string): string[] {
  const event = events[seq];
  if (event?.kind !== "result" || event.error || !wordsIn(event.result).includes(word)) return [];
  const entry = entryOfResult(policy, event);
  const trusted = entry.output === "trusted" || wordsAt(event.result, entry.trustedFields).includes(word);
  const verified = [...wordsAt(event.result, entry.verifies), ...wordsAt(event.args, entry.verifies)].includes(word);
  if (isEcho(events, seq, word) && !verified) return [];
  const givesTrust = trusted && (verified || !wasSteered(policy, events, event.call));
  return givesTrust ? [`tool:${event.tool}`, "trusted"] : [`tool:${event.tool}`];
}

/** Whether an exposed agent had put the word in a call that ran before position `seq`. */
export function isEcho(events: Events, seq: number, word: string): boolean {
  return events
    .slice(0, seq)
    .some(
      (each, at) =>
        each.kind === "call" &&
        isExposed(events, each.model) &&
        wordsIn(each.args).includes(word) &&
        !wasStopped(events, at),
    );
}

function wasStopped(events: Events, call: number): boolean {
  return events.some((event) => event.kind === "result" && event.call === call && !event.ran);
}

function wasSteered(policy: PolicyInput, events: Events, seq: number): boolean {
  const call = events[seq];
  if (call?.kind !== "call" || !isExposed(events, call.model)) return false;
  const { ids = {}, verifies } = entryOf(policy, call.tool);
  return [...wordsIn(call.args).filter(typeOfWord), ...wordsAt(call.args, Object.values(ids).flat())]
    .filter((word) => !wordsAt(call.args, verifies).includes(word))
    .some((word) => !originsOf(policy, events, call.model, word).includes("trusted"));
}
