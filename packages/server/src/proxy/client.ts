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
    // A model may be silent for a long time. So time out only if there is output that the client isn't reading.
    response.setTimeout(PROXY_LIMITS.clientMillis, () => response.writableLength > 0 && response.destroy());
    this.closed = new Promise((resolve) => {
      const close = (): void => {
        request.socket.off("close", close);
        // This does nothing to a request whose answer has ended.
        this.#upstream?.destroy();
        this.#gone?.abort();
        resolve();
      };
      // A pipelined response that is queued behind another gets no `close` event, so watch the socket too.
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

  /** Cancels the upstream request when the client's ends, so that the model doesn't go on writing for nobody. */
  cancelOnClose(upstream: ClientRequest): ClientRequest {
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

  /** Like `start`, but also sends the headers at once if no event is ready to go with them. */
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

  /** Backpressure: waits until the client has read what was sent, so that the proxy doesn't buffer the whole answer. */
  async catchUp(): Promise<void> {
    const { response } = this;
    if (this.#unsent.length > response.writableHighWaterMark) this.#flush();
    if (response.writableNeedDrain) await once(response, "drain", { signal: this.goneSignal });
  }
}
