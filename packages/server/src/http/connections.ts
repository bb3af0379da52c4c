import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";

/** Bounds the open connections. To let a new one in, it closes the one that has waited longest for its client. */
export class Connections {
  readonly #limit: number;
  /**
   * Each socket with its current request, if any. They are ordered by when their latest request began, oldest first.
   */
  readonly #open = new Map<Socket, IncomingMessage | undefined>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Past the limit, closes the oldest connection that is idle or still sending. That may be the new one itself. */
  admit(socket: Socket): void {
    this.#open.set(socket, undefined);
    socket.once("close", () => this.#open.delete(socket));
    if (this.#open.size <= this.#limit) return;
    for (const [each, request] of this.#open) {
      if (request?.complete) continue;
      this.#open.delete(each);
      each.destroy();
      return;
    }
  }

  trackRequest(request: IncomingMessage, response: ServerResponse): void {
    const { socket } = request;
    if (this.#open.delete(socket)) this.#open.set(socket, request);
    response.once("close", () => this.#open.get(socket) === request && this.#open.set(socket, undefined));
  }
}
