import { isObject, type Json } from "../../../core/src/index.js";
import { UnreadableAnswer } from "../exchange/answer-parts.js";
import type { Exchange } from "../exchange/exchange.js";
import type { Loan } from "../http/byte-budget.js";
import type { JsonObject } from "../http/json-body.js";
import type { Answer, AnswerJudge, Ruling } from "./apis/api.js";
import { untilAborted } from "./approver.js";
import { PROXY_LIMITS } from "./limits.js";
import type { RemovedCall } from "./stored-responses.js";

export interface JudgeOptions {
  readonly exchange: Exchange;
  readonly request: JsonObject;
  readonly loan: Loan;
  /** Aborts when the client has gone. */
  readonly gone: () => AbortSignal;
  onPassed(answer: Answer, removed: readonly RemovedCall[]): void;
}

/** The kinds of tool that a provider runs itself, and whose results may expose the model while it answers. */
const PROVIDER_TOOL = /search|fetch|mcp|code_(?:interpreter|execution)|^shell$/;

/** Puts one answer before the gate, for the code that knows its API. */
export class ExchangeJudge implements AnswerJudge {
  /** Set it before the first event of a stream. */
  streams = false;
  readonly #options: JudgeOptions;
  #holdsText: boolean | undefined;
  #held = 0;
  #removed: RemovedCall[] = [];

  constructor(options: JudgeOptions) {
    this.#options = options;
  }

  get holdsText(): boolean {
    const { exchange, request } = this.#options;
    const { run } = exchange;
    this.#holdsText ??= run.answerMode === "enforce" && (!this.streams || run.mayBeExposed || maySearch(request));
    return this.#holdsText;
  }

  async rule({ items, calls, texts }: Answer, whole: boolean): Promise<Ruling> {
    const { exchange, gone } = this.#options;
    exchange.show(items, calls.length);
    const checked = whole ? this.#check(texts) : texts;
    const decisions = await (exchange.run.hasApprover
      ? untilAborted(gone(), () => exchange.decide())
      : exchange.decide());
    this.#removed = calls.flatMap((call, at) => {
      const { messageForModel } = decisions[at] ?? {};
      return messageForModel === undefined ? [] : { call, messageForModel };
    });
    return { decisions, texts: checked };
  }

  passed(answer: Answer): void {
    this.#options.onPassed(answer, this.#removed);
  }

  hold(characters: number): void {
    this.#held += characters;
    if (this.#held > PROXY_LIMITS.answerBytes)
      throw new UnreadableAnswer(`it is over ${PROXY_LIMITS.answerBytes} bytes`);
    this.#options.loan.take(characters);
  }

  #check(texts: readonly string[]): readonly string[] {
    const { run } = this.#options.exchange;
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
