import { unescape as unescapeUrl } from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import { decodeJson, type Json } from "../../../core/src/index.js";
import { isObject, type JsonObject } from "../formats/format.js";
import { ObjectReader } from "../formats/object-reader.js";
import { InputError } from "../input/input-error.js";
import type { Span } from "../spans/span.js";
import type { RemoteOptions } from "./remote-options.js";
import type { Warn } from "./search.js";

export interface HttpReply {
  readonly path: string;
  readonly status: number;
  readonly text: string;
  /** Undefined unless the status is 200 and the body is a JSON object. */
  readonly json: JsonObject | undefined;
}

type Query = Readonly<Record<string, string | number>>;

const DEFAULT_TIMEOUT_MILLIS = 60_000;
const BUSY_STATUSES = [429, 502, 503, 504];
const RETRIES = 2;
const MAX_WAIT_SECONDS = 30;
const REDIRECTS = 5;

/**
 * Sends requests to one Jaeger or Tempo. Headers and the URL's credentials go only to its origin, and appear in no
 * error or warning.
 */
export class HttpClient {
  /** The base URL as messages show it. */
  readonly name: string;
  readonly #base: URL;
  readonly #headers = new Headers({ accept: "application/json" });
  readonly #secrets: string[];
  readonly #timeoutMillis: number;
  readonly #onRead: (bytes: number) => void;

  constructor(input: string, { headers, timeoutMillis }: RemoteOptions, onRead: (bytes: number) => void) {
    if (!URL.canParse(input)) throw new InputError("an input starts like a URL and isn't a valid one");
    const url = new URL(input);
    this.name = url.origin + url.pathname.replace(/\/+$/, "");
    this.#base = new URL(`${this.name}/`);
    this.#timeoutMillis = Math.ceil(timeoutMillis ?? DEFAULT_TIMEOUT_MILLIS);
    this.#onRead = onRead;
    if (url.search) throw this.error("give the base URL with no query; --service, --since and --until choose traces");
    const login = unescapeUrl(`${url.username}:${url.password}`);
    const sent = {
      ...(login !== ":" && { authorization: `Basic ${Buffer.from(login).toString("base64")}` }),
      ...headers,
    };
    try {
      for (const [name, value] of Object.entries(sent)) this.#headers.set(name, value);
    } catch {
      throw this.error("a header has a character that HTTP doesn't allow in its name or value");
    }
    const values = [...Object.values(sent), unescapeUrl(url.password)];
    this.#secrets = values.flatMap((value) => [value, ...value.split(/[\s;]+/).slice(1)]).filter(Boolean);
  }

  /** @throws InputError when no answer comes. */
  async get(path: string, query: Query = {}): Promise<HttpReply> {
    let url = new URL(path, this.#base);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
    for (let retries = 0, redirects = 0; ; ) {
      const { status, headers, text } = await this.#fetch(url, path);
      const location = status >= 300 && status < 400 ? headers.get("location") : null;
      if (location !== null) {
        const next = URL.canParse(location, url.href) ? new URL(location, url) : undefined;
        if (next?.origin !== url.origin) {
          const where = this.#redact(next?.origin ?? "an invalid URL");
          throw this.error(`it redirects to ${where}, which isn't followed; give that URL, or log in with --header`);
        }
        if (++redirects > REDIRECTS) throw this.error(`/${path} redirects more than ${REDIRECTS} times`);
        url = new URL(next.origin + next.pathname + next.search);
      } else if (BUSY_STATUSES.includes(status) && retries++ < RETRIES) {
        const seconds = Number(headers.get("retry-after") ?? Number.NaN);
        await sleep(1000 * (seconds >= 0 ? Math.min(seconds, MAX_WAIT_SECONDS) : retries / 2));
      } else {
        const json = status === 200 ? decodeJson(text) : undefined;
        return { path, status, text, json: isObject(json) ? json : undefined };
      }
    }
  }

  /** Why a reply can't be used. */
  causeOf({ path, status, text }: HttpReply): string {
    if (status === 401 || status === 403) {
      return `access was refused (HTTP ${status}); give credentials or a tenant with --header 'Name: value'`;
    }
    if (status === 200) return `the answer to /${path} is not the JSON that was expected`;
    const said = text.trimStart().startsWith("<") ? "" : this.#redact(text).replace(/\s+/g, " ").trim().slice(0, 300);
    return `/${path} answered with HTTP ${status}${said && `: ${said}`}`;
  }

  /** The spans in a reply's JSON, read by the same code that reads files. */
  spansOf(answer: JsonObject, warn: Warn): Span[] {
    const reader = new ObjectReader({ file: this.name, skip: (cause) => warn(this.#redact(cause)) });
    return reader.read(answer as Json).filter((item) => "spanId" in item);
  }

  /** A server may repeat a request's headers in its complaint. */
  #redact(text: string): string {
    return this.#secrets.reduce((rest, secret) => rest.replaceAll(secret, "***"), text);
  }

  error(cause: string): InputError {
    return new InputError(cause, { file: this.name });
  }

  async #fetch(url: URL, path: string): Promise<{ status: number; headers: Headers; text: string }> {
    const signal = AbortSignal.timeout(this.#timeoutMillis);
    try {
      const response = await fetch(url, { headers: this.#headers, redirect: "manual", signal });
      const body = Buffer.from(await response.arrayBuffer());
      this.#onRead(body.length);
      return { status: response.status, headers: response.headers, text: body.toString() };
    } catch (error) {
      if (signal.aborted) {
        const seconds = this.#timeoutMillis / 1000;
        throw this.error(`no answer to /${path} within ${seconds} s; raise --timeout or shorten the time range`);
      }
      const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      throw this.error(`the request failed: ${this.#redact(message || code || "no cause given").trim()}`);
    }
  }
}
