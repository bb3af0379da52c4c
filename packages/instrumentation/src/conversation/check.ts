import { readContent } from "../../../core/src/index.js";
import { BlockedError } from "../call/blocked-error.js";
import { GatedCall } from "../call/gated-call.js";
import { isOnlyRefusal } from "../call/refusal.js";
import type { Request } from "../request/request.js";
import { UNSEEN } from "../request/unseen.js";
import type { GateDecision } from "../settings/options.js";

/** A call that a model asked for. */
export interface RequestedCall {
  /** The provider's id for the call, by which a later message gives its result. */
  readonly id: string;
  readonly tool: string;
  /** An object, or the JSON text that the model wrote. */
  readonly arguments: unknown;
}

/** The gate's answer for one call. If it `runs`, run the tool once, and record the outcome in one of three ways. */
export interface CheckedCall {
  /** Whether the tool may run: it was allowed, approved, or only observed. */
  readonly runs: boolean;
  /** For your logs. Keep it from the model. */
  readonly decision: GateDecision;
  /** What to give the model as the result of a call that doesn't run. */
  readonly messageForModel: string;
  /**
   * Runs the tool, and records what it returns or throws. Its spans and sub-agents belong to the call.
   *
   * @throws BlockedError if the call may not run, or has run already.
   */
  run<Result>(tool: () => Result): Promise<Awaited<Result>>;
  /** Records the result of a tool that you ran yourself. */
  finish(result: unknown): void;
  /** Records the error of a tool that you ran yourself. */
  fail(error: unknown): void;
}

/** @internal */
export async function check(request: Request, requested: RequestedCall): Promise<CheckedCall> {
  const { id, tool, arguments: args } = Object(requested) as RequestedCall;
  if (typeof id !== "string" || typeof tool !== "string" || args === undefined) {
    throw new TypeError('check takes a call, as in check({ id: "call_1", tool: "send_email", arguments: { to } }).');
  }
  const name = { id, tool, arguments: args };
  const call = request.use((state) => {
    const open = GatedCall.find(state, request, name);
    // It is already with the host, and a second check must not let it run twice.
    if (open && (open.phase === "running" || open.stored().unreported)) return open;
    if (!state.seen.knows(name) && !state.isAnnounced(tool))
      state.lose(request, "a call was checked that no answer of its model lists");
    return request.callFor(name);
  });
  const runs = await call.handOut();
  const { messageForModel } = call;
  // The model should now get the refusal. Anything else in its place is then an altered result, and so a source.
  if (call.finished) request.use(({ seen }) => seen.confirms(name, "stopped", readContent(messageForModel)));
  const decision = call.report(runs);

  const record = (outcome: "ok" | "error", value: unknown): void => {
    if (runs && !call.finished) request.use(() => call.finish(outcome, value));
    // The tool ran although it was stopped, or ran twice, and the model may read this too.
    else if (!isOnlyRefusal(tool, value))
      request.input({ role: "content", name: "tool result", trust: "untrusted", content: readContent(value) });
  };
  return {
    runs,
    decision,
    messageForModel,
    async run<Result>(work: () => Result): Promise<Awaited<Result>> {
      if (!runs) throw new BlockedError(decision);
      // The host may have changed the arguments since the check.
      if (call.phase === "waiting") call.recheck(request, args);
      return await call.execute(work);
    },
    finish: (result) => record("ok", result),
    fail: (error) => record("error", error),
  };
}

/** @internal Before a model turn: the model has seen some result of each call that the host ran and never reported. */
export function closeUnreported(request: Request): void {
  request.use((state) => {
    for (const name of state.seen.unreported()) {
      const call = GatedCall.find(state, request, name);
      call?.countAsSource();
      call?.finish("error", UNSEEN);
    }
  });
}
