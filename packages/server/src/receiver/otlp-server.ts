import { hash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { FormatError, InputError } from "../../../traces/src/index.js";
import { type Batch, readBatch } from "./batch.js";
import { type Encoding, encodingOf, JSON_ENCODING } from "./encodings.js";
import { RECEIVER_LIMITS } from "./limits.js";
import { type BodyLimits, readBody } from "./read-body.js";
import { Refusal, tryLater } from "./refusal.js";
import { SerialQueue } from "./serial-queue.js";

export interface ServerOptions extends BodyLimits {
  readonly token: string | undefined;
  /** The batch is acknowledged once this resolves. */
  accept(batch: Batch): Promise<void>;
  /** The text of `/metrics`. */
  metrics(): Promise<string>;
  /** Why spans can't be taken now, if they can't. */
  trouble(): string | undefined;
  onRefusal(status: number): void;
  onWarning(message: string): void;
}

interface Reply {
  readonly type: string;
  readonly body: string | Uint8Array;
}

const LISTEN_CAUSES: Readonly<Record<string, string>> = {
  EADDRINUSE: "the port is in use; choose another with --port",
  EACCES: "no permission to use this port",
  EADDRNOTAVAIL: "this machine has no such address",
};

/** OTLP/HTTP for traces, with `/metrics` and `/healthz` on the same port. */
export class OtlpServer {
  readonly #options: ServerOptions;
  readonly #server: Server;
  /** A decoded body is many times its size, so only one is in memory at a time. */
  readonly #decoding = new SerialQueue();
  #exports = 0;

  constructor(options: ServerOptions) {
    this.#options = options;
    const { timeoutMillis } = options;
    this.#server = createServer(
      {
        headersTimeout: timeoutMillis,
        // The backstop for the body of a request that was already refused.
        requestTimeout: 2 * timeoutMillis,
        connectionsCheckingInterval: Math.min(timeoutMillis, 1000),
      },
      (request, response) => void this.#answer(request, response),
    );
    this.#server.maxConnections = RECEIVER_LIMITS.connections;
    this.#server.setTimeout(2 * timeoutMillis);
  }

  /** Resolves to the base URL. */
  async listen(host: string, port: number): Promise<string> {
    try {
      await once(this.#server.listen(port, host), "listening");
    } catch (error) {
      const { code = "", message } = error as NodeJS.ErrnoException;
      throw new InputError(`can't listen on ${host}:${port}: ${LISTEN_CAUSES[code] ?? message}`);
    }
    this.#server.on("error", ({ message }) => this.#options.onWarning(`a connection failed: ${message}`));
    const bound = this.#server.address() as AddressInfo;
    return `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`;
  }

  /** Takes no new connection, and lets the requests under way finish. */
  async close(): Promise<void> {
    const timer = setTimeout(() => this.#server.closeAllConnections(), RECEIVER_LIMITS.drainMillis);
    await new Promise((resolve) => this.#server.close(resolve));
    clearTimeout(timer);
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const send = (status: number, { type, body }: Reply, headers = {}): void => {
      if (!this.#server.listening) response.setHeader("Connection", "close");
      response.writeHead(status, { ...headers, "Content-Type": type, "Content-Length": Buffer.byteLength(body) });
      response.end(body);
    };
    const path = request.url?.split("?", 1)[0];
    try {
      send(200, await this.#route(path, request));
    } catch (error) {
      const { status, message, headers } = this.#refusalOf(error);
      const encoding = encodingOf(request.headers["content-type"]) ?? JSON_ENCODING;
      if (path !== "/healthz") this.#options.onRefusal(status);
      send(status, { type: encoding.contentType, body: encoding.failure(message) }, headers);
    }
  }

  async #route(path: string | undefined, request: IncomingMessage): Promise<Reply> {
    if (path === "/healthz") {
      requireMethod(request, "GET", "HEAD");
      const trouble = this.#options.trouble();
      if (trouble) throw tryLater(trouble);
      return { type: "text/plain; charset=utf-8", body: "ok\n" };
    }
    this.#authorize(request);
    if (path === "/metrics") {
      requireMethod(request, "GET", "HEAD");
      return { type: "text/plain; version=0.0.4; charset=utf-8", body: await this.#options.metrics() };
    }
    if (path !== "/v1/traces") throw new Refusal(404, "the paths are /v1/traces, /metrics and /healthz");
    requireMethod(request, "POST");
    return this.#export(request);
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
    this.#options.onWarning(`a request failed unexpectedly; please report this: ${String(error)}`);
    return new Refusal(500, "spangate failed unexpectedly");
  }
}

function requireMethod({ method = "" }: IncomingMessage, ...allowed: string[]): void {
  if (!allowed.includes(method)) throw new Refusal(405, `use ${allowed[0]}`, { Allow: allowed.join(", ") });
}
