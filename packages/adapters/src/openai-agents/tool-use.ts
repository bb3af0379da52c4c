import { MESSAGE_FOR_MODEL } from "../../../instrumentation/src/blocked-error.js";
import type { GatedCall, ToolResult } from "../../../instrumentation/src/session/gated-call.js";
import type { ToolCall } from "../../../instrumentation/src/session/messages.js";
import type { Session } from "../../../instrumentation/src/session/session.js";
import { type State, wasAnswered } from "./run-state.js";

interface Setting {
  readonly session: Session;
  readonly state: State;
  /** Whether an answer that comes in a later run could be matched to its question. */
  readonly canDefer: boolean;
}

interface Execution<Result> {
  run(): Promise<Result>;
  read(result: Result): ToolResult;
  /** What the SDK gets in place of a stopped call's result. */
  refusal(message: string): Result;
  readonly signal?: AbortSignal | undefined;
}

/** One call of a model's answer, on its way through the SDK's approval flow to its tool. */
export class ToolUse {
  readonly id: string;
  readonly gated: GatedCall;
  /** The SDK drives a computer itself, so only the result shows that the call ran. */
  onComputer = false;
  readonly #setting: Setting;

  constructor(setting: Setting, call: ToolCall) {
    this.id = call.id;
    this.gated = setting.session.call(call);
    this.#setting = setting;
  }

  get stopped(): boolean {
    const { verdict, enforced } = this.gated.decision;
    return enforced && verdict !== "allow";
  }

  /** Whether the gate's question about this call was put through the SDK, and someone answered it. */
  get answered(): boolean {
    return this.gated.pending && wasAnswered(this.#setting.state, this.id);
  }

  /** Hands an `ask` to the SDK's approval flow, and says whether it waits there. */
  defer(): boolean {
    if (this.#setting.canDefer) this.gated.defer();
    return this.gated.pending;
  }

  /** `own` is the app's rule, which still applies to a call that the gate lets run. */
  async needsApproval(own: () => Promise<boolean>): Promise<boolean> {
    const next = await this.gated.screen();
    return next === "run" ? own() : next === "ask" && this.defer();
  }

  /** Call it only once the SDK has let the call through. */
  async execute<Result>({ run, read, refusal, signal }: Execution<Result>): Promise<Result> {
    if (this.answered) this.gated.answer(true);
    await this.gated.screen();
    signal?.throwIfAborted();
    const running = this.gated.tryBegin();
    if (!running) return refusal(MESSAGE_FOR_MODEL);
    // After a time-out the SDK goes on without the tool.
    const abandon = (): void => running.finish("error", signal?.reason);
    signal?.addEventListener("abort", abandon);
    try {
      const result = await running.within(run);
      const { outcome, value } = read(result);
      running.finish(outcome, value);
      return result;
    } catch (error) {
      running.finish("error", error);
      throw error;
    } finally {
      signal?.removeEventListener("abort", abandon);
    }
  }

  /** Records the result of a call that was handed its own tool, unless the gate had stopped it. */
  ranOutside(result: unknown): void {
    this.gated.tryBegin()?.finish("ok", result);
  }

  /** Records that the SDK dealt with the call without running it. It does nothing to one that ran. */
  refuse(): void {
    this.gated.answer(false);
    this.gated.refuse();
  }
}
