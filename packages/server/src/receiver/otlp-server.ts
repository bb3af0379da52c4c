import { hash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { FormatError } from "../../../traces/src/index.js";
import type { CheckRoute } from "../check/check-route.js";
import { HEALTHY, Listener, PROMETHEUS_TEXT, type Reply } from "../http/listener.js";
import { type BodyLimits, readBody } from "../http/read-body.js";
import { Refusal, requireMethod, tryLater, unexpected } from "../http/refusal.js";
import { type Batch, readBatch } from "./batch.js";
import { type Encoding, encodingOf, JSON_ENCODING } from "./encodings.js";
import { RECEIVER_LIMITS } from "./limits.js";
import { SerialQueue } from "./serial-queue.js";

export interface ServerOptions extends BodyLimits {
  readonly token: string | undefined;
  /** Left out if there is no policy to check calls by. */
  readonly check?: CheckRoute | undefined;
  /** The batch is acknowledged once this resolves. */
  accept(batch: Batch): Promise<void>;
  /** The text of `/metrics`. */
  metrics(): Promise<string>;
  /** Why spans can't be taken now, if they can't. */
  trouble(): string | undefined;
  onRefusal(status: number): void;
  onWarning(message: string): void;
}

/** OTLP/HTTP for traces, with `/v1/check`, `/metrics` and `/healthz` on the same port. */
export class OtlpServer {
  readonly #options: ServerOptions;
  readonly #listener: Listener;
  /** A decoded body is many times its size, so only one is in memory at a time. */
  readonly #decoding = new SerialQueue();
  #exports = 0;

  constructor(options: ServerOptions) {
    this.#options = options;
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
      const encoding = encodingOf(request.headers["content-type"]) ?? JSON_ENCODING;
      if (path !== "/healthz") this.#options.onRefusal(status);
      this.#listener.send(response, status, { type: encoding.contentType, body: encoding.failure(message) }, headers);
    }
  }

  async #route(path: string | undefined, request: IncomingMessage): Promise<Reply> {
    if (path === "/healthz") {
      requireMethod(request.method, "GET", "HEAD");
      const trouble = this.#options.trouble();
      if (trouble) throw tryLater(trouble);
      return HEALTHY;
    }
    this.#authorize(request);
    if (path === "/metrics") {
      requireMethod(request.method, "GET", "HEAD");
      return { type: PROMETHEUS_TEXT, body: await this.#options.metrics() };
    }
    if (path !== "/v1/traces" && path !== "/v1/check")
      throw new Refusal(404, "the paths are /v1/traces, /v1/check, /metrics and /healthz");
    requireMethod(request.method, "POST");
    if (path === "/v1/traces") return this.#export(request);
    if (!this.#options.check) throw new Refusal(409, "there is no policy to check by; start serve with --policy");
    return this.#options.check.answer(request);
  }

  async #export(request: IncomingMessage): Promise<Reply> {
    const encoding = encodingOf(request.headers["content-type"]);
    if (!encoding) throw new Refusal(415, "Content-Type must be application/json or application/x-protobuf");
    if (this.#exports >= RECEIVER_LIMITS.exports) throw tryLater(`${this.#exports} exports are already under way`);
    this.#exports++;
    try {
      const body = await readBody(request, this.#options);
      return await this.#decoding.take(() => this.#accept(body, encoding));
    } finally {
      this.#exports--;
    }
  }

  async #accept(body: Buffer, encoding: Encoding): Promise<Reply> {
    const { objects } = RECEIVER_LIMITS;
    if (encoding.countObjects(body, objects) > objects)
      throw new Refusal(413, `the body has over ${objects} objects, arrays and messages; send smaller batches`);
    const batch = readBatch(encoding.decode(body));
    await this.#options.accept(batch);
    return { type: encoding.contentType, body: encoding.success(batch.rejected.length, batch.rejected[0] ?? "") };
  }

  #authorize({ headers }: IncomingMessage): void {
    const { token } = this.#options;
    if (token === undefined) return;
    const given = /^bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";
    // Digests are of one length, so the time taken shows nothing of the token's.
    if (!timingSafeEqual(hash("sha256", token, "buffer"), hash("sha256", given, "buffer")))
      throw new Refusal(401, "the bearer token is missing or wrong", { "WWW-Authenticate": "Bearer" });
  }

  #refusalOf(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    if (error instanceof FormatError) return new Refusal(400, error.message);
    return unexpected(error, (message) => this.#options.onWarning(message));
  }
}
