import { hash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { CheckRoute } from "../check/check-route.js";
import { ByteBudget } from "../http/byte-budget.js";
import { HEALTHY, Listener, PROMETHEUS_TEXT, type Reply } from "../http/listener.js";
import { type BodyLimits, readBody } from "../http/read-body.js";
import { NoRoom, Refusal, requireMethod, tryLater, unexpected } from "../http/refusal.js";
import type { DecodedExport, ExportBody } from "./decode-export.js";
import { ENCODINGS, encodingOf } from "./encodings.js";
import { RECEIVER_LIMITS } from "./limits.js";
import { SIGNALS, type SignalName } from "./signals.js";

export interface ServerOptions extends BodyLimits {
  readonly token: string | undefined;
  /** Left out if there is no policy to check calls by. */
  readonly check?: CheckRoute | undefined;
  /** The export is acknowledged once this resolves. @throws Refusal */
  accept(sent: ExportBody): Promise<Pick<DecodedExport, "rejected" | "cause">>;
  /** The text of `/metrics`. */
  metrics(): Promise<string>;
  /** Why spans can't be taken now, if they can't. */
  trouble(): string | undefined;
  onRefusal(status: number): void;
  onWarning(message: string): void;
}

const SIGNAL_AT: ReadonlyMap<string | undefined, SignalName> = new Map([
  ["/v1/traces", "traces"],
  ["/v1/logs", "logs"],
]);
/** How long `/healthz` fails after a request was refused for lack of memory. */
const OVERLOAD_MILLIS = 5000;

/** OTLP/HTTP for traces and logs, with `/v1/check`, `/metrics` and `/healthz` on the same port. */
export class OtlpServer {
  readonly #options: ServerOptions;
  readonly #listener: Listener;
  readonly #budget: ByteBudget;
  #overload: { readonly message: string; readonly at: number } | undefined;

  constructor(options: ServerOptions) {
    this.#options = options;
    const bytes = Math.max(RECEIVER_LIMITS.bytesUnderWay, 5 * options.maxBodyBytes);
    this.#budget = new ByteBudget(bytes, bytes / 5);
    this.#listener = new Listener({
      timeoutMillis: options.timeoutMillis,
      maxConnections: RECEIVER_LIMITS.connections,
      answer: (request, response) => this.#answer(request, response),
      onWarning: (message) => options.onWarning(message),
    });
  }

  /** Resolves to the base URL. */
  listen(host: string, port: number): Promise<string> {
    return this.#listener.listen(host, port);
  }

  /** Takes no new connection, and lets the requests under way finish. */
  close(): Promise<void> {
    return this.#listener.close(RECEIVER_LIMITS.drainMillis);
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split("?", 1)[0];
    try {
      this.#listener.send(response, 200, await this.#route(path, request));
    } catch (error) {
      const { status, message, headers } = this.#refusalOf(error);
      const encoding = ENCODINGS[encodingOf(request.headers["content-type"]) ?? "json"];
      if (error instanceof NoRoom) this.#noteOverload(request, message);
      if (path !== "/healthz") this.#options.onRefusal(status);
      this.#listener.send(response, status, { type: encoding.contentType, body: encoding.failure(message) }, headers);
    }
  }

  async #route(path: string | undefined, request: IncomingMessage): Promise<Reply> {
    if (path === "/healthz") {
      requireMethod(request.method, "GET", "HEAD");
      const trouble = this.#options.trouble() ?? this.#recentOverload;
      if (trouble) throw tryLater(trouble);
      return HEALTHY;
    }
    this.#authorize(request);
    if (path === "/metrics") {
      requireMethod(request.method, "GET", "HEAD");
      return { type: PROMETHEUS_TEXT, body: await this.#options.metrics() };
    }
    const signal = SIGNAL_AT.get(path);
    if (!signal && path !== "/v1/check")
      throw new Refusal(404, "the paths are /v1/traces, /v1/logs, /v1/check, /metrics and /healthz");
    requireMethod(request.method, "POST");
    if (signal) return this.#export(request, signal);
    if (!this.#options.check) throw new Refusal(409, "there is no policy to check by; start serve with --policy");
    return this.#options.check.answer(request);
  }

  async #export(request: IncomingMessage, signal: SignalName): Promise<Reply> {
    const encoding = encodingOf(request.headers["content-type"]);
    if (!encoding) throw new Refusal(415, "Content-Type must be application/json or application/x-protobuf");
    const loan = this.#budget.lend();
    try {
      const body = await readBody(request, this.#options, loan);
      const { rejected, cause } = await this.#options.accept({ body, encoding, signal });
      const { contentType, success } = ENCODINGS[encoding];
      return { type: contentType, body: success(rejected, cause, SIGNALS[signal]) };
    } finally {
      loan.end();
    }
  }

  /** Stalled uploads may crowd each other out while all else is served, so one counts as overload only if it ends. */
  #noteOverload(request: IncomingMessage, message: string): void {
    const note = (): void => {
      this.#overload = { message: `requests are being refused: ${message}`, at: performance.now() };
    };
    if (request.complete || this.#budget.isBusy) note();
    else request.once("end", note);
  }

  get #recentOverload(): string | undefined {
    const overload = this.#overload;
    return overload && performance.now() - overload.at < OVERLOAD_MILLIS ? overload.message : undefined;
  }

  #authorize({ headers }: IncomingMessage): void {
    const { token } = this.#options;
    if (token === undefined) return;
    const given = /^bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";
    // Hashes are compared because they all have one length, so the time taken doesn't reveal the token's length.
    if (!timingSafeEqual(hash("sha256", token, "buffer"), hash("sha256", given, "buffer")))
      throw new Refusal(401, "the bearer token is missing or wrong", { "WWW-Authenticate": "Bearer" });
  }

  #refusalOf(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    return unexpected(error, (message) => this.#options.onWarning(message));
  }
}
