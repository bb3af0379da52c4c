import type { IncomingMessage } from "node:http";
import { type Caller, callerOf } from "../exchange/caller.js";
import { Exchange, type ServerGates } from "../exchange/exchange.js";
import type { Prompt } from "../exchange/prompt.js";
import type { Loan } from "../http/byte-budget.js";
import { type JsonObject, parseJsonBody, textOfBody } from "../http/json-body.js";
import { type BodyLimits, isZipped, readRawBody, unzip } from "../http/read-body.js";
import type { Answer, Api } from "./apis/api.js";
import { responses } from "./apis/responses.js";
import type { Client } from "./client.js";
import { Conversations } from "./conversations.js";
import { ExchangeJudge } from "./exchange-judge.js";
import { relayObserved } from "./observe.js";
import { fittedRequest } from "./provider-input.js";
import { isStream, relayStream, relayUnread, relayWhole } from "./relay.js";
import { type Recalled, type RemovedCall, StoredResponses } from "./stored-responses.js";
import { replyTo, type Upstream } from "./upstream.js";

export interface ModelRouteOptions extends BodyLimits {
  readonly gates: ServerGates;
  readonly upstream: Upstream;
  /** If not, whatever can't be judged passes as it is. */
  readonly enforces: boolean;
  /** Hears why a request passed unjudged. */
  onUnjudged(cause: unknown): void;
}

/** A request for a model's answer, as it was read. */
interface ModelRequest {
  readonly body: JsonObject;
  readonly caller: Caller;
  readonly prompt: Prompt;
  readonly promptBytes: number;
  readonly recalled: Recalled | undefined;
  /** What to send the upstream, if that isn't the client's own bytes. */
  readonly fitted: string | undefined;
}

export type ModelOutcome = "judged" | "unjudged" | "upstream_error";

/** Passes requests for a model's answer to the upstream, and judges the answers. */
export class ModelRoute {
  readonly storedResponses = new StoredResponses();
  readonly #options: ModelRouteOptions;
  readonly #conversations = new Conversations();

  constructor(options: ModelRouteOptions) {
    this.#options = options;
  }

  /** @throws Refusal */
  async answer(api: Api, client: Client, loan: Loan): Promise<ModelOutcome> {
    const raw = await readRawBody(client.request, this.#options, loan);
    const request = await this.#read(api, client.request, raw, loan).catch((error) => this.#passUnjudged(error));
    const { sent, replied } = this.#forward(client, raw, request?.fitted);
    // The gate reads the prompt while the model works on it.
    await Promise.race([sent, replied]);
    let opened: { judge: ExchangeJudge; close(): void } | undefined;
    try {
      opened = request && this.#open(request, client, loan);
    } catch (error) {
      this.#passUnjudged(error);
    }
    try {
      return await this.#relay(api, await replied, client, opened?.judge);
    } finally {
      opened?.close();
    }
  }

  async #read(api: Api, from: IncomingMessage, raw: Buffer, loan: Loan): Promise<ModelRequest> {
    const bytes = isZipped(from) ? await unzip(raw, this.#options, loan) : raw;
    const body = parseJsonBody(bytes);
    const own = api.promptIn(body);
    const recalled = api === responses ? this.storedResponses.recall(body, own) : undefined;
    return {
      body,
      caller: callerOf(from.headers, this.#options.gates.service),
      prompt: recalled?.prompt ?? own,
      promptBytes: bytes.length + (recalled?.bytes ?? 0),
      recalled,
      fitted: recalled && fittedRequest(body, () => textOfBody(bytes), recalled.refusals),
    };
  }

  #forward(client: Client, raw: Buffer, fitted: string | undefined) {
    const body = fitted === undefined ? raw : Buffer.from(fitted);
    const request = this.#options.upstream.request(client.request, {
      "content-length": body.length,
      "accept-encoding": "identity",
      ...(fitted !== undefined && { "content-encoding": undefined }),
    });
    const replied = replyTo(client.ties(request));
    return { replied, sent: new Promise<void>((resolve) => request.end(body, resolve)) };
  }

  #open({ body, caller, prompt, promptBytes, recalled }: ModelRequest, client: Client, loan: Loan) {
    const { gates } = this.#options;
    const joined = this.#conversations.join(gates.gateFor(caller.service), caller.conversationId, prompt, promptBytes);
    const { headers } = client.request;
    const exchange = new Exchange({ wayIn: "proxy", gates, headers, caller, prompt, ...joined });
    let isKept = false;
    const onPassed = (answer: Answer, removed: readonly RemovedCall[]): void => {
      recalled?.store(answer, removed);
      joined.keep(exchange.run, answer.items);
      isKept = true;
    };
    return {
      judge: new ExchangeJudge({ exchange, request: body, loan, gone: () => client.goneSignal, onPassed }),
      close(): void {
        if (!isKept) joined.keep(exchange.run, undefined);
        exchange.run.close();
      },
    };
  }

  async #relay(
    api: Api,
    reply: IncomingMessage,
    client: Client,
    judge: ExchangeJudge | undefined,
  ): Promise<ModelOutcome> {
    const failed = (reply.statusCode ?? 0) >= 400;
    if (failed || !judge) {
      await relayUnread(reply, client);
      return failed ? "upstream_error" : "unjudged";
    }
    const relay = { api, reply, client, judge };
    if (this.#options.enforces) await (isStream(reply) ? relayStream(relay) : relayWhole(relay));
    else {
      const failure = await relayObserved(relay);
      if (failure !== undefined) return this.#passUnjudged(failure) ?? "unjudged";
    }
    return "judged";
  }

  /** In enforce mode nothing does, so it throws the cause. */
  #passUnjudged(cause: unknown): undefined {
    if (this.#options.enforces) throw cause;
    this.#options.onUnjudged(cause);
    return undefined;
  }
}
