import {
  type Content,
  type Decision,
  isStopped,
  type JudgedCall,
  type Outcome,
  readContent,
} from "../../../core/src/index.js";
import { shielded } from "../diagnostics/shielded.js";
import { currentScope } from "../request/scope.js";
import type { Approval, GateDecision } from "../settings/options.js";
import type { CallSpan, RecordedResult } from "../spans/recorder.js";
import { type RequestSpan, runInSpan } from "../spans/request-span.js";
import type { LiveConversation } from "../state/conversation-state.js";
import { fingerprint, seekApproval, warnOfUnrecordedApproval } from "./approval.js";
import { BlockedError } from "./blocked-error.js";
import { attempt, failedDecision } from "./gate-failure.js";
import type { ResultMark } from "./result-mark.js";

export interface CallOptions {
  readonly tool: string;
  readonly arguments: unknown;
  readonly id?: string | undefined;
  /** The model made it together with the earlier calls of its turn. */
  readonly sameTurn?: boolean | undefined;
  /** It runs out of the gate's reach, as a provider's own tool does. */
  readonly unstoppable?: boolean | undefined;
}

/** A call that has been judged and hasn't started, as a snapshot keeps it. */
export interface CallState {
  readonly tool: string;
  readonly id: string | undefined;
  /** Undefined if the engine failed on the call, or had no room for it. */
  judged: JudgedCall | undefined;
  /** Of the arguments as they were last judged. It is taken only when it is needed. */
  fingerprint?: string | undefined;
  approval?: Approval | undefined;
  /** It may have been judged under another policy than the gate's, so it is judged again before it runs. */
  otherPolicy?: true | undefined;
  /** It is in the metrics, which a call that waits for approval must not enter twice. */
  counted?: true;
  /** It started with this decision and was interrupted. What it had read by then still counts. */
  paused?: { readonly hearsay: boolean; readonly tainted: boolean; announced: boolean } | undefined;
}

/** One tool call from its decision to its result. It is judged before any span starts. */
export class LiveCall {
  /** No origin comes from its result, which a model or a client wrote. */
  hearsay = false;
  /** Its result is a source, whatever the policy says of its tool. */
  tainted = false;
  /** A source was recorded while its tool ran, as by a wrapped tool inside it. A history shows only this call. */
  enclosesSource = false;
  phase: "waiting" | "running" | "finished" = "waiting";
  readonly live: LiveConversation;
  readonly #state: CallState;
  #request: RequestSpan;
  /** The object that the tool will get, and the copy that was judged. A resumed call has neither yet. */
  #arguments: { readonly given: unknown; readonly judged: Content } | undefined;
  #span: CallSpan | undefined;
  #asking: Promise<void> | undefined;
  #failed = false;
  /** An exposed call inside its tool wrote to a state key. */
  #enclosesWrite = false;
  /** The agents inside its tool that read a source. Undefined stands for any that the gate doesn't follow. */
  #readers: Set<LiveConversation | undefined> | undefined;

  constructor(live: LiveConversation, request: RequestSpan, state: CallState) {
    this.live = live;
    this.#request = request;
    this.#state = state;
    this.hearsay = state.paused?.hearsay ?? false;
    if (state.paused?.tainted) this.taint();
  }

  static judge(live: LiveConversation, request: RequestSpan, options: CallOptions): LiveCall {
    const { tool, id, sameTurn, unstoppable } = options;
    const startedAt = performance.now();
    const args = readContent(options.arguments);
    live.settleOwed(request);
    for (let scope = currentScope(); scope; scope = scope.outer) if (scope.call?.live === live) scope.call.showSource();
    const { full } = live;
    if (full) live.overflow(request);
    const announced = !full && live.claimAnnounced(tool);
    const spec = { tool, arguments: args, sameTurn: sameTurn ?? announced };
    if (!spec.sameTurn) live.showHiddenSources();
    let judged = full ? undefined : attempt(() => live.engine.call(spec));
    if (judged && unstoppable) judged = { ...judged, decision: { ...judged.decision, enforced: false } };
    if (!live.recorder.rebuilding) live.settings.metrics.took(performance.now() - startedAt);
    live.called(args, judged?.event.identifiers);
    const call = new LiveCall(live, request, { tool, id, judged });
    call.#arguments = { given: options.arguments, judged: args };
    // The caller can still change a file's bytes, so their fingerprint can't wait until it is needed.
    if (args.files.length > 0) call.state();
    if (judged?.impliedTurn) live.recorder.modelTurn(request, judged.impliedTurn, { implied: true });
    if (judged) call.#openSpan();
    else live.recorder.failedCall(request, call.decision, id);
    return call;
  }

