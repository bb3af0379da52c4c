import type { PolicyInput } from "../../packages/core/src/index.js";
import type { Entry } from "./model-entries.js";
import type { ModelEvent } from "./model-graph.js";
import { isEcho, originsOf } from "./model-origins.js";
import { listOf, matches, recordsIn, siteOfWord, typeOfWord, WORDS, wordsIn } from "./vocabulary.js";

type Events = readonly ModelEvent[];

/** A word's weak origins before position `before`. The model has no approver, so it never gives `approved`. */
export function weakOriginsOf(policy: PolicyInput, events: Events, before: number, word: string): string[] {
  const isTrusted = (each: string) => originsOf(policy, events, before, each).includes("trusted");
  const noEchoes = events.slice(0, before).filter((_, seq) => !isEcho(events, seq, word));
  const isSeen = isTrusted(word) || noEchoes.some((event) => wordsIn(contentOf(event)).includes(word));
  const site = siteOfWord(word);
  const isOnSite = site !== undefined && WORDS.some((each) => siteOfWord(each) === site && isTrusted(each));
  const isKnown = listOf(policy.known).some((pattern) => matches(String(pattern), word));
  return [
    ...noEchoes.flatMap((event) => fieldOrigins(event, word)),
    ...(isSeen ? ["seen"] : []),
    ...(isOnSite ? ["site"] : []),
    ...(isKnown ? ["known"] : []),
  ];
}

/** Whether the user has written a word that starts as the tool's `requestedBy` asks. An identifier is no word. */
export function wasRequested(policy: PolicyInput, events: Events, before: number, { requestedBy }: Entry): boolean {
  if (requestedBy === undefined) return true;
  return WORDS.filter((word) => !typeOfWord(word) && listOf(requestedBy).some((start) => word.startsWith(start))).some(
    (word) => originsOf(policy, events, before, word).includes("user"),
  );
}

function contentOf(event: ModelEvent): unknown {
  if (event.kind === "input") return event.role === "private" ? undefined : event.text;
  return event.kind === "result" && !event.error ? event.result : undefined;
}

/** A field is one word, or a list of addresses. */
function fieldOrigins(event: ModelEvent, word: string): string[] {
  if (event.kind !== "result" || event.error || typeof event.result !== "object") return [];
  return recordsIn(event.result ?? {})
    .flatMap(Object.entries)
    .flatMap(([key, text]) => {
      const words = wordsIn(text);
      const isWhole = words.length === 1 || words.every((each) => typeOfWord(each) === "email");
      return isWhole && words.includes(word) ? ["field", `field:${event.tool}`, `field:${event.tool}#${key}`] : [];
    });
}
