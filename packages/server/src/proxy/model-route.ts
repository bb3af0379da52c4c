import type { IncomingMessage } from "node:http";
import type { ServerGates } from "../exchange/exchange.js";
import type { Loan } from "../http/byte-budget.js";
import { type BodyLimits, isZipped, readRawBody, unzip } from "../http/read-body.js";
import type { Api } from "./apis/api.js";
import type { Client } from "./client.js";
import { Conversations } from "./conversations.js";
import { ExchangeJudge } from "./exchange-judge.js";
import { type ModelRequest, mustBeReadFirst, readModelRequest } from "./model-request.js";
import { relayObserved } from "./observe.js";
import { isStream, type Relay, relayStream, relayUnread, relayWhole } from "./relay.js";
import { StoredTurns } from "./stored-turns.js";
import { replyTo, type Upstream } from "./upstream.js";

export interface ModelRouteOptions extends BodyLimits {
  readonly gates: ServerGates;
  readonly upstream: Upstream;
  /** Whether the policy is enforced. If it isn't, a request that can't be judged passes unchanged. */
  enforces(): boolean;
  /** Hears why a request passed unjudged. */
  onUnjudged(cause: unknown): void;
}

export type ModelOutcome = "judged" | "unjudged" | "upstream_error";

/** Passes requests for a model's answer to the upstream, and judges the answers. */
export class ModelRoute {
  readonly stored = new StoredTurns();
  readonly #options: ModelRouteOptions;
  readonly #conversations = new Conversations();

  constructor(options: ModelRouteOptions) {
    this.#options = options;
  }

  /** The gate reads the request while the model works on it, so the agent waits only for the answer to be judged. */
  async answer(api: Api, client: Client, loan: Loan): Promise<ModelOutcome> {
    const { gates } = this.#options;
    const raw = await readRawBody(client.request, this.#options, loan);
    const read = () => this.#orUnjudged(() => this.#read(api, client.request, raw, loan));
    const readFirst = mustBeReadFirst(api, client.request, raw);
    const early = readFirst ? await read() : undefined;
    const { replied } = await this.#forward(client, raw, early?.rewritten);
    const request = readFirst ? early : await read();
    const conversations = this.#conversations;
    const judge =
      request && (await this.#orUnjudged(() => new ExchangeJudge({ gates, conversations, request, client, loan })));
    try {
      const reply = await replied;
      const failed = (reply.statusCode ?? 0) >= 400;
      if (judge && !failed) return await this.#relay({ api, reply, client, judge }, judge.enforces);
      await relayUnread(reply, client);
      return failed ? "upstream_error" : "unjudged";
    } finally {
      judge?.close();
    }
  }

  async #read(api: Api, from: IncomingMessage, raw: Buffer, loan: Loan): Promise<ModelRequest> {
    const bytes = isZipped(from) ? await unzip(raw, this.#options, loan) : raw;
    return readModelRequest(api, from, bytes, { stored: this.stored, service: this.#options.gates.service, loan });
  }

  /** Resolves once the request is on its way. */
  async #forward(
    client: Client,
    raw: Buffer,
    rewritten: string | undefined,
  ): Promise<{ replied: Promise<IncomingMessage> }> {
    const body = rewritten === undefined ? raw : Buffer.from(rewritten);
    const request = this.#options.upstream.request(client.request, {
      "content-length": body.length,
      "accept-encoding": "identity",
      ...(rewritten !== undefined && { "content-encoding": undefined }),
    });
    const replied = replyTo(client.cancelOnClose(request));
    await Promise.race([replied, new Promise<void>((resolve) => request.end(body, resolve))]);
    return { replied };
  }

  async #relay(relay: Relay, enforces: boolean): Promise<ModelOutcome> {
    const enforcing = isStream(relay.reply) ? relayStream : relayWhole;
    const failure = await (enforces ? enforcing : relayObserved)(relay);
    if (failure === undefined) return "judged";
    this.#options.onUnjudged(failure);
    return "unjudged";
  }

  /** In enforce mode, a failure ends the request. In observe mode it must not reach the agent. */
  async #orUnjudged<Result>(work: () => Result): Promise<Awaited<Result> | undefined> {
    try {
      return await work();
    } catch (cause) {
      if (this.#options.enforces()) throw cause;
      this.#options.onUnjudged(cause);
      return undefined;
    }
  }
}
