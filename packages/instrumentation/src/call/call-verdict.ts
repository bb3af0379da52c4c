import type { SpanContext } from "@opentelemetry/api";
import { type Content, type Decision, type Explanation, isStopped, readContent } from "../../../core/src/index.js";
import type { Approval, GateDecision } from "../settings/options.js";
import type { Settings } from "../settings/settings.js";
import type { ConversationState } from "../state/conversation-state.js";
import type { OpenCall, StoredCall } from "../state/open-call.js";
import { underOtherPolicy } from "../state/waiting-call.js";
import { fingerprint, seekApproval, warnOfUnrecordedApproval } from "./approval.js";
import { messageForModel } from "./blocked-error.js";
import { attempt, failedDecision } from "./gate-failure.js";

/**
 * Whether one call may run: its decision, and what changes that while it waits, which is other arguments, another
 * policy or a person's answer. `GatedCall` adds the running of it.
 */
export abstract class CallVerdict {
  protected readonly state: ConversationState;
  protected readonly record: StoredCall;
  /** The object that the tool will get, and the copy that was judged. A call from a snapshot has neither yet. */
  protected arguments: { readonly given: unknown; readonly judged: Content } | undefined;
  /** The conversation's settings when this call last looked. They change with the policy. */
  #settings: Settings;
  #asking: Promise<void> | undefined;

  constructor(state: ConversationState, record: StoredCall) {
    this.state = state;
    this.record = record;
    this.#settings = state.settings;
  }

  abstract get phase(): OpenCall["phase"];

  /** Brings a sub-agent under its parent's policy, which may have changed while this call waited or ran. */
  protected abstract followParent(): void;

  get decision(): Decision {
    return this.record.judged?.decision ?? failedDecision(this.state, this.record.tool);
  }

  get mayRun(): boolean {
    const { verdict, enforced } = this.decision;
    return !isStopped(this.decision) || !enforced || (verdict === "ask" && this.record.approval === "approved");
  }

  report(runs: boolean): GateDecision {
    const { id: callId, approval } = this.record;
    return { ...this.decision, conversationId: this.state.id, callId, approval, runs };
  }

  /** What the model gets as its result if it is stopped. */
  get messageForModel(): string {
    return messageForModel(this.report(false));
  }

  /** Its number among the conversation's calls, from 0, and its span if that was recorded. */
  get position(): { readonly index: number; readonly span: SpanContext | undefined } {
    const { events } = this.state.engine.log.graph;
    const seq = this.record.judged?.event.seq ?? events.length;
    const index = events.slice(0, seq).filter(({ kind }) => kind === "call").length;
    return { index, span: this.state.recorder.links.spanOf(seq) };
  }

  stored(): StoredCall {
    this.#noticePolicy();
    this.record.fingerprint ??= this.arguments && fingerprint(this.arguments.judged);
    return this.record;
  }

  /** Whether these are the arguments that were judged. */
  hasArguments(given: unknown): boolean {
    return fingerprint(readContent(given)) === this.stored().fingerprint;
  }

  /** Whether the verdict took into account the input that `inputOnce` recorded under this key. */
  tookIntoAccount(key: string): boolean {
    return this.state.wasRecordedBefore(key, this.record.judged?.event.turn ?? 0);
  }

  /** For the person who is asked. It quotes untrusted content, so it must not reach the model, a span or a log. */
  explain(): Explanation {
    const { judged } = this.record;
    const args = this.arguments?.judged;
    const { reason } = this.decision;
    return (
      (judged && args && attempt(() => this.state.engine.explain(judged, args))) ?? { reason, values: [], text: reason }
    );
  }

  // Judging it again

  /** Judges it again if these aren't the arguments that were judged, and then returns them as read. */
  protected takeArguments(given: unknown): Content | undefined {
    const record = this.stored();
    const args = readContent(given);
    const print = fingerprint(args);
    const changed = print !== record.fingerprint;
    this.arguments = { given, judged: args };
    if (changed || record.otherPolicy) this.#reconsider(args);
    if (!changed) return undefined;
    record.fingerprint = print;
    if (record.paused) record.paused.announced = false;
    // An approver who is still deciding was shown the old arguments too.
    const approval = record.approval ?? (this.#asking && "pending");
    if (approval === "pending" || approval === "approved") record.approval = "arguments_changed";
    this.state.changed(args);
    return args;
  }

  /** Whether the conversation has come under another policy since the call was last judged. */
  protected get isUnderOtherPolicy(): boolean {
    this.followParent();
    this.#noticePolicy();
    return this.record.otherPolicy === true;
  }

  /** Judges it again if the policy has changed while it waited. */
  protected followPolicy(): void {
    if (this.isUnderOtherPolicy && this.arguments) this.#reconsider(this.arguments.judged);
  }

  #noticePolicy(): void {
    const { settings, engine } = this.state;
    if (this.#settings === settings || this.phase === "finished") return;
    this.#settings = settings;
    Object.assign(this.record, underOtherPolicy(engine.state(), this.record));
  }

  #reconsider(args: Content): void {
    const { judged, otherPolicy } = this.record;
    // An earlier stop stands, unless the old policy only observed it. Such a stop lets the call run, so it would hide a
    // stop that the new policy enforces.
    const lapsed = otherPolicy && judged?.decision.enforced === false;
    const before = lapsed ? { ...judged, decision: { ...judged.decision, verdict: "allow" as const } } : judged;
    this.record.judged = before && attempt(() => this.state.engine.reconsider(before, args));
    this.record.otherPolicy = undefined;
  }

