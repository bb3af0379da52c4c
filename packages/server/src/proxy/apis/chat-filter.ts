import type { Json } from "../../../../core/src/index.js";
import { UnreadableAnswer } from "../../exchange/answer-parts.js";
import type { JsonObject } from "../../http/json-body.js";
import type { AnswerJudge, Send, ServerEvent, StreamFilter } from "./api.js";
import { ChatCalls } from "./chat-calls.js";
import { editChoices, readChoices } from "./chat-choices.js";
import { PlainStart } from "./plain-start.js";
import { objectAt, objectsAt, refuseCallsIn, textAt } from "./shapes.js";

/** What has arrived so far of one choice. */
interface Choice {
  readonly index: Json;
  text: string;
  /** Undefined if text passes as it comes. */
  readonly plainStart: PlainStart | undefined;
  readonly calls: ChatCalls;
  readonly annotations: Json[];
  finishReason: Json;
}

/**
 * Passes each chunk on without its calls. The calls that may run follow in one chunk at the end, spelled anew from what
 * was judged, so no client can put other calls together from the pieces.
 */
export class ChatFilter implements StreamFilter {
  ended = false;
  readonly #judge: AnswerJudge;
  readonly #send: Send;
  readonly #choices = new Map<Json, Choice>();
  /**
   * The chunks that finish a choice, and the usage after them. They are held back, since a client may act on one at
   * once.
   */
  readonly #last: JsonObject[] = [];
  /** A chunk to take the id, the model and the other repeated fields from. */
  #latest: JsonObject = {};

  constructor(judge: AnswerJudge, send: Send) {
    this.#judge = judge;
    this.#send = send;
  }

  async take({ name, data }: ServerEvent): Promise<void> {
    if (this.ended) return;
    if (data === "[DONE]") {
      await this.#end();
      this.#send({ data });
      return;
    }
    if (data.error) {
      const { choices: _, ...failure } = data;
      refuseCallsIn(failure);
      this.ended = true;
      this.#send({ name, data: failure });
      return;
    }
    const choices = data.choices ? objectsAt(data, "choices") : [];
    if (choices.length > 0) this.#latest = data;
    let saysSomething = false;
    for (const choice of choices) if (this.#takeOut(choice)) saysSomething = true;
    refuseCallsIn(data);
    const isLast = choices.length === 0 ? this.#last.length > 0 : choices.some((choice) => choice.finish_reason);
    if (isLast) {
      this.#judge.countHeld(JSON.stringify(data).length);
      this.#last.push(data);
    } else if (saysSomething || choices.length === 0 || data.usage) this.#send({ name, data });
  }

  async close(): Promise<void> {
    const choices = [...this.#choices.values()];
    if (!this.ended && choices.length > 0 && choices.every(({ finishReason }) => finishReason)) await this.#end();
  }

  /** Takes out of a chunk's choice what has to wait, and says whether anything is left. */
  #takeOut(given: JsonObject): boolean {
    const choice = this.#choiceAt(given.index ?? 0);
    const delta = given.delta ? objectAt(given, "delta") : {};
    const hasCalls = Boolean(delta.tool_calls || delta.function_call);
    if (hasCalls) {
      this.#judge.countHeld(JSON.stringify(delta).length);
      if (delta.tool_calls) for (const piece of objectsAt(delta, "tool_calls")) choice.calls.addListed(piece);
      if (delta.function_call) choice.calls.addLegacy(objectAt(delta, "function_call"));
      delete delta.tool_calls;
      delete delta.function_call;
    }
    // The official client lets a `message` replace the one that it has put together.
    if (given.message !== undefined) refuseCallsIn(given.message);
    delete given.message;
    if (Array.isArray(delta.annotations)) choice.annotations.push(...delta.annotations.slice(0, 1));
    this.#addText(choice, given, delta);
    choice.finishReason = given.finish_reason || choice.finishReason;
    if (given.finish_reason && delta.content) {
      // The chunk will wait, and its text must come before any that is added.
      this.#sendDelta(choice, delta);
      given.delta = {};
    }
    return !hasCalls || Object.values(delta).some(Boolean);
  }

  #addText(choice: Choice, given: JsonObject, delta: JsonObject): void {
    if (Array.isArray(delta.content) && !choice.plainStart) return;
    const text = textAt(delta, "content");
    this.#judge.countHeld(text.length);
    choice.text += text;
    if (!choice.plainStart || text === "") return;
    delta.content = choice.plainStart.add(text);
    if (given.logprobs) given.logprobs = null;
  }

  async #end(): Promise<void> {
    const choices = [...this.#choices.values()];
    const whole = choices.map(({ text, calls, annotations, finishReason }) => ({
      message: { content: text, annotations, ...calls.fields } as JsonObject,
      finish_reason: finishReason,
    }));
    editChoices(whole, await this.#judge.judgeAnswer(readChoices(whole), true));
    const rests = choices.map((choice, at) => restOf(choice, whole[at]?.message ?? {}));
    this.#judge.notePassed(readChoices(whole));
    for (const [at, choice] of choices.entries()) {
      choice.finishReason = whole[at]?.finish_reason ?? null;
      if (rests[at]) this.#sendDelta(choice, rests[at]);
    }
    for (const data of this.#last) {
      for (const given of data.choices ? objectsAt(data, "choices") : [])
        given.finish_reason &&= this.#choiceAt(given.index ?? 0).finishReason;
      this.#send({ data });
    }
    this.ended = true;
  }

  #sendDelta({ index }: Choice, delta: JsonObject): void {
    const { usage: _, ...repeated } = this.#latest;
    this.#send({ data: { ...repeated, choices: [{ index, delta, finish_reason: null }] } });
  }

  #choiceAt(index: Json): Choice {
    if (typeof index !== "number" || !(index >= 0 && index < 128))
      throw new UnreadableAnswer("a choice has a bad index");
    const plainStart = (): PlainStart | undefined => (this.#judge.holdsText ? new PlainStart() : undefined);
    const choice = this.#choices.get(index) ?? {
      index,
      text: "",
      plainStart: plainStart(),
      calls: new ChatCalls(),
      annotations: [],
      finishReason: null,
    };
    this.#choices.set(index, choice);
    return choice;
  }
}

/** The delta that turns what the client has been sent into the edited message. */
function restOf({ text, plainStart }: Choice, message: JsonObject): JsonObject | undefined {
  if (plainStart) message.content = plainStart.completedBy(textAt(message, "content"));
  const content = textAt(message, "content").slice((plainStart?.sent ?? text).length);
  const listed = message.tool_calls ? objectsAt(message, "tool_calls") : undefined;
  const rest = {
    ...(content && { content }),
    ...(listed && { tool_calls: listed.map((call, index) => ({ index, ...call })) }),
    ...(message.function_call && { function_call: message.function_call }),
  } as JsonObject;
  return Object.keys(rest).length > 0 ? rest : undefined;
}
