/** A call of a wrapped tool, before the gate has read its parameters. */
export interface WrappedCall {
  readonly tool: string;
  readonly parameters: readonly unknown[];
}

/** A tool behind the gate. It rejects with a `BlockedError` when the call is stopped. */
export type GatedTool<Parameters extends unknown[], Result> = (...parameters: Parameters) => Promise<Awaited<Result>>;

export function wrapTool<Parameters extends unknown[], Result>(
  name: string,
  tool: (...parameters: Parameters) => Result,
  gated: (call: WrappedCall, run: () => Result) => Promise<Awaited<Result>>,
): GatedTool<Parameters, Result> {
  if (typeof name !== "string" || name === "" || typeof tool !== "function") {
    throw new TypeError('tool takes the name that the policy uses and a function, as in tool("send_email", send).');
  }
  return function (this: unknown, ...parameters) {
    return gated({ tool: name, parameters }, () => tool.apply(this, parameters));
  };
}
