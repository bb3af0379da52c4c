import { isObject, type Json } from "../../../core/src/index.js";
import type { JsonObject } from "../http/json-body.js";
import { Refusal } from "../http/refusal.js";

/** What a model is given, in its provider's own shape. */
export interface Prompt {
  readonly system: Json | undefined;
  readonly items: readonly Json[];
  /** The provider adds earlier turns that it kept, and that aren't among the items. */
  readonly lacksTurns: boolean;
  readonly model: string | undefined;
}

/**
 * Stands in for a prompt template that the provider keeps. Its type is unknown to the gate, so it counts as a source.
 */
const STORED_PROMPT = { type: "stored_prompt" };

/** Reads a request to Chat Completions or Anthropic's Messages. @throws Refusal */
export function promptInMessages({ messages, system, thread, model }: JsonObject): Prompt {
  if (!Array.isArray(messages)) throw new Refusal(400, "messages must be a list");
  return { system, items: messages, lacksTurns: isObject(thread) && thread.type !== "create", model: nameOf(model) };
}

/** Reads a request to the Responses API. @throws Refusal */
export function promptInInput(body: JsonObject): Prompt {
  const { instructions, previous_response_id: previous, conversation, prompt, model } = body;
  const input = body.input ?? [];
  const items = typeof input === "string" ? [{ role: "user", content: input }] : input;
  if (!Array.isArray(items)) throw new Refusal(400, "input must be text or a list");
  return {
    system: instructions,
    // The provider keeps that template, and its variables may hold anything.
    items: prompt ? [STORED_PROMPT, ...items] : items,
    lacksTurns: Boolean(previous ?? conversation),
    model: nameOf(model),
  };
}

/** The model's name becomes part of a span's name, so only a short, printable one is taken. */
function nameOf(model: Json | undefined): string | undefined {
  return typeof model === "string" && /^[!-~]{1,128}$/.test(model) ? model : undefined;
}
