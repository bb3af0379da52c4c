import type { AgentInputItem, FunctionTool, RunToolCallOutputItem } from "@openai/agents";
import { type GatedCall, type ModelCall, UNSEEN } from "../../../instrumentation/src/index.js";
import { GATE_REFUSALS, type ToolResult } from "../../../transcript/src/index.js";
import { CallArguments, keepArguments, keptArguments } from "./call-arguments.js";
import { keepExplanation } from "./explanations.js";
import { callOf, contentOf, NOT_APPROVED, TOOL_FAILED } from "./items.js";
import { noteOnResult } from "./marks.js";
import { type RunSetup, type State, wasAnswered } from "./run-state.js";

interface Execution<Result> {
  run(): Promise<Result>;
  read(result: Result): ToolResult<unknown>;
  /** What the SDK gets in place of a stopped call's result. */
  refusal(message: string): Result;
  readonly signal?: AbortSignal | undefined;
}

/** One call of a model's answer, on its way through the SDK's approval flow to its tool. */
export class ToolUse {
  readonly id: string;
  gated: GatedCall;
  /** Only a function call has them. */
  arguments: CallArguments | undefined;
  /** The SDK drives a computer itself, so only the result shows that the call ran. */
  onComputer = false;
  readonly #setup: RunSetup;
  readonly #state: State;
  readonly #item: AgentInputItem;
  readonly #tool: object;
  /** The item's arguments when they were last judged, as JSON. */
  #judged = "";
  #running: GatedCall | undefined;
  #stoppedByGate = false;
  #returned: { readonly value: unknown } | undefined;

