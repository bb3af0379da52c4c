import type { Json } from "../../../../core/src/index.js";
import type { CallDecision } from "../../exchange/exchange.js";
import type { Prompt } from "../../exchange/prompt.js";
import type { JsonObject } from "../../http/json-body.js";

/** How one provider's API spells requests and answers. */
export interface Api {
  /** @throws Refusal */
  promptIn(request: JsonObject): Prompt;
  /** Reads an answer that wasn't streamed. @throws UnreadableAnswer */
  read(body: JsonObject): Answer;
  /** Changes that body in place: it takes the stopped calls out, and puts the checked texts in. */
  edit(body: JsonObject, ruling: Ruling): void;
  filter(judge: AnswerJudge, send: Send): StreamFilter;
  /** The event that makes a client throw, for a stream that has begun. */
  errorEvent(error: JsonObject): ServerEvent;
  readonly storage?: ProviderStorage;
}

/**
 * For an API whose provider keeps the history between requests. The provider has each answer as the model gave it, and
 * the client has it as the proxy changed it. So the client's next request must be rewritten to match the provider's
 * copy.
 */
export interface ProviderStorage {
  /** Strings to look for in a raw request. One that has none of them needs no rewriting, and is forwarded at once. */
  readonly markers: readonly string[];
  /** The stored answer or conversation that a request continues, and whether the provider will store its answer. */
  linkIn(request: JsonObject): { answerId?: Json | undefined; conversationId?: Json | undefined; keepsAnswer: boolean };
  /** A tool result that tells the model that this call was stopped. Undefined if the API has no way to say so. */
  stopResultOf(call: JsonObject, text: string): Json | undefined;
  /** Whether a request has the id of a message that the proxy wrote. */
  namesOwnMessage(request: JsonObject): boolean;
  /** Puts `stopResults` first in the request, and removes the ids of messages that the proxy wrote. */
  rewrite(request: JsonObject, stopResults: readonly Json[]): void;
}

export interface Answer {
  /** The provider's id for it. */
  readonly id?: Json | undefined;
  /** The answer in the form in which the client will send it back as history. */
  readonly items: readonly Json[];
  /** The parts that the client would run, in order. */
  readonly calls: readonly JsonObject[];
  readonly texts: readonly string[];
}

/** One decision for each of an answer's calls, and its texts without the links that fail. */
export interface Ruling {
  readonly decisions: readonly CallDecision[];
  readonly texts: readonly string[];
}

/** What a stream's filter needs of the gate. */
export interface AnswerJudge {
  /** Whether text must be held back until its links have been checked. */
  readonly holdsText: boolean;
  /** Judges an answer so far. Its texts are checked only once it is `whole`. @throws UnreadableAnswer */
  judgeAnswer(answer: Answer, whole: boolean): Promise<Ruling>;
  /** Call it with the answer as the client gets it, just before its end is sent. */
  notePassed(answer: Answer): void;
  /** Counts buffered characters against the memory limits. @throws Refusal past a limit. */
  countHeld(characters: number): void;
}

export interface ServerEvent {
  readonly name?: string | undefined;
  readonly data: JsonObject | "[DONE]";
}

export type Send = (event: ServerEvent) => void;

/** Takes the upstream's events one by one, and sends those that the client may have. */
export interface StreamFilter {
  /** Whether the answer has ended, with its last event or with an error. */
  readonly ended: boolean;
  /** @throws UnreadableAnswer */
  take(event: ServerEvent): Promise<void>;
  /** The upstream has closed the stream in good order. Some servers send no last event. */
  close?(): Promise<void>;
}
