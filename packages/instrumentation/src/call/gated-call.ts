import { isStopped, type Outcome, readContent } from "../../../core/src/index.js";
import type { ResultMark } from "../../../transcript/src/index.js";
import { shielded } from "../diagnostics/shielded.js";
import { UNSEEN } from "../request/unseen.js";
import type { CallSpan, RecordedResult } from "../spans/recorder.js";
import { runInSpan } from "../spans/request-span.js";
import type { ConversationState } from "../state/conversation-state.js";
import type { OpenCall, RequestContext, StoredCall } from "../state/open-call.js";
import type { CallName } from "../state/seen-history.js";
import { BlockedError } from "./blocked-error.js";
import { CallVerdict } from "./call-verdict.js";
import { attempt } from "./gate-failure.js";
import { rejecting } from "./rejecting.js";
import { ResultTrust } from "./result-trust.js";

export interface CallOptions {
  readonly tool: string;
  readonly arguments: unknown;
  readonly id?: string | undefined;
  /** The model made it together with the earlier calls of its turn. */
  readonly sameTurn?: boolean | undefined;
  /** It runs out of the gate's reach, as a provider's own tool does. */
  readonly unstoppable?: boolean | undefined;
}

/** What a call needs of the request that it is made in. */
export interface CallContext extends RequestContext {
  enclosingCalls(): readonly GatedCall[];
  /** Keeps the conversation in memory until `release`. */
  hold(): { release(): void };
  /** Runs `work` so that the gate knows it for the code of this call's tool. */
  runAs<Result>(call: GatedCall, work: () => Result): Result;
}

/**
 * One tool call from its decision to its result. It is judged when it is made, and is then `waiting`. Only `begin`,
 * `tryBegin`, `execute` and `handOut` let its tool run, and `finish` ends it however it went.
 */
export class GatedCall extends CallVerdict implements OpenCall {
  #request: CallContext;
  #phase: OpenCall["phase"];
  #span: CallSpan | undefined;
  #held: { release(): void } | undefined;
  readonly #trust = new ResultTrust();

  constructor(
    state: ConversationState,
    request: CallContext,
    stored: StoredCall,
    phase: OpenCall["phase"] = "waiting",
  ) {
    super(state, stored);
    this.#request = request;
    this.#phase = phase;
    this.#trust.hearsay = stored.paused?.hearsay ?? false;
    if (stored.paused?.tainted) this.#taint();
  }

  /** Judges a new call, and opens its span. */
  static judge(state: ConversationState, request: CallContext, options: CallOptions): GatedCall {
    const { tool, id, sameTurn, unstoppable } = options;
    const { metrics } = state.settings;
    const startedAt = metrics.active ? performance.now() : undefined;
    const args = readContent(options.arguments);
    state.countUnaccounted(request);
    for (const outer of request.enclosingCalls()) if (outer.state === state) outer.showSource();
    const { full } = state;
    if (full) state.overflow(request);
    const announced = !full && state.claimAnnounced(tool);
    const spec = { tool, arguments: args, sameTurn: sameTurn ?? announced };
    if (!spec.sameTurn) state.showHiddenSources();
    let judged = full ? undefined : attempt(() => state.engine.call(spec));
    if (judged && unstoppable) judged = { ...judged, decision: { ...judged.decision, enforced: false } };
    if (startedAt !== undefined && !state.recorder.rebuilding) metrics.took(performance.now() - startedAt);
    state.called(args, judged?.event.identifiers);
    const call = new GatedCall(state, request, { tool, id, judged });
    call.arguments = { given: options.arguments, judged: args };
    // The caller can still change a file's bytes, so their fingerprint can't wait until it is needed.
    if (args.files.length > 0) call.stored();
    if (judged?.impliedTurn) state.recorder.modelTurn(request.span, judged.impliedTurn, { implied: true });
    if (judged) call.#openSpan();
    else state.recorder.failedCall(request.span, call.decision, id);
    if (id !== undefined && !full) state.seen.add({ id, tool }, call);
    return call;
  }

