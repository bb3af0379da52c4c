/** A request that is answered with an error. OTLP clients retry 429, 502, 503 and 504, and nothing else. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;

  constructor(status: number, message: string, headers: Readonly<Record<string, string>> = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

export function tryLater(message: string, seconds = 1): Refusal {
  return new Refusal(503, message, { "Retry-After": String(seconds) });
}

/** The server is too busy, through no fault of this request. */
export class NoRoom extends Refusal {
  constructor(message: string) {
    super(503, message, { "Retry-After": "1" });
  }
}

/** For an error that no code foresaw. The operator is told what it was, and the client isn't. */
export function unexpected(error: unknown, warn: (message: string) => void): Refusal {
  if (error instanceof RangeError && error.message.includes("call stack"))
    return new Refusal(400, "the JSON of the request or of its answer is nested too deeply");
  warn(`a request failed unexpectedly; please report this: ${String(error)}`);
  return new Refusal(500, "spangate failed unexpectedly");
}

export function requireMethod(method = "", ...allowed: string[]): void {
  if (!allowed.includes(method)) throw new Refusal(405, `use ${allowed[0]}`, { Allow: allowed.join(", ") });
}
