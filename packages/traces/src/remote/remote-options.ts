/** What to read from the inputs that are URLs. The service and the times also choose among the conversations in files. */
export interface RemoteOptions {
  /** Traces with a span of one of these services. Default: of any service. */
  readonly services?: readonly string[] | undefined;
  /** Default for a URL: 24 hours before `until`. */
  readonly since?: Date | undefined;
  /** Default for a URL: now. */
  readonly until?: Date | undefined;
  /** Sent only to the origins of the inputs, and never put in a message. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** How long one request may take. Default: 60,000. */
  readonly timeoutMillis?: number | undefined;
}
