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
