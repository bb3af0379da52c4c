import type { IncomingMessage } from "node:http";
import { isObject, type Json, keptIn } from "../../../core/src/index.js";
import { isClientCall, lastAnswerIn, UnreadableAnswer } from "../exchange/answer-parts.js";
import { callerOf } from "../exchange/caller.js";
import { type CallDecision, Exchange, type ServerGates } from "../exchange/exchange.js";
import { type Prompt, promptInInput, promptInMessages } from "../exchange/prompt.js";
import { ByteBudget } from "../http/byte-budget.js";
import { type JsonObject, parseJsonBody } from "../http/json-body.js";
import type { Reply } from "../http/listener.js";
import { type BodyLimits, readBody } from "../http/read-body.js";
import { Refusal } from "../http/refusal.js";
import { SerialQueue } from "../threads/serial-queue.js";
import { inTurns } from "../threads/turns.js";

/** For the bodies of all the checks under way. */
const BUDGET_BYTES = 256 * 2 ** 20;
const USAGE = "send {\"messages\": [...]}, in the shape of OpenAI's or Anthropic's API, ending with the model's answer";

/** `POST /v1/check`. Each request is judged on its own body alone, so any replica gives the same answer. */
export class CheckRoute {
  readonly #gates: ServerGates;
  readonly #limits: BodyLimits;
  readonly #budget: ByteBudget;
  /**
   * Checks wait in one queue for each power of two of their size. A check takes many times its size in memory while it
   * is judged, so only one of each size runs at a time, and a short check never waits behind a long one.
   */
  readonly #queues = new Map<number, SerialQueue>();

  constructor(gates: ServerGates, limits: BodyLimits) {
    this.#gates = gates;
    this.#limits = limits;
    const bytes = Math.max(BUDGET_BYTES, 3 * limits.maxBodyBytes);
    this.#budget = new ByteBudget(bytes, bytes / 5);
  }

  /** @throws Refusal */
  async answer(request: IncomingMessage): Promise<Reply> {
    const loan = this.#budget.lend();
    try {
      const body = await readBody(request, this.#limits, loan);
      const queue = keptIn(this.#queues, Math.floor(Math.log2(body.length)), () => new SerialQueue());
      const decisions = await queue.take(() => this.#judge(request, parseJsonBody(body)));
      return { type: "application/json", body: JSON.stringify({ decisions }) };
    } catch (error) {
      // In the proxy an unreadable answer is the upstream's fault, a 502. Here the caller sent it, so it is a 400.
      throw error instanceof UnreadableAnswer ? new Refusal(400, error.message) : error;
    } finally {
      loan.end();
    }
  }

  async #judge({ headers }: IncomingMessage, body: JsonObject): Promise<readonly CallDecision[]> {
    const { prompt, answer } = splitAtAnswer(body);
    const caller = callerOf(headers, this.#gates.service);
    const calls = answer.flatMap(callPartsIn);
    const exchange = new Exchange({
      wayIn: "check",
      gates: this.#gates,
      headers,
      caller,
      prompt,
      gate: this.#gates.gateFor(caller.service).apart(),
      conversationId: caller.conversationId,
    });
    // Other requests run between these steps. They can't change this verdict, since this check has a gate of its own.
    await inTurns(exchange.promptSteps(), () => {});
    try {
      exchange.show(answer, calls);
      return await exchange.decide();
    } finally {
      exchange.run.close();
    }
  }
}

/**
 * Splits `messages` into the prompt and the model's last answer. Other keys, such as `system`, are read as in a request
 * to a provider, so that an agent can send its own request body with the answer appended.
 */
function splitAtAnswer(body: JsonObject): { prompt: Prompt; answer: readonly Json[] } {
  const { messages, system, instructions } = body;
  if (!Array.isArray(messages)) throw new Refusal(400, `messages must be a list; ${USAGE}`);
  const { start, end } = lastAnswerIn(messages);
  if (end === 0 || end < messages.length) throw new Refusal(400, `the last message is no model's answer; ${USAGE}`);
  const prompt = promptInInput({
    ...body,
    input: messages.slice(0, start),
    instructions: system ?? instructions ?? null,
  });
  const lacksTurns = prompt.lacksTurns || promptInMessages(body).lacksTurns;
  return { prompt: { ...prompt, lacksTurns }, answer: messages.slice(start) };
}

/** The parts of an answer that a client would run as calls, whether or not the gate can read them. */
function callPartsIn(item: Json): Json[] {
  if (!isObject(item) || !item.role) return isClientCall(item) ? [item] : [];
  const { content, tool_calls: listed, function_call: older } = item;
  const blocks = Array.isArray(content) ? content.filter(isClientCall) : [];
  return [blocks, listed ?? [], older ?? []].flat();
}
