import {
  type Content,
  type Decision,
  isStopped,
  type JudgedCall,
  type Outcome,
  readContent,
} from "../../core/src/index.js";
import { seekApproval } from "./approval.js";
import { BlockedError } from "./blocked-error.js";
import type { LiveConversation } from "./live-conversation.js";
import type { Approval, GateDecision } from "./options.js";
import { report, shielded } from "./shielded.js";
import type { CallSpan, RecordedResult } from "./spans/recorder.js";
import { type RequestSpan, runInSpan } from "./spans/request-span.js";

export interface CallOptions {
  readonly tool: string;
  readonly arguments: unknown;
  readonly id?: string | undefined;
  /** The model made it together with the earlier calls of its turn. */
  readonly sameTurn?: boolean | undefined;
}

/** One tool call from its decision to its result. Making it judges it, before any span starts. */
export class LiveCall {
  readonly decision: Decision;
  /** A sub-agent ran inside it, so a model wrote its result. */
  hearsay = false;
  /** That sub-agent read untrusted content. */
  tainted = false;
  readonly #live: LiveConversation;
  readonly #request: RequestSpan;
  readonly #options: CallOptions;
  readonly #arguments: Content;
  /** Undefined if the engine failed on the call. */
  readonly #judged: JudgedCall | undefined;
  readonly #span: CallSpan | undefined;
  #approval: Approval | undefined;
  #finished = false;

  constructor(live: LiveConversation, request: RequestSpan, options: CallOptions) {
    const { tool, id } = options;
    this.#live = live;
    this.#request = request;
    this.#options = options;
    this.#arguments = readContent(options.arguments);
    this.#judged = this.#judge();
    this.decision = this.#judged?.decision ?? failedDecision(live, tool);
    live.changed(this.#arguments);
    if (!this.#judged) {
      live.recorder.failedCall(request, this.decision, id);
      return;
    }
    if (this.#judged.impliedTurn) live.recorder.modelTurn(request, this.#judged.impliedTurn, { implied: true });
    this.#span = live.recorder.startCall(request, this.#judged, this.#arguments, id);
  }

  get finished(): boolean {
    return this.#finished;
  }

  get needsApproval(): boolean {
    return this.decision.verdict === "ask" && this.decision.enforced;
  }

  ask(): Promise<Approval> {
    const { id: conversationId, settings } = this.#live;
    const question = { conversationId, arguments: this.#options.arguments, judged: this.#arguments };
    return seekApproval(settings, { ...question, decision: structuredClone(this.decision) });
  }

  /** Tells the host's listener, and returns the error for a call that must not run. */
  settle(approval?: Approval): BlockedError | undefined {
    const runs =
      !isStopped(this.decision) || !this.decision.enforced || (this.needsApproval && approval === "approved");
    const conversationId = this.#live.id;
    const decision: GateDecision = { ...this.decision, conversationId, callId: this.#options.id, approval, runs };
    this.#approval = approval;
    const blocked = runs ? undefined : new BlockedError(decision);
    const { onDecision } = this.#live.settings;
    if (onDecision) shielded("onDecision", () => onDecision(decision));
    return blocked;
  }

  /** Runs the tool with the call's span active. */
  run<Result>(work: () => Result): Result {
    return runInSpan(this.#span?.span, work);
  }

  /** Records the tool's output or error. It never throws, and only the first time counts. */
  finish(outcome: Outcome, value: unknown): void {
    if (this.#finished) return;
    this.#finished = true;
    const live = this.#live;
    const content = readContent(outcome === "stopped" ? null : value);
    const result = this.#record({ outcome, content, hearsay: this.hearsay, tainted: this.tainted });
    live.changed(content);
    if (this.#span) live.recorder.endCall(this.#span, this.#approval, result && { ...result, error: value });
    if (!result) live.lose(this.#request, "the gate failed on a tool call");
    else if (result.trust === "untrusted" || outcome === "error") live.parent?.inherit(content);
  }

  #judge(): JudgedCall | undefined {
    const { tool, sameTurn } = this.#options;
    try {
      const announced = this.#live.claimAnnounced(tool);
      return this.#live.engine.call({ tool, arguments: this.#arguments, sameTurn: sameTurn ?? announced });
    } catch (error) {
      report("judging a call failed", error);
      return undefined;
    }
  }

  #record(spec: Omit<RecordedResult, "trust" | "identifiers">): RecordedResult | undefined {
    try {
      return this.#judged && { ...spec, ...this.#live.engine.finish(this.#judged.event.seq, spec) };
    } catch (error) {
      report("reading a result failed", error);
      return undefined;
    }
  }
}

function failedDecision({ settings }: LiveConversation, tool: string): Decision {
  const { sensitive, mode } = settings.policy.tool(tool);
  const common = { tool, sensitive, enforced: mode === "enforce", path: [] };
  if (!sensitive) return { ...common, verdict: "allow", reason: "the tool is not sensitive" };
  return { ...common, verdict: "block", rule: "error", reason: "the gate failed while judging it" };
}
