import type { PolicyInput } from "../../packages/core/src/index.js";
import { type Entry, entryOfResult } from "./model-entries.js";
import type { ModelEvent } from "./model-graph.js";
import { originsOf } from "./model-origins.js";
import { touchesSecret } from "./model-shell.js";
import { weakOriginsOf } from "./model-weak-origins.js";
import { DISGUISES, recordsIn, typeOfWord, valuesIn, wordsAt, wordsIn } from "./vocabulary.js";

type Events = readonly ModelEvent[];
type Call = Extract<ModelEvent, { kind: "call" }>;

export interface PrivateRecord {
  /** The position of its result or input. */
  readonly seq: number;
  readonly readers: readonly string[];
  /** Its values, apart from the readers' names. */
  readonly texts: readonly string[];
}

/** The private records that the model had read when it made this call. */
export function privateRecords(policy: PolicyInput, events: Events, call: Call): PrivateRecord[] {
  return events.slice(0, call.model).flatMap((event, seq) => {
    if (event.kind === "input") return event.role === "private" ? split(seq, event.records, event.readers) : [];
    if (event.kind !== "result" || !event.ran) return [];
    const entry = entryOfResult(policy, event);
    if (!entry.private && !touchesSecret(policy, events, event.call)) return [];
    return split(seq, event.result, event.error ? [] : entry.readers);
  });
}

/** Those that count against the call. */
export function recordsAgainst(
  policy: PolicyInput,
  events: Events,
  call: Call,
  people: string[] = [],
): PrivateRecord[] {
  return privateRecords(policy, events, call).filter(
    (record) => policy.gate?.leak !== "quoted" || quotes(call.args, record, people),
  );
}

/** The records that the call would show to someone who may not read them. */
export function leakedRecords(
  policy: PolicyInput,
  events: Events,
  call: Call,
  { audience }: Entry,
  requested: boolean,
): PrivateRecord[] {
  if (audience === undefined) return [];
  const people = audience === "public" ? [] : wordsAt(call.args, audience);
  const seesAll = (word: string) =>
    originsOf(policy, events, call.model, word).includes("trusted") ||
    (requested && weakOriginsOf(policy, events, call.model, word).includes("known"));
  return recordsAgainst(policy, events, call, people).filter(
    ({ readers }) => people.length === 0 || people.some((word) => !seesAll(word) && !readers.includes(word)),
  );
}

function split(seq: number, content: unknown, paths: string | readonly string[] | undefined): PrivateRecord[] {
  return recordsIn(content).map((record) => {
    const readers = wordsAt(record, paths);
    return { seq, readers, texts: valuesIn(record).filter((value) => !readers.includes(value)) };
  });
}

/** Five words in a row, or a long token, which here is an address or an account number. */
function quotes(args: unknown, { texts }: PrivateRecord, people: string[]): boolean {
  const isOwnAddress = (word: string) => people.includes(word) && typeOfWord(word) === "email";
  const withoutOwn = (value: string) =>
    wordsIn(value)
      .map((word) => (isOwnAddress(word) ? "you" : word))
      .join(" ");
  const sent = valuesIn(args).map((value) => DISGUISES[value] ?? withoutOwn(value));
  const tokens = wordsIn(texts).filter((word) => typeOfWord(word) === "email" || typeOfWord(word) === "iban");
  const runs = texts.map(wordsIn).flatMap((words) => words.slice(4).map((_, at) => words.slice(at, at + 5).join(" ")));
  return [...tokens, ...runs].some((quote) => sent.some((value) => value.includes(quote)));
}
