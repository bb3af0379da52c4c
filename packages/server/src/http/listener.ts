import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { InputError } from "../../../traces/src/index.js";
import { Connections } from "./connections.js";

export interface ListenerOptions {
  /** For a request's headers. Its body gets as long again. */
  readonly timeoutMillis: number;
  readonly maxConnections: number;
  /** How long a connection may wait for its next request. Default: five seconds. */
  readonly keepAliveMillis?: number;
  /** It must not reject. */
  answer(request: IncomingMessage, response: ServerResponse): Promise<void>;
  onWarning(message: string): void;
}

export interface Reply {
  readonly type: string;
  readonly body: string | Uint8Array;
}

export const HEALTHY: Reply = { type: "text/plain; charset=utf-8", body: "ok\n" };
export const PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

const LISTEN_CAUSES: Readonly<Record<string, string>> = {
  EADDRINUSE: "the port is in use; choose another with --port",
  EACCES: "no permission to use this port",
  EADDRNOTAVAIL: "this machine has no such address",
};

/** An HTTP server that times out slow clients, and lets the requests under way finish when it closes. */
export class Listener {
  readonly #server: Server;
  readonly #onWarning: ListenerOptions["onWarning"];

  constructor({ timeoutMillis, maxConnections, keepAliveMillis = 5000, answer, onWarning }: ListenerOptions) {
    this.#onWarning = onWarning;
    const timeouts = {
      headersTimeout: timeoutMillis,
      // `readBody` has its own timer. This one covers a request that was refused before its body was read.
      requestTimeout: 2 * timeoutMillis,
      connectionsCheckingInterval: Math.min(timeoutMillis, 1000),
      keepAliveTimeout: keepAliveMillis,
    };
    const connections = new Connections(maxConnections);
    this.#server = createServer(timeouts, (request, response) => {
      connections.trackRequest(request, response);
      // During shutdown, close the connection once it is answered. It would otherwise stay open for another request.
      response.on("close", () => this.#server.listening || this.#server.closeIdleConnections());
      void answer(request, response);
    });
    this.#server.on("connection", (socket) => connections.admit(socket));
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
    this.#server.on("error", ({ message }) => this.#onWarning(`a connection failed: ${message}`));
    const bound = this.#server.address() as AddressInfo;
    return `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`;
  }

  send(response: ServerResponse, status: number, { type, body }: Reply, headers = {}): void {
    if (!this.#server.listening) response.setHeader("Connection", "close");
    response.writeHead(status, { ...headers, "Content-Type": type, "Content-Length": Buffer.byteLength(body) });
    response.end(body);
  }

  /** Takes no new connection, and gives the requests under way this long to finish. */
  async close(drainMillis: number): Promise<void> {
    const timer = setTimeout(() => this.#server.closeAllConnections(), drainMillis);
    await new Promise((resolve) => this.#server.close(resolve));
    clearTimeout(timer);
  }
}
