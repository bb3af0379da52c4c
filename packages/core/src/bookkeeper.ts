import { decide } from "./decision/decide.js";
import type { Decision } from "./decision/decision.js";
import type { Evidence, Unseen } from "./decision/evidence.js";
import { EventLog, type EventLogState } from "./graph/event-log.js";
import {
  type CallEvent,
  type InputEvent,
  isMessageRole,
  type ModelEvent,
  type Outcome,
  type ResultEvent,
  type Trust,
} from "./graph/events.js";
import { PlanProgress, type ProgressState } from "./plan/progress.js";
import { Policy } from "./policy/policy.js";
import { SmallMap } from "./small-map.js";

/** A call that waits for its result. `reads` are the state keys that the result will read. */
export type AwaitedCall = Pick<ResultEvent, "tool" | "reads">;

export interface BookkeeperState {
  readonly transcript: EventLogState;
  readonly progress: ProgressState;
  readonly steps: readonly (readonly [callSeq: number, step: string])[];
  readonly openCalls: readonly (readonly [seq: number, AwaitedCall])[];
}

interface BookkeeperOptions {
  readonly state?: BookkeeperState | undefined;
  /** A sub-agent takes steps of its parent's plan. */
  readonly parent?: Bookkeeper | undefined;
  /** Called as each result takes its place in the log. */
  readonly onResult?: (result: ResultEvent) => void;
}

interface Facts {
  readonly identifiers: readonly string[];
  /** The trust that a live gate wrote down. It counts only where nothing else decides. */
  readonly recordedTrust?: Trust | undefined;
}

type InputFacts = Facts & Pick<InputEvent, "role" | "name"> & { readonly trust?: Trust | undefined };
type CallFacts = Pick<CallEvent, "tool" | "sensitive" | "identifiers" | "writes">;
type ResultFacts = Facts & {
  readonly outcome: Outcome;
  readonly tainted?: boolean | undefined;
  /** The trust that a case of the tool's entry gives this result. */
  readonly output?: Trust | undefined;
};

/** Made on first use, since checking a policy loads the schemas, which a hook does without. */
let withoutRules: Policy | undefined;

function noRules(): Policy {
  withoutRules ??= new Policy({ version: 1, tools: { "*": {} } });
  return withoutRules;
}

/**
 * Keeps track of one conversation: its events and their trust, its open calls and its plan's steps. It reads no content.
 * It is given identifiers and findings, either by the `Engine`, which works them out, or by `replayRecorded`, which
 * takes them from a live gate's spans.
 */
export class Bookkeeper {
  readonly log: EventLog;
  readonly progress: PlanProgress;
  readonly unseen: Unseen = { origins: false, echoes: false, edges: false, events: false };
  readonly #policy: Policy | undefined;
  readonly #isSubAgent: boolean;
  /** The plan step that each call has taken, until the call's result has its place in the log. */
  readonly #steps: Map<number, string>;
  readonly #openCalls: SmallMap<AwaitedCall>;

  /** With no policy, trust is as it was recorded, and only the plan can stop a call. */
  constructor(policy: Policy | undefined, { state, parent, onResult }: BookkeeperOptions = {}) {
    this.#policy = policy;
    this.#isSubAgent = parent !== undefined;
    this.progress = parent?.progress ?? new PlanProgress(state?.progress);
    this.#steps = new Map(state?.steps);
    this.#openCalls = new SmallMap(state?.openCalls);
    this.log = new EventLog((result) => {
      this.settleStep(result.call, result.outcome);
      onResult?.(result);
    }, state?.transcript);
  }

  input({ role, name, trust, recordedTrust, identifiers }: InputFacts): InputEvent {
    const byPolicy = isMessageRole(role) ? this.#policy?.inputs[role] : undefined;
    if (role === "lost") this.progress.lose();
    return this.log.input({ role, name, trust: trust ?? byPolicy ?? recordedTrust ?? "untrusted", identifiers });
  }

  /** Adds a call to the log. If no model turn is open for it, the call implies one. */
  call(facts: CallFacts, sameTurn: boolean | undefined): { event: CallEvent; impliedTurn: ModelEvent | undefined } {
    const impliedTurn = this.log.needsTurn(sameTurn) ? this.log.modelTurn() : undefined;
    return { event: this.log.call(facts), impliedTurn };
  }

  /** Judges a call that is in the log. Unless it is blocked it takes its plan step, so an `ask` holds its place. */
  judge(evidence: Omit<Evidence, "graph" | "unseen">, reads: readonly string[]): Decision {
    const { call, exposed, findings, request, checks, failure, match, planMissing } = evidence;
    const { unseen, log } = this;
    const whole = { call, graph: log.graph, exposed, findings, request, checks, unseen, failure, match, planMissing };
    const decision = decide(this.#policy ?? noRules(), whole);
    if (match?.step && decision.verdict !== "block") {
      this.progress.admit(match.step);
      this.#steps.set(call.seq, match.step.name);
    }
    this.#openCalls.set(call.seq, { tool: call.tool, reads });
    return decision;
  }

  /** The plan step that the call at `seq` holds. */
  stepOf(seq: number): string | undefined {
    return this.#steps.get(seq);
  }

  /** Tells the plan how the call at `seq` ended. A stopped call gives its step back. */
  settleStep(seq: number, outcome: Outcome): void {
    const step = this.#steps.get(seq);
    if (step === undefined) return;
    // A sub-agent's `seq` would mean another event to the parent, whose plan this is.
    this.progress.settle(step, outcome, this.#isSubAgent ? undefined : seq);
    this.#steps.delete(seq);
  }

  /** @throws RangeError unless a call at `seq` waits for its result. */
  openCall(seq: number): AwaitedCall {
    const call = this.#openCalls.get(seq);
    if (!call) throw new RangeError(`Event ${seq} is not a call that waits for its result.`);
    return call;
  }

  /** Records the result of the call at `seq`, and returns its trust. A stopped call's result is our own refusal. */
  finish(seq: number, { outcome, tainted, output, recordedTrust, identifiers }: ResultFacts): Trust {
    const { tool, reads } = this.openCall(seq);
    const ran = outcome !== "stopped";
    const byTool = output ?? this.#policy?.tool(tool).output ?? recordedTrust ?? "untrusted";
    const trust = !ran ? "trusted" : tainted ? "untrusted" : byTool;
    this.#openCalls.delete(seq);
    this.log.finish({ tool, call: seq, outcome, trust, identifiers, reads: ran ? reads : [] });
    return trust;
  }

  state(): BookkeeperState {
    const { log, progress } = this;
    return {
      transcript: log.state(),
      progress: progress.state(),
      steps: [...this.#steps],
      openCalls: [...this.#openCalls],
    };
  }
}
