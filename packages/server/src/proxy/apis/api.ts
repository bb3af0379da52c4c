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
  readonly storage?: Storage;
}

/**
 * How a provider keeps turns between requests. It keeps an answer as the model gave it, and the client has it as the
 * proxy changed it, so the client's next request has to be made to fit.
 */
export interface Storage {
  /** A request that holds none of these texts needs no change. */
  readonly signs: readonly string[];
  /** What a request goes on from, and whether the provider will keep its answer. */
  linkIn(request: JsonObject): { answerId?: Json | undefined; conversationId?: Json | undefined; keepsAnswer: boolean };
  /** The result of a call that was taken out, if one can be spelled. */
  refusalOf(call: JsonObject, text: string): Json | undefined;
  /** Whether a request has the id of a message that the proxy wrote. */
  namesOwnMessage(request: JsonObject): boolean;
  /** Puts those results first in a request, and takes such ids out. */
  fit(request: JsonObject, refusals: readonly Json[]): void;
}

export interface Answer {
  /** The provider's id for it. */
  readonly id?: Json | undefined;
  /** As a later request would repeat it. */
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
  /** Whether a link may have to go, so that text can't pass unchecked. */
  readonly holdsText: boolean;
  /** Judges an answer so far. Its texts are checked only once it is `whole`. @throws UnreadableAnswer */
  rule(answer: Answer, whole: boolean): Promise<Ruling>;
  /** Call it with the answer as the client gets it, just before its end is sent. */
  passed(answer: Answer): void;
  /** Counts characters that are held. @throws Refusal past a limit. */
  hold(characters: number): void;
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