  // Approval

  /** Whether it is an `ask` that nobody has been asked about yet. */
  get needsApproval(): boolean {
    return this.decision.verdict === "ask" && this.decision.enforced && this.record.approval === undefined;
  }

  /** Whether an earlier `defer` still waits for its answer. */
  get pending(): boolean {
    return this.record.approval === "pending";
  }

  /** Notes that the question has been put, as in an earlier request of which only the history is left. */
  assumeAsked(): void {
    if (this.needsApproval) this.record.approval = "pending";
  }

  /** Notes that there is no way to put the question, so an `ask` is stopped. */
  noteNobodyToAsk(): void {
    if (this.needsApproval) this.record.approval = "no_approver";
  }

  /**
   * Passes on a person's answer to this very question, never an approval that the app gives by rule. If the gate has
   * no record of having asked, an approval doesn't count, and the host is told why.
   */
  answer(approved: boolean): void {
    if (this.pending) this.record.approval = approved ? "approved" : "denied";
    // The gate's own approver can still be asked, so nothing is lost where there is one.
    else if (approved && !this.state.settings.approver) this.answerWithoutRecord();
  }

  /** Refuses an approval of a question that the gate doesn't remember, and says so. */
  answerWithoutRecord(): void {
    if (!this.needsApproval && !this.pending) return;
    this.record.approval = "no_record";
    warnOfUnrecordedApproval(this.state.settings);
  }

  /** Asks the gate's own approver, once, unless an approval of another call covers this one. */
  protected askApprover(): Promise<void> | undefined {
    this.useEarlierApprovals();
    if (this.#asking || !this.needsApproval) return this.#asking;
    const { tool, origins } = this.decision;
    // Taken now, because the copy that was judged shares a file's bytes with the caller.
    this.stored();
    this.#asking = seekApproval(this.state, {
      tool,
      mayBeCovered: origins?.needed.includes("approved") === true,
      isSettled: () => this.#isSettled(),
      request: () => ({
        conversationId: this.state.id,
        tool,
        // Copies, so that what the approver sees is what was judged.
        arguments: structuredClone(this.arguments?.judged.value ?? null),
        decision: structuredClone(this.decision),
        explanation: this.explain(),
      }),
      conclude: (approval) => this.#conclude(approval),
    });
    return this.#asking;
  }

  /**
   * Allows an `ask` that nobody has been asked about, if approvals since it was judged cover it. Says whether it did.
   */
  protected useEarlierApprovals(): boolean {
    if (!this.needsApproval || !this.decision.origins?.needed.includes("approved")) return false;
    this.followPolicy();
    const { judged } = this.record;
    const args = this.arguments?.judged;
    const again = judged && args && attempt(() => this.state.engine.afterApprovals(judged, args));
    // The caller may have changed the arguments while it waited.
    if (!again || again === judged || !this.hasArguments(this.arguments?.given)) return false;
    this.record.judged = again;
    this.state.changed();
    return true;
  }

  /** If a person's approval is what lets the call run, gives its guarded values the origin `approved`. */
  protected noteApproval(): void {
    const { judged, approval } = this.record;
    const args = this.arguments?.judged;
    if (approval !== "approved" || !judged?.decision.enforced || judged.decision.verdict !== "ask" || !args) return;
    attempt(() => this.state.engine.approve(judged, args));
    this.state.changed();
  }

  /** Whether this call needs no question of its own, now that a person has answered about another. */
  #isSettled(): boolean {
    if (this.useEarlierApprovals()) this.#asking = undefined;
    return !this.needsApproval || this.phase !== "waiting";
  }

  #conclude(approval: Approval): void {
    const changed = approval === "approved" && !attempt(() => this.hasArguments(this.arguments?.given));
    this.record.approval ??= changed ? "arguments_changed" : approval;
    if (this.phase !== "waiting") return;
    // The approval counts from now, and not from the call's start: a framework may screen all the calls of a turn
    // before it runs any, and this approval may cover the later ones.
    this.followPolicy();
    this.noteApproval();
  }
}