  get decision(): Decision {
    return this.#state.judged?.decision ?? failedDecision(this.live, this.#state.tool);
  }

  get approval(): Approval | undefined {
    return this.#state.approval;
  }

  get finished(): boolean {
    return this.phase === "finished";
  }

  get mark(): ResultMark | undefined {
    const isSource = this.tainted || this.enclosesSource;
    // With no model and no source inside the tool, what it stored came from this call's arguments, which a history has.
    if (this.#enclosesWrite && (isSource || this.hearsay)) return "stored";
    if (isSource) return "source";
    return this.#failed ? "error" : this.hearsay ? "hearsay" : undefined;
  }

  /** Whether it is an `ask` that nobody has been asked about yet. */
  get needsApproval(): boolean {
    return this.decision.verdict === "ask" && this.decision.enforced && this.approval === undefined;
  }

  get mayRun(): boolean {
    const { verdict, enforced } = this.decision;
    return !isStopped(this.decision) || !enforced || (verdict === "ask" && this.approval === "approved");
  }

  /** Notes that an agent inside its tool read a source. */
  taint(reader?: LiveConversation): void {
    this.tainted = true;
    this.#readers = (this.#readers ?? new Set()).add(reader);
    if (!this.finished) this.live.callsHidingSource.add(this);
  }

  /** Whether `agent` is the only one inside its tool that read a source. */
  isTaintedOnlyBy(agent: LiveConversation): boolean {
    return this.#readers?.size === 1 && this.#readers.has(agent);
  }

  /** Records that source now, since the tool may pass it to another agent or tool before it returns its result. */
  showSource(): void {
    if (!this.live.callsHidingSource.delete(this) || this.finished) return;
    const content = readContent(null);
    this.live.input(this.#request, { role: "agent", name: this.#state.tool, trust: "untrusted", content });
  }

  /** Moves the call to this request, and judges it again if these aren't the arguments that were judged. */
  meet(request: RequestSpan, given: unknown): void {
    const state = this.#state;
    const args = readContent(given);
    const print = fingerprint(args);
    const changed = print !== this.state().fingerprint;
    this.#request = request;
    this.#arguments = { given, judged: args };
    if (!changed && !state.otherPolicy) return;
    const { judged } = state;
    state.judged = judged && attempt(() => this.live.engine.reconsider(judged, args));
    state.otherPolicy = undefined;
    if (!changed) return;
    state.fingerprint = print;
    if (this.#span) this.live.recorder.replaceArguments(this.#span, args);
    if (state.paused) state.paused.announced = false;
    // An approver who is still deciding was shown the old arguments too.
    const approval = state.approval ?? (this.#asking && "pending");
    if (approval === "pending" || approval === "approved") state.approval = "arguments_changed";
    this.live.changed(args);
  }

  /** Asks the gate's own approver, once. */
  askApprover(): Promise<void> {
    const { given, judged = readContent(given) } = this.#arguments ?? {};
    const question = {
      conversationId: this.live.id,
      arguments: given,
      judged,
      decision: structuredClone(this.decision),
    };
    this.#asking ??= seekApproval(this.live.settings, question).then((approval) => {
      this.#state.approval ??= approval;
    });
    return this.#asking;
  }

  /** Hands the question to a framework's approval flow, which may answer in another process. */
  defer(): void {
    if (!this.needsApproval) return;
    this.#state.approval = "pending";
    this.live.changed();
    this.#announce();
    this.#openSpan();
    this.suspend(this.#request);
  }

  /** Notes that the question was put in an earlier request, of which only the history is left. */
  assumeAsked(): void {
    if (this.needsApproval) this.#state.approval = "pending";
  }

  /** An answer counts only for a question that was asked. */
  answer(approved: boolean): void {
    if (this.approval === "pending") this.#state.approval = approved ? "approved" : "denied";
    // The gate's own approver can still be asked, so nothing is lost where there is one.
    else if (approved && !this.live.settings.approver) this.answerWithoutRecord();
  }

  /** Refuses an approval of a question that the gate doesn't remember, and says so. */
  answerWithoutRecord(): void {
    if (!this.needsApproval && this.approval !== "pending") return;
    this.#state.approval = "no_record";
    warnOfUnrecordedApproval(this.live.settings);
  }

  /** Tells the host's listener, and returns the error for a call that must not run. */
  start(): BlockedError | undefined {
    // A second attempt to run one call gets nothing from its approval.
    if (this.phase !== "waiting") return new BlockedError(this.#report(false));
    this.phase = "running";
    this.#openSpan();
    const blocked = this.mayRun ? undefined : new BlockedError(this.#report(false));
    const { judged, paused } = this.#state;
    if (!blocked && judged?.exposed && judged.event.writes.length > 0)
      for (let scope = currentScope(); scope; scope = scope.outer) if (scope.call) scope.call.#enclosesWrite = true;
    if (!paused?.announced) this.#announce();
    return blocked;
  }

  /** Makes a running call wait again, as when its framework interrupts it. */
  pause(): void {
    this.phase = "waiting";
    this.live.engine.interrupted();
    this.#state.paused = { hearsay: this.hearsay, tainted: this.tainted, announced: true };
    this.live.changed();
  }

  /** Runs the tool with the call's span active. */
  run<Result>(work: () => Result): Result {
    return runInSpan(this.#span?.span, work);
  }

  /** Records the tool's output or error. It never throws, and only the first time counts. */
  finish(outcome: Outcome, value: unknown): void {
    if (this.finished) return;
    const { live } = this;
    const { judged, id, tool } = this.#state;
    if (this.phase === "waiting" && !live.recorder.rebuilding) this.#announce(outcome !== "stopped");
    this.phase = "finished";
    live.callsHidingSource.delete(this);
    this.#failed = outcome === "error";
    this.#openSpan();
    const content = readContent(outcome === "stopped" ? null : value);
    const spec = { outcome, content, hearsay: this.hearsay, tainted: this.tainted };
    const result = judged && attempt(() => live.engine.finish(judged.event.seq, spec));
    live.called(content, result?.identifiers);
    if (id !== undefined && (judged || !live.full)) live.ledger.finished({ id, tool }, this, outcome, content);
    this.#closeSpan(result && { spec, event: result, error: value });
    if (!result && live.full) live.overflow(this.#request, content);
    else if (!result) live.lose(this.#request, "the gate failed on a tool call");
    else if (result.trust === "untrusted" || outcome === "error") live.exposedBy(content);
  }

  /** Ends the span of a call that still waits when its request ends. It gets a new one if it goes on. */
  suspend(request: RequestSpan): void {
    if (this.phase === "waiting" && this.#request === request) this.#closeSpan(undefined);
  }

  state(): CallState {
    this.#state.fingerprint ??= this.#arguments && fingerprint(this.#arguments.judged);
    return this.#state;
  }

  #report(runs: boolean): GateDecision {
    return { ...this.decision, conversationId: this.live.id, callId: this.#state.id, approval: this.approval, runs };
  }

  #announce(runs = this.mayRun): void {
    const { onDecision, metrics } = this.live.settings;
    if (!this.#state.counted) metrics.decided(this.decision);
    this.#state.counted = true;
    if (onDecision) shielded("onDecision", () => onDecision(this.#report(runs)));
  }

  #openSpan(): void {
    const { judged, id } = this.#state;
    this.#span ??= judged && this.live.recorder.startCall(this.#request, judged, this.#arguments?.judged, id);
  }

  #closeSpan(result: RecordedResult | undefined): void {
    const { judged, approval } = this.#state;
    if (this.#span && judged) this.live.recorder.endCall(this.#span, judged, approval, result);
    this.#span = undefined;
  }
}
