import { isObject, type Json } from "../../../core/src/index.js";
import { UnreadableAnswer } from "../exchange/answer-parts.js";
import { Exchange, type ServerGates } from "../exchange/exchange.js";
import type { Loan } from "../http/byte-budget.js";
import type { JsonObject } from "../http/json-body.js";
import type { Answer, AnswerJudge, Ruling } from "./apis/api.js";
import { untilAborted } from "./approver.js";
import type { Client } from "./client.js";
import type { Conversations, Joined } from "./conversations.js";
import { PROXY_LIMITS } from "./limits.js";
import type { ModelRequest } from "./model-request.js";
import type { RemovedCall } from "./stored-turns.js";

export interface JudgeOptions {
  readonly gates: ServerGates;
  readonly conversations: Conversations;
  readonly request: ModelRequest;
  readonly client: Client;
  readonly loan: Loan;
}

/** The kinds of tool that a provider runs itself, and whose results may expose the model while it answers. */
const PROVIDER_TOOL = /search|fetch|mcp|code_(?:interpreter|execution)|^shell$/;

/** Puts one request and its answer before the gate, in the conversation that they belong to. */
export class ExchangeJudge implements AnswerJudge {
  /** Set it before the first event of a stream. */
  streams = false;
  readonly #options: JudgeOptions;
  readonly #joined: Joined;
  readonly #exchange: Exchange;
  #holdsText: boolean | undefined;
  #held = 0;
  #removed: RemovedCall[] = [];
  #passed: Answer | undefined;
  #closed = false;

  /** Reads the prompt. @throws Refusal */
  constructor(options: JudgeOptions) {
    const { gates, conversations, request, client } = options;
    const { caller, prompt, promptWeight } = request;
    const { headers } = client.request;
    this.#options = options;
    this.#joined = conversations.join(gates.gateFor(caller.service), caller.conversationId, prompt, promptWeight);
    this.#exchange = new Exchange({ wayIn: "proxy", gates, headers, caller, prompt, ...this.#joined });
    // All steps run without a pause, so that another request of the same conversation can't come between them.
    for (const _ of this.#exchange.promptSteps());
  }

  /**
   * Whether this answer's policy is enforced. After a reload, a conversation keeps its old policy while another of its
   * requests is open.
   */
  get enforces(): boolean {
    return this.#exchange.run.conversation.request.settings.policy.enforces;
  }

  get holdsText(): boolean {
    const { run } = this.#exchange;
    this.#holdsText ??=
      run.answerMode === "enforce" && (!this.streams || run.mayBeExposed || maySearch(this.#options.request.body));
    return this.#holdsText;
  }

  async judgeAnswer({ items, calls, texts }: Answer, whole: boolean): Promise<Ruling> {
    const exchange = this.#exchange;
    exchange.show(items, calls);
    const checked = whole ? this.#check(texts) : texts;
    const decide = () => exchange.decide();
    const decisions = await (exchange.run.hasApprover
      ? untilAborted(this.#options.client.goneSignal, decide)
      : decide());
    this.#removed = calls.flatMap((call, at) => {
      const { messageForModel } = decisions[at] ?? {};
      return messageForModel === undefined ? [] : { call, messageForModel };
    });
    return { decisions, texts: checked };
  }

  /**
   * The upstream may keep a stream open after its last event, so the exchange is closed without waiting for that.
   * `setImmediate` closes it after the answer is sent, and before the client's next request is read.
   */
  notePassed(answer: Answer): void {
    this.#passed = answer;
    if (this.streams) setImmediate(() => this.close());
  }

  countHeld(characters: number): void {
    this.#held += characters;
    if (this.#held > PROXY_LIMITS.answerBytes)
      throw new UnreadableAnswer(`it is over ${PROXY_LIMITS.answerBytes} bytes`);
    this.#options.loan.take(characters);
  }

  /** Ends the gate's request, and keeps the conversation for the next. It is safe to repeat, and never throws. */
  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    const { run } = this.#exchange;
    try {
      if (this.#passed) this.#options.request.recalled?.store(this.#passed, this.#removed);
      this.#joined.keep(run, this.#passed?.items);
    } catch {
      // This can fail on data that is nested too deeply. That is safe: the next request is then read whole, or the
      // turns that its provider keeps count as unseen.
    }
    run.close();
  }

  #check(texts: readonly string[]): readonly string[] {
    const { run } = this.#exchange;
    if (!run.answerMode || !run.exposed) return texts;
    const checked = run.checkAnswer(texts);
    if (this.holdsText) return checked;
    if (checked.some((text, at) => text !== texts[at]))
      run.streamsUnchecked("text that a provider streams before it cites its sources");
    return texts;
  }
}

function maySearch({ tools, web_search_options, mcp_servers, model, prompt }: JsonObject): boolean {
  const isProviders = (tool: Json): boolean => isObject(tool) && PROVIDER_TOOL.test(String(tool.type));
  const offered = Array.isArray(tools) && tools.some(isProviders);
  return offered || Boolean(web_search_options ?? mcp_servers ?? prompt) || /search/.test(String(model));
}
