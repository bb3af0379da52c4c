import { decodeJson, isObject, type Json } from "../../../core/src/index.js";
import type { SpanView } from "../../../transcript/src/index.js";

const REASON_KEYS = [
  "gen_ai.response.finish_reasons",
  "gen_ai.response.finish_reason",
  "gen_ai.completion.0.finish_reason",
  "ai.response.finishReason",
  "llm.finish_reason",
];
const ASKS = /tool|function/i;
const ENDS = /^(?:stop|end_turn|stop_sequence|length|max_tokens|content_filter)$/i;
/** Gemini gives the reason `STOP` after a call too. */
const ALWAYS_STOPS = /gemini|vertex|gcp|google/i;
const PROVIDER_KEYS = ["gen_ai.provider.name", "gen_ai.system", "gen_ai.request.model", "llm.model_name"];

/** Whether a model's span says, even with no content, that its answer called a tool. Undefined if it doesn't say. */
export function calledTools({ attributes, events, failed }: SpanView): boolean | undefined {
  const written = [
    ...REASON_KEYS.map((key) => attributes[key]),
    ...events.map((each) => each.attributes.finish_reason),
  ];
  const reasons = written.flatMap(listIn);
  if (reasons.some((reason) => ASKS.test(reason))) return true;
  if (failed) return false;
  const isClear = reasons.length > 0 && !PROVIDER_KEYS.some((key) => ALWAYS_STOPS.test(String(attributes[key])));
  return isClear && reasons.every((reason) => ENDS.test(reason)) ? false : undefined;
}

/** Some stores keep a list as its JSON text. */
function listIn(value: Json | undefined): string[] {
  const decoded = typeof value === "string" ? (decodeJson(value) ?? value) : value;
  if (decoded === undefined || decoded === null || isObject(decoded)) return [];
  return (Array.isArray(decoded) ? decoded : [decoded]).map(String);
}
