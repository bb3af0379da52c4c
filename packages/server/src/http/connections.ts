import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";

/** Bounds the open connections. To let a new one in, it closes the one that has waited longest for its client. */
export class Connections {
  readonly #limit: number;
  /** Each with the request that it is being answered for. The one whose latest request began first comes first. */
  readonly #open = new Map<Socket, IncomingMessage | undefined>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** If all the others wait for the server, the new one is closed itself. */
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

  note(request: IncomingMessage, response: ServerResponse): void {
    const { socket } = request;
    if (this.#open.delete(socket)) this.#open.set(socket, request);
    response.once("close", () => this.#open.get(socket) === request && this.#open.set(socket, undefined));
  }
}