  /** The unfinished call of that name. One that a snapshot kept goes on in this request. */
  static find(state: ConversationState, request: CallContext, name: CallName): GatedCall | undefined {
    const call = state.seen.open(name, (stored) => new GatedCall(state, request, stored));
    return call instanceof GatedCall ? call : undefined;
  }

  get phase(): OpenCall["phase"] {
    return this.#phase;
  }

  get finished(): boolean {
    return this.#phase === "finished";
  }

  /** It waits, and `handOut` hasn't let the host run it. */
  get isUnchecked(): boolean {
    return this.#phase === "waiting" && !this.record.unreported;
  }

  /** Moves a waiting call to this request, and judges it again if these aren't the arguments that were judged. */
  recheck(request: CallContext, given: unknown): void {
    this.#request = request;
    const changed = this.takeArguments(given);
    if (changed && this.#span) this.state.recorder.replaceArguments(this.#span, changed);
  }

  // Approval

  /**
   * What an adapter must do. The gate's own approver answers an `ask` if there is one; otherwise the adapter calls
   * `defer` and hands the question to the framework. It stays `ask` until `answer`.
   */
  async screen(): Promise<"run" | "stop" | "ask"> {
    if (this.#phase !== "waiting") return "stop";
    if (this.needsApproval && this.state.settings.approver) await this.askApprover();
    else this.useEarlierApprovals();
    if (this.needsApproval || this.pending) return "ask";
    return this.mayRun ? "run" : "stop";
  }

  /** Hands the question to a framework's approval flow, which may answer in another process. */
  defer(): void {
    if (!this.needsApproval) return;
    this.assumeAsked();
    this.state.changed();
    this.#announce();
    this.#openSpan();
    this.suspend(this.#request);
  }

  // Running

  /** Starts a call whose tool a framework runs, or that streams. Call `screen` first. @throws BlockedError */
  begin(): this {
    if (this.tryBegin()) return this;
    throw new BlockedError(this.report(false));
  }

  /** Like `begin`, but undefined for a call that is stopped. */
  tryBegin(): this | undefined {
    // A call runs once. A second attempt must neither reuse its approval nor finish the attempt that is running.
    if (this.#phase !== "waiting") return undefined;
    if (this.#start()) return this;
    this.finish("stopped", new BlockedError(this.report(false)));
    return undefined;
  }

  /** Asks the approver if it must, runs the tool if it may, and records what came of it. @throws BlockedError */
  async execute<Result>(tool: () => Result): Promise<Awaited<Result>> {
    this.#hold();
    // An allowed call runs with no pause after its decision, so nothing can change its arguments in between.
    if (this.needsApproval) {
      await this.askApprover();
      // Other code has run while it waited, such as another call's tool, and may have changed the arguments.
      if (this.#phase === "waiting" && this.mayRun && this.arguments) this.recheck(this.#request, this.arguments.given);
    }
    if (this.#phase !== "waiting") throw new BlockedError(this.report(false));
    const runs = this.#start();
    try {
      // Even a refusal or a throw ends a tick later, so that calls which start together share their turn.
      const result = await (runs
        ? rejecting(() => this.within(tool))
        : Promise.reject(new BlockedError(this.report(false))));
      this.finish("ok", result);
      return result;
    } catch (error) {
      this.finish(runs ? "error" : "stopped", error);
      throw error;
    }
  }

  /**
   * Asks the approver if it must, and says whether the host may run the tool itself. The host may never report back,
   * so the call waits for its result as a paused one does: in a snapshot, and without keeping the conversation in
   * memory.
   */
  async handOut(): Promise<boolean> {
    if (this.record.unreported) return false;
    this.#hold();
    // Even a refusal ends a tick later, so that calls which are checked together share their turn.
    await (this.needsApproval ? this.askApprover() : undefined);
    if (this.record.unreported || !this.tryBegin()) return false;
    this.record.unreported = true;
    // The host may use the result without reporting it, as in a sub-agent's prompt.
    if (this.exposes || this.#isPrivate) this.state.callsHidingSource.add(this);
    this.#wait();
    return true;
  }

  /** Runs some of the tool's code, so that its spans and sub-agents belong to the call. */
  within<Result>(work: () => Result): Result {
    return this.#request.runAs(this, () => runInSpan(this.#span?.span, work));
  }

  /** The framework interrupted the tool and will start it again. The call waits, with its verdict and approval. */
  pause(): void {
    if (this.#phase !== "running") return;
    this.state.engine.interrupted();
    this.#wait();
  }

  /** Records that the tool won't run, whether the gate or the app refused it. */
  refuse(): void {
    if (this.#phase === "waiting") this.finish("stopped", null);
  }

  /** Records the tool's output or error. It never throws, and only the first time counts. */
  finish(outcome: Outcome, value: unknown): void {
    if (this.finished) return;
    const { state } = this;
    // Its arguments were judged under an earlier policy, so its result gives no origins under this one.
    if (this.isUnderOtherPolicy) this.#trust.hearsay = true;
    const { judged, id, tool, unreported } = this.record;
    if (this.#phase === "waiting" && !unreported && !state.recorder.rebuilding) this.#announce(outcome !== "stopped");
    this.#phase = "finished";
    state.callsHidingSource.delete(this);
    this.#trust.failed = outcome === "error";
    this.#openSpan();
    const content = readContent(outcome === "stopped" ? null : value);
    const { hearsay, tainted } = this.#trust;
    const spec = { outcome, content, hearsay, tainted, rebuilt: state.recorder.rebuilding };
    const result = judged && attempt(() => state.engine.finish(judged.event.seq, spec));
    state.called(content, result?.identifiers);
    if (id !== undefined && (judged || !state.full)) {
      const stopped = isStopped(this.decision) && this.decision.enforced ? this.stored() : undefined;
      state.seen.finish({ id, tool }, this, { outcome, content, stopped });
    }
    this.#closeSpan(result && { spec, event: result, error: value });
    if (!result && state.full) state.overflow(this.#request, content);
    else if (!result) state.lose(this.#request, "the gate failed on a tool call");
    else if (result.trust === "untrusted" || outcome === "error") state.exposedBy(this.#request, content);
    this.#release();
  }

  /** Ends the span of a call that still waits when its request ends. It gets a new one if it goes on. */
  suspend(request: RequestContext): void {
    if (this.#phase === "waiting" && this.#request === request) this.#closeSpan(undefined);
  }

  // How far its result is trusted

  get hearsay(): boolean {
    return this.#trust.hearsay;
  }

  get tainted(): boolean {
    return this.#trust.tainted;
  }

  /** After `finish`: what a stored history must remember of the result, if anything. */
  get mark(): ResultMark | undefined {
    return this.#trust.mark;
  }

  /** Whether the result may hold an attacker's words. */
  get exposes(): boolean {
    const { mark } = this;
    return this.state.settings.policy.tool(this.record.tool).output !== "trusted" || (!!mark && mark !== "hearsay");
  }

  /**
   * Notes an agent inside the tool. What its model wrote is `hearsay`. If it may have read untrusted content, the
   * result is a `source` too. `reader` is that agent, if the gate follows it.
   */
  distrust(as: "hearsay" | "source", reader?: ConversationState): void {
    this.#trust.hearsay = true;
    if (as === "source") this.#taint(reader);
  }

  /** Makes the result a source, as when it holds content of an unknown kind or an inner call's error. */
  countAsSource(): void {
    this.#trust.tainted = true;
  }

  /** Whether the prompt of `agent`, which runs inside this tool, may repeat a source that was read for the result. */
  mayPassSourceTo(agent: ConversationState): boolean {
    return this.#trust.mayPassSourceTo(agent);
  }

  /** Records what an agent inside the tool read, since the tool may pass it on before it returns its result. */
  showSource(): void {
    if (this.state.callsHidingSource.delete(this) && !this.finished) this.showUnseenResult();
  }

  /** Records, as a source, that a model may have read the result before the gate is told of it. */
  showUnseenResult({ withSecrets = true } = {}): void {
    const { judged } = this.record;
    const showsSecret = withSecrets && judged && this.state.engine.revealsSecret(judged.event.seq);
    const content = readContent(null);
    this.state.input(this.#request, { role: "agent", name: this.record.tool, trust: "untrusted", content });
    if (this.#isPrivate || showsSecret) {
      const unseen = { content: readContent(UNSEEN), private: { readers: [] } };
      this.state.input(this.#request, { role: "content", name: this.record.tool, trust: "trusted", ...unseen });
    }
  }

  /** Notes that code inside its tool recorded a source in `conversation`. */
  noteSourceIn(conversation: object): void {
    if (conversation === this.state && !this.finished) this.#trust.enclosesSource = true;
  }

  protected followParent(): void {
    this.state.followParent(this.#request);
  }

  get #isPrivate(): boolean {
    return this.state.settings.policy.tool(this.record.tool).private;
  }

  #taint(reader?: ConversationState): void {
    this.#trust.taintBy(reader);
    if (!this.finished) this.state.callsHidingSource.add(this);
  }

  /** Takes a waiting call to `running`, tells the host's listener, and says whether the tool may run. */
  #start(): boolean {
    this.#hold();
    this.followPolicy();
    this.#phase = "running";
    if (!this.#trust.tainted) this.state.callsHidingSource.delete(this);
    this.#openSpan();
    const { mayRun } = this;
    if (mayRun) this.#tellEnclosingCalls();
    this.noteApproval();
    if (!this.record.paused?.announced) this.#announce();
    return mayRun;
  }

  /** A history won't show a call that runs inside other tools, so their results' marks must tell what it did. */
  #tellEnclosingCalls(): void {
    const { judged, tool } = this.record;
    const { private: isPrivate, maxCalls } = this.state.settings.policy.tool(tool);
    const writes = judged?.exposed && judged.event.writes.length > 0;
    const isChecked = isPrivate || maxCalls !== undefined;
    if (!writes && !isChecked) return;
    for (const outer of this.#request.enclosingCalls()) {
      if (writes) outer.#trust.enclosesWrite = true;
      if (isChecked) outer.#trust.enclosesChecked = true;
    }
  }

  /** Takes a call back to `waiting`, with what a snapshot needs to go on with it. */
  #wait(): void {
    this.#phase = "waiting";
    this.record.paused = { hearsay: this.#trust.hearsay, tainted: this.#trust.tainted, announced: true };
    this.state.changed();
    this.#release();
  }

  /** Keeps the conversation in memory while the call is asked about or runs, which may outlast its request. */
  #hold(): void {
    if (this.#phase === "waiting") this.#held ??= this.#request.hold();
  }

  #release(): void {
    this.#held?.release();
    this.#held = undefined;
  }

  /** Counts the decision in the metrics, once, and tells the host's `onDecision`. */
  #announce(runs = this.mayRun): void {
    const { onDecision, metrics, policy } = this.state.settings;
    if (!this.record.counted) metrics.decided(this.decision, policy);
    this.record.counted = true;
    if (onDecision) shielded("onDecision", () => onDecision(this.report(runs)));
  }

  #openSpan(): void {
    const { judged, id } = this.record;
    this.#span ??= judged && this.state.recorder.startCall(this.#request.span, judged, this.arguments?.judged, id);
  }

  #closeSpan(result: RecordedResult | undefined): void {
    const { judged, approval } = this.record;
    if (this.#span && judged) this.state.recorder.endCall(this.#span, judged, approval, result);
    this.#span = undefined;
  }
}
