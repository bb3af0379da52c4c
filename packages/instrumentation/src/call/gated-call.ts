import type { Decision, Outcome } from "../../../core/src/index.js";
import type { Request } from "../request/request.js";
import { BlockedError } from "./blocked-error.js";
import type { LiveCall } from "./call.js";
import type { ResultMark } from "./result-mark.js";

/** What the model gets of a tool's return value. Some frameworks return their errors. */
export interface ToolResult {
  readonly outcome: Outcome;
  readonly value: unknown;
}

/** A call that the gate has let start. */
export interface RunningCall {
  /** Runs some of the tool's code, so that its spans and sub-agents belong to the call. */
  within<Result>(work: () => Result): Result;
  finish(outcome: Outcome, value: unknown): void;
  /** The framework interrupted the tool and will start it again. The call waits, with its verdict and approval. */
  pause(): void;
  /** A model wrote the result, so it gives no origin, or an unprotected agent ran tools for it, so it is a source. */
  distrust(as: "hearsay" | "source"): void;
  /** After `finish`: what a stored history must remember of the result, if anything. See `metadataOf`. */
  mark(): ResultMark | undefined;
}

/** A judged call, as an adapter's hooks handle it. Only `execute`, `begin` and `tryBegin` let a tool run. */
export class GatedCall {
  readonly #request: Request;
  readonly #call: LiveCall;

  constructor(request: Request, call: LiveCall) {
    this.#request = request;
    this.#call = call;
  }

  get decision(): Decision {
    return this.#call.decision;
  }

  /**
   * What the adapter must do. The gate's own approver answers an `ask` if there is one; otherwise the adapter calls
   * `defer` and hands the question to the framework. It stays `ask` until `answer`.
   */
  async screen(): Promise<"run" | "stop" | "ask"> {
    const call = this.#call;
    if (call.phase !== "waiting") return "stop";
    if (call.needsApproval && this.#request.settings.approver) await call.askApprover();
    if (call.needsApproval || call.approval === "pending") return "ask";
    return call.mayRun ? "run" : "stop";
  }

  /** Whether an earlier `defer` still waits for its answer. */
  get pending(): boolean {
    return this.#call.approval === "pending";
  }

  defer(): void {
    this.#call.defer();
  }

  /**
   * Passes on a person's answer to this very question, never an approval that the app gives by rule. If the gate has
   * no record of having asked, an approval doesn't count, and the host is told why.
   */
  answer(approved: boolean): void {
    this.#call.answer(approved);
  }

  /** The same explanation, for a framework in which the adapter has to `defer` again before it sees the approval. */
  answerWithoutRecord(): void {
    this.#call.answerWithoutRecord();
  }

  /** Records that the tool won't run, whether the gate or the app refused it. */
  refuse(): void {
    if (this.#call.phase === "waiting") this.#call.finish("stopped", null);
  }

  /** Runs the tool if it may, and else rejects with a `BlockedError`. */
  execute<Result>(tool: () => Result): Promise<Awaited<Result>> {
    return this.#request.execute(this.#call, tool);
  }

  /** Like `execute`, for a tool that the framework runs or that streams. Call `screen` first. @throws BlockedError */
  begin(): RunningCall {
    const call = this.#call;
    const { release } = this.#request.hold();
    this.#request.gatedTools.add(call.decision.tool);
    const waited = call.phase === "waiting";
    const blocked = call.start();
    if (blocked) {
      if (waited) call.finish("stopped", blocked);
      release();
      throw blocked;
    }
    // A pause ends this run's hold, and the call's next run has its own.
    let held = true;
    const leave = (): void => {
      if (held) release();
      held = false;
    };
    return {
      within: (work) => this.#request.within(call, work),
      pause: () => {
        if (call.phase !== "running") return;
        call.pause();
        leave();
      },
      distrust: (as) => {
        call.hearsay = true;
        if (as === "source") call.taint();
      },
      finish: (outcome, value) => {
        call.finish(outcome, value);
        leave();
      },
      mark: () => call.mark,
    };
  }

  /** Like `begin`, but undefined for a call that is stopped. */
  tryBegin(): RunningCall | undefined {
    try {
      return this.begin();
    } catch (error) {
      if (error instanceof BlockedError) return undefined;
      throw error;
    }
  }
}