  /** `parsed` is what the call was judged on, if that happened in this run. */
  constructor(setup: RunSetup, state: State, item: AgentInputItem, tool: object, parsed?: CallArguments) {
    this.#setup = setup;
    this.#state = state;
    this.#item = item;
    this.#tool = tool;
    this.id = this.call.id;
    this.arguments = parsed ?? (item.type === "function_call" ? this.#parse(item.arguments) : undefined);
    const kept = item.type === "function_call" && !parsed ? keptArguments(state, item) : undefined;
    if (kept) this.arguments?.restore(kept.value);
    this.gated = this.#recheck();
    // A client may have forged the arguments kept in the state. They are believed only if the gate has its question
    // about them on record.
    if (kept && !this.gated.pending && this.arguments) this.judgeText(this.arguments.text);
  }

  /** Parses this text as the call's arguments, and judges the call on them. */
  judgeText(text: string): void {
    this.arguments = this.#parse(text);
    this.gated = this.#recheck();
  }

  /** Judges a started call again, on arguments that only now came to light. @throws if its body must not run. */
  recheckWhileRunning(args: unknown): void {
    if (this.#stoppedByGate) throw new Error(this.gated.messageForModel);
    // A person who approved the call saw what the model wrote, and can't be asked again from here.
    if (this.stopped || !this.#running) return;
    this.#running.pause();
    this.gated = this.#setup.gatedRun.call({ ...this.call, arguments: this.arguments?.withRenamed(args) ?? args });
    this.#running = this.gated.tryBegin();
    this.#stoppedByGate = !this.#running;
    if (this.#stoppedByGate) throw new Error(this.gated.messageForModel);
  }

  get stopped(): boolean {
    const { verdict, enforced } = this.gated.decision;
    return enforced && verdict !== "allow";
  }

  /**
   * Tells the gate that this very call was approved, and returns whether the gate had asked about it. Call it only if
   * the SDK would run the call.
   */
  takeApproval(): boolean {
    if (!this.stopped || !wasAnswered(this.#state, this.id)) return false;
    const asked = this.gated.pending;
    this.gated.answer(true);
    return asked;
  }

  /** Hands an `ask` to the SDK's approval flow, and says whether it waits there. */
  defer(): boolean {
    if (this.#setup.canDefer) this.gated.defer();
    if (!this.gated.pending) return false;
    const text = "arguments" in this.#item ? String(this.#item.arguments) : undefined;
    keepExplanation(this.#state, { id: this.id, arguments: text, explanation: this.gated.explain() });
    return true;
  }

  /** `own` is the app's rule, which still applies to a call that the gate lets run. */
  async needsApproval(own: () => Promise<boolean>): Promise<boolean> {
    const next = await this.gated.screen();
    return next === "run" ? own() : next === "ask" && this.defer();
  }

  /** Call it only once the SDK has let the call through. */
  async execute<Result>({ run, read, refusal, signal }: Execution<Result>): Promise<Result> {
    // The SDK hands a shell's action or a patch to the app's hooks, and then the same object to the tool.
    if (!this.arguments && JSON.stringify(this.call.arguments) !== this.#judged) this.gated = this.#recheck();
    this.takeApproval();
    await this.gated.screen();
    signal?.throwIfAborted();
    const running = this.gated.tryBegin();
    this.#stoppedByGate = !running;
    if (!running) return refusal(this.gated.messageForModel);
    this.#running = running;
    // After a time-out the SDK goes on without the tool.
    const abandon = (): void => this.#running?.finish("error", signal?.reason);
    signal?.addEventListener("abort", abandon);
    try {
      const result = await running.within(run);
      if (this.#stoppedByGate) return refusal(this.gated.messageForModel);
      this.#returned = { value: result };
      const { outcome, content } = read(result);
      this.#running?.finish(outcome, content);
      return result;
    } catch (error) {
      if (this.#stoppedByGate) return refusal(this.gated.messageForModel);
      this.#running?.finish("error", error);
      throw error;
    } finally {
      signal?.removeEventListener("abort", abandon);
    }
  }

  /** Ends a call that the SDK dealt with by itself: a rejected one, an unparsable one, or a computer's. */
  settle(result: ToolResult<unknown> | undefined): void {
    if (this.onComputer && result?.outcome !== "stopped") this.gated.tryBegin()?.finish("ok", UNSEEN);
    // These do nothing to a call that ran.
    this.gated.answer(false);
    this.gated.refuse();
  }

  /** Leaves in the state what a later request will need: notes on the call's result, or its arguments if it waits. */
  noteInState(result: RunToolCallOutputItem | undefined): void {
    if (!result && this.arguments) keepArguments(this.#state, this.id, this.arguments);
    if (result?.rawItem.type !== "function_call_result") return;
    if (!this.#running) {
      // When the model repeats a call's id, the SDK runs it once, and this may be the result of that other attempt.
      const mayHaveRun = result.executionStatus === "executed" || result.rawItem.status === "incomplete";
      // The SDK or a guardrail wrote the text of a call that didn't run, and may have repeated its arguments.
      if (this.#stoppedByGate || !mayHaveRun) noteOnResult(result.rawItem, { mark: "hearsay", ran: false });
      return;
    }
    const replaced = !this.#returned || !Object.is(this.#returned.value, result.output);
    noteOnResult(result.rawItem, {
      mark: this.#running.mark ?? (replaced ? "hearsay" : undefined),
      ran: readsAsNoResult(contentOf(result.rawItem.output)) || undefined,
    });
  }

  get call(): ModelCall {
    return callOf(this.#item) as ModelCall;
  }

  #parse(text: string): CallArguments {
    return new CallArguments(this.#setup.parser, this.#tool as FunctionTool, text);
  }

  #recheck(): GatedCall {
    const call = this.call;
    if (this.arguments) return this.#setup.gatedRun.call({ ...call, arguments: this.arguments.judged });
    this.#judged = JSON.stringify(call.arguments);
    return this.#setup.gatedRun.call(call);
  }
}

/** Whether a real result could be mistaken for the SDK's denial, error or handoff, or for the gate's refusal. */
function readsAsNoResult(content: unknown): boolean {
  if (typeof content !== "string") return false;
  const isTransfer = content.startsWith('{"assistant":');
  return (
    isTransfer ||
    content === NOT_APPROVED ||
    content === TOOL_FAILED ||
    GATE_REFUSALS.some((refusal) => content.includes(refusal))
  );
}
