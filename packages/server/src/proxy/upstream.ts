import http, { type ClientRequest, type IncomingMessage, type RequestOptions } from "node:http";
import https from "node:https";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { UnreadableAnswer } from "../exchange/answer-parts.js";
import { CONVERSATION_HEADER } from "../exchange/caller.js";
import { codingOf } from "../http/read-body.js";
import { Refusal } from "../http/refusal.js";

type Headers = NodeJS.Dict<string[]>;

/** These describe one connection, and not the message. */
const HOP_BY_HOP = [
  ...["connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "http2-settings"],
  ...["proxy-authenticate", "proxy-authorization", "proxy-connection"],
];
/** With these a server would take a request for another method or path than the one that was routed. */
const OVERRIDES = ["x-http-method", "x-http-method-override", "x-method-override", "x-original-url", "x-rewrite-url"];
const NOT_FOR_UPSTREAM = new Set([...HOP_BY_HOP, ...OVERRIDES, "host", "expect", CONVERSATION_HEADER]);
/** `alt-svc` would send the client past the proxy. */
const NOT_FOR_CLIENT = new Set([...HOP_BY_HOP, "alt-svc"]);

export const UNKNOWN_COMPRESSION = "it is compressed in an unknown way";
const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/** The one server that the proxy passes requests to. */
export class Upstream {
  readonly #url: URL;
  readonly #basePath: string;
  readonly #agent: http.Agent;

  constructor(url: URL) {
    this.#url = url;
    this.#basePath = url.pathname.replace(/\/+$/, "");
    // The timeout closes only idle connections, before their server might.
    this.#agent = new (url.protocol === "https:" ? https : http).Agent({ keepAlive: true, timeout: 30_000 });
  }

  /** Starts the same request, with `changes` to its headers. One that is undefined is left out. */
  request(from: IncomingMessage, changes: http.OutgoingHttpHeaders = {}): ClientRequest {
    const changed = Object.entries({ ...without(from, NOT_FOR_UPSTREAM), ...changes });
    const headers = Object.fromEntries(changed.filter(([, value]) => value !== undefined));
    return requestTo(this.#url, { method: from.method, path: this.#basePath + from.url, headers, agent: this.#agent });
  }

  close(): void {
    this.#agent.destroy();
  }
}

export function requestTo(url: URL, options: RequestOptions): ClientRequest {
  return (url.protocol === "https:" ? https : http).request(url, options);
}

/** A redirect is an error. Passed on, it would lead the client past the gate. @throws Refusal */
export function replyTo(request: ClientRequest): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    request.on("error", ({ code = "no answer" }: NodeJS.ErrnoException) =>
      reject(new Refusal(502, `the server can't be reached: ${code}`)),
    );
    request.on("response", (reply) => {
      const { statusCode = 0 } = reply;
      if (statusCode < 300 || statusCode >= 400 || statusCode === 304) return resolve(reply);
      request.destroy();
      reject(new Refusal(502, `the server answered with a redirect (${statusCode}), which isn't followed`));
    });
  });
}

export function headersForClient(reply: IncomingMessage): Headers {
  return without(reply, NOT_FOR_CLIENT);
}

/** The proxy asks for no compression, and some servers compress all the same. @throws UnreadableAnswer */
export function decodedBody(reply: IncomingMessage): Readable {
  if (!isDecodable(reply)) throw new UnreadableAnswer(UNKNOWN_COMPRESSION);
  const decoder = DECODERS.get(codingOf(reply));
  // Whoever reads the decoder gets the error.
  return decoder ? pipeline(reply, decoder(), () => {}) : reply;
}

export function isDecodable(reply: IncomingMessage): boolean {
  return codingOf(reply) === "identity" || DECODERS.has(codingOf(reply));
}

function without({ headersDistinct, headers }: IncomingMessage, names: ReadonlySet<string>): Headers {
  const listed = headers.connection?.toLowerCase().split(/\s*,\s*/) ?? [];
  return Object.fromEntries(
    Object.entries(headersDistinct).filter(([name]) => !names.has(name) && !listed.includes(name)),
  );
}
