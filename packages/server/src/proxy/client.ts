import { once } from "node:events";
import type { ClientRequest, IncomingMessage, ServerResponse } from "node:http";
import type { ServerEvent } from "./apis/api.js";
import { PROXY_LIMITS } from "./limits.js";
import { headersForClient } from "./upstream.js";

/** The agent's end of one request. */
export class Client {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  /** Resolves when the answer has been sent, or can't be any more. */
  readonly closed: Promise<void>;
  #upstream: ClientRequest | undefined;
  #unsent = "";
  #gone: AbortController | undefined;

  constructor(request: IncomingMessage, response: ServerResponse) {
    this.request = request;
    this.response = response;
    // A model may think for a long time, so silence is a time-out only if it is the client who doesn't read.
    response.setTimeout(PROXY_LIMITS.clientMillis, () => response.writableLength > 0 && response.destroy());
    this.closed = new Promise((resolve) => {
      const close = (): void => {
        request.socket.off("close", close);
        // This does nothing to a request whose answer has ended.
        this.#upstream?.destroy();
        this.#gone?.abort();
        resolve();
      };
      // A response that waits behind another on its connection never closes by itself.
      for (const end of [response, request.socket]) end.once("close", close);
    });
  }

  get isGone(): boolean {
    return this.response.destroyed || this.request.socket.destroyed;
  }

  get goneSignal(): AbortSignal {
    this.#gone ??= new AbortController();
    if (this.isGone) this.#gone.abort();
    return this.#gone.signal;
  }

  /** That request is cancelled when this one ends, so that the model doesn't go on writing for nobody. */
  ties(upstream: ClientRequest): ClientRequest {
    this.#upstream = upstream;
    return this.isGone ? upstream.destroy() : upstream;
  }

  /** Starts the answer with the upstream's status and headers, for a body that is decoded and may be changed. */
  start(reply: IncomingMessage, length?: number): void {
    const { "content-length": _, "content-encoding": __, etag: ___, ...headers } = headersForClient(reply);
    this.response.writeHead(
      reply.statusCode ?? 200,
      length === undefined ? headers : { ...headers, "content-length": length },
    );
  }

  /** Like `start`, but the headers go out by themselves if no event has come with them. */
  startStream(reply: IncomingMessage): void {
    this.start(reply);
    setImmediate(() => this.#unsent === "" && !this.response.writableEnded && this.response.flushHeaders());
  }

  sendEvent({ name, data }: ServerEvent): void {
    const named = name === undefined ? "" : `event: ${name.replace(/[\r\n]/g, "")}\n`;
    if (this.#unsent === "") setImmediate(() => this.#flush());
    this.#unsent += `${named}data: ${data === "[DONE]" ? data : JSON.stringify(data)}\n\n`;
  }

  endEvents(): void {
    this.response.end(this.#unsent);
    this.#unsent = "";
  }

  /** The events that came together go in one write, which costs the client and the proxy much less than one for each. */
  #flush(): void {
    if (this.#unsent !== "") this.response.write(this.#unsent);
    this.#unsent = "";
  }

  /** Waits while the client is behind, so that what it hasn't read stays with the upstream. */
  async catchUp(): Promise<void> {
    const { response } = this;
    if (this.#unsent.length > response.writableHighWaterMark) this.#flush();
    if (response.writableNeedDrain) await once(response, "drain", { signal: this.goneSignal });
  }
}
