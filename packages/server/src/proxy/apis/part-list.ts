import type { Json } from "../../../../core/src/index.js";
import { isClientCall } from "../../exchange/answer-parts.js";
import type { JsonObject } from "../../http/json-body.js";
import { stopSentence } from "../stop-sentence.js";
import type { Answer, Ruling } from "./api.js";
import { textAt } from "./shapes.js";

/** How an API spells an answer that is a list of parts: Anthropic's blocks, or the Responses API's items. */
export interface PartList {
  itemsOf(parts: readonly JsonObject[]): readonly Json[];
  /** The objects in a part whose `text` the user is shown. */
  textsIn(part: JsonObject): JsonObject[];
  partSaying(text: string): JsonObject;
}

/** @throws UnreadableAnswer */
export function readParts(list: PartList, parts: readonly JsonObject[]): Answer {
  return {
    items: list.itemsOf(parts),
    calls: parts.filter(isClientCall),
    texts: parts.flatMap(list.textsIn).map((holder) => textAt(holder, "text")),
  };
}

/** The parts that the client gets. Those that stay are the same objects, with their texts changed in place. */
export function editParts(list: PartList, parts: readonly JsonObject[], { decisions, texts }: Ruling): JsonObject[] {
  for (const [at, holder] of parts.flatMap(list.textsIn).entries()) {
    if (textAt(holder, "text") === texts[at]) continue;
    holder.text = texts[at] ?? "";
    // `logprobs` lists the old text token by token, so it would give the removed link away.
    if (holder.logprobs) holder.logprobs = [];
  }
  if (decisions.every(({ runs }) => runs)) return [...parts];
  const stopped = new Set(parts.filter(isClientCall).filter((_, at) => !decisions[at]?.runs));
  const kept = parts.filter((part) => !stopped.has(part));
  if (decisions.some(({ runs }) => runs)) return kept;
  return [...kept, list.partSaying(stopSentence(decisions, texts.some(Boolean)))];
}
