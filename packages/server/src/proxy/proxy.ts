import type { IncomingMessage, ServerResponse } from "node:http";
import { UnreadableAnswer } from "../exchange/answer-parts.js";
import { ByteBudget, type Loan } from "../http/byte-budget.js";
import { HEALTHY, Listener, PROMETHEUS_TEXT } from "../http/listener.js";
import { readRawBody } from "../http/read-body.js";
import { Refusal, requireMethod, unexpected } from "../http/refusal.js";
import type { Api } from "./apis/api.js";
import { Client } from "./client.js";
import { PROXY_LIMITS } from "./limits.js";
import { ModelRoute, type ModelRouteOptions } from "./model-route.js";
import { relayUnread } from "./relay.js";
import { conversationChangedBy, routeOf } from "./routes.js";
import { replyTo, Upstream } from "./upstream.js";

export const PROXY_OUTCOMES = [
  "judged",
  "harmless",
  "unjudged",
  "refused",
  "unreadable",
  "upstream_error",
  "aborted",
] as const;
export type ProxyOutcome = (typeof PROXY_OUTCOMES)[number];

export interface ProxyOptions extends Omit<ModelRouteOptions, "upstream" | "timeoutMillis" | "onUnjudged"> {
  readonly upstream: URL;
  /** The text of `/metrics`. */
  metrics(): Promise<string>;
  /** Hears of each request but those for `/healthz` and `/metrics`, as it ends. */
  onRequest(outcome: ProxyOutcome): void;
  onWarning(message: string): void;
}

/** Stands between an agent and its model, and takes the calls that the gate stops out of the answers. */
export class ModelProxy {
  readonly #options: ProxyOptions;
  readonly #upstream: Upstream;
  readonly #modelRoute: ModelRoute;
  readonly #listener: Listener;
  readonly #budget: ByteBudget;

  constructor(options: ProxyOptions) {
    this.#options = options;
    this.#upstream = new Upstream(options.upstream);
    this.#budget = new ByteBudget(Math.max(PROXY_LIMITS.bytesUnderWay, 8 * options.maxBodyBytes));
    const timeoutMillis = PROXY_LIMITS.clientMillis;
    this.#modelRoute = new ModelRoute({
      ...options,
      timeoutMillis,
      upstream: this.#upstream,
      onUnjudged: (cause) => options.onWarning(`a request passed unjudged: ${this.#refusalOf(cause).message}`),
    });
    this.#listener = new Listener({
      timeoutMillis,
      maxConnections: PROXY_LIMITS.connections,
      keepAliveMillis: PROXY_LIMITS.keepAliveMillis,
      answer: (request, response) => this.#answer(request, response),
      onWarning: options.onWarning,
    });
  }

  /** What the requests and answers under way hold. */
  get heldBytes(): number {
    return this.#budget.held;
  }

  /** Resolves to the base URL. */
  listen(host: string, port: number): Promise<string> {
    return this.#listener.listen(host, port);
  }

  /** Takes no new connection, and gives the answers under way this long to finish. */
  async close(drainMillis: number): Promise<void> {
    await this.#listener.close(drainMillis);
    this.#upstream.close();
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = "", url = "" } = request;
    const path = url.split("?", 1)[0] ?? "";
    const client = new Client(request, response);
    const loan = this.#budget.lend();
    let api: Api | undefined;
    try {
      if (path === "/healthz" || path === "/metrics") return await this.#answerOwn(path, client);
      if (/websocket/i.test(request.headers.upgrade ?? ""))
        throw new Refusal(426, "WebSockets aren't passed on; use HTTP");
      const route = routeOf(method, path);
      if (route === "unknown" && this.#options.enforces())
        throw new Refusal(
          403,
          `${method} ${path.slice(0, 200)} isn't passed on, since its answer may hold a tool call`,
        );
      if (typeof route === "string") {
        const changed = conversationChangedBy(method, path);
        if (changed) this.#modelRoute.stored.forget(changed);
        await this.#passUnread(client, loan);
        this.#options.onRequest(route === "harmless" ? route : "unjudged");
      } else {
        api = route;
        this.#options.onRequest(await this.#modelRoute.answer(api, client, loan));
      }
    } catch (error) {
      this.#options.onRequest(this.#fail(client, error, api));
    } finally {
      // The answer stays in memory until the client has read it, so the loan must last as long.
      await client.closed;
      loan.end();
    }
  }

  async #passUnread(client: Client, loan: Loan): Promise<void> {
    const { request } = client;
    const body = await readRawBody(request, { ...this.#options, timeoutMillis: PROXY_LIMITS.clientMillis }, loan);
    const upstream = this.#upstream.request(request, body.length > 0 ? { "content-length": body.length } : {});
    await relayUnread(await replyTo(client.cancelOnClose(upstream).end(body)), client);
  }

  async #answerOwn(path: string, { request, response }: Client): Promise<void> {
    requireMethod(request.method, "GET", "HEAD");
    const reply = path === "/healthz" ? HEALTHY : { type: PROMETHEUS_TEXT, body: await this.#options.metrics() };
    this.#listener.send(response, 200, reply);
  }

  /**
   * Reports an error as a status if no headers have been sent, else as a stream event, else by closing the connection.
   */
  #fail(client: Client, cause: unknown, api: Api | undefined): ProxyOutcome {
    const { response } = client;
    const upstreamBroke = !(cause instanceof Refusal) && typeof (cause as NodeJS.ErrnoException).code === "string";
    if (client.isGone || upstreamBroke) {
      response.destroy();
      return "aborted";
    }
    const { status, message, headers } = this.#refusalOf(cause);
    if (status === 502 || status === 403) this.#options.onWarning(message);
    const error = { type: "spangate_error", code: "spangate_error", message: `spangate: ${message}` };
    // One shape that both providers' clients read.
    const body = JSON.stringify({ type: "error", error });
    if (!response.headersSent) this.#listener.send(response, status, { type: "application/json", body }, headers);
    else if (!api) response.destroy();
    else {
      client.sendEvent(api.errorEvent(error));
      client.endEvents();
    }
    return cause instanceof UnreadableAnswer ? "unreadable" : status === 502 ? "upstream_error" : "refused";
  }

  #refusalOf(error: unknown): Refusal {
    return error instanceof Refusal ? error : unexpected(error, this.#options.onWarning);
  }
}
