import type { CallChecks } from "../checks/call-checks.js";
import type { GuardFinding, RequestFinding } from "../decision/findings.js";
import type { InputRole, Outcome, Trust } from "../graph/events.js";
import type { ToolPolicy } from "../policy/tool-policy.js";

// What a reader makes of a stored conversation, in the order it happened. Undefined `content` or `arguments` means
// that the recording didn't capture them; null means that there were none. `recorded` is what a live gate wrote down.

/** A span that shows a step. `time` is when it started, in milliseconds since 1970. */
export interface StepSpan {
  readonly traceId: string;
  readonly spanId: string;
  readonly time: number;
}

export interface InputStep {
  readonly kind: "input";
  readonly span?: StepSpan | undefined;
  readonly role: InputRole;
  readonly name?: string | undefined;
  /** Leave it out for a system or user message, where the policy decides. */
  readonly trust?: Trust | undefined;
  readonly content?: unknown;
  /** It is private data, with the paths of each record's readers. It gives no origin. */
  readonly private?: { readonly readers: readonly string[] } | undefined;
  /** @internal */
  readonly recorded?: { readonly trust: Trust; readonly identifiers: readonly string[] };
}

/**
 * The start of a model turn. The calls after it belong to that turn until a result or an input comes. A call after that
 * starts a new turn.
 */
export interface ModelStep {
  readonly kind: "model";
  /** @internal A sub-agent started here. */
  readonly handover?: boolean;
  readonly span?: StepSpan | undefined;
}

export interface CallStep {
  readonly kind: "call";
  readonly tool: string;
  readonly arguments?: unknown;
  /** The id that the model or the framework gave the call. */
  readonly id?: string | undefined;
  /** The tool's own span if there is one, else the model's. */
  readonly span?: StepSpan | undefined;
  /** Every tool span that records the call. */
  readonly toolSpans?: readonly StepSpan[] | undefined;
  /** The model span that first shows the call. */
  readonly requested?:
    | {
        readonly span: StepSpan;
        /** The call's place in that span's answer. Undefined if the call is only in the history that the span was sent. */
        readonly index: number | undefined;
        /** Given only if the model wrote other arguments than the tool got. */
        readonly written?: { readonly arguments: unknown } | undefined;
      }
    | undefined;
  /** The folder that a coding agent was started in, if the recording says. */
  readonly workspace?: string | undefined;
  /** It belongs to the open model turn, although results of that turn have come. */
  readonly sameTurn?: boolean;
  /** @internal */
  readonly recorded?: {
    readonly sensitive: boolean;
    readonly identifiers: readonly string[];
    readonly reads: readonly string[];
    readonly writes: readonly string[];
    readonly findings: readonly GuardFinding[];
    readonly request?: RequestFinding | undefined;
    readonly checks?: CallChecks | undefined;
    /** Whether a person approved it. */
    readonly approved?: boolean;
    readonly basis: Pick<ToolPolicy["basis"], "origins" | "edges">;
    readonly policyHash: string;
    readonly plan?: {
      readonly hash: string;
      readonly previousHash?: string | undefined;
      readonly step?: string | undefined;
    };
    /** Whether the live verdict was `block`. */
    readonly blocked?: boolean;
    /** Why the live gate failed on this call. */
    readonly failure?: string | undefined;
  };
}

export interface ResultStep {
  readonly kind: "result";
  /** Which of the conversation's call steps it answers, from 0. */
  readonly call: number;
  readonly outcome: Outcome;
  readonly content?: unknown;
  /** It gives no origin, because a model or a client wrote it. */
  readonly hearsay?: boolean;
  /** It is a source whatever the policy says of its tool. */
  readonly tainted?: boolean;
  /** @internal */
  readonly recorded?: { readonly trust: Trust; readonly identifiers: readonly string[] };
}

/** Text that a model wrote and that may hold a link. It is no event of the graph. */
export interface AnswerStep {
  readonly kind: "answer";
  readonly span?: StepSpan | undefined;
  readonly text?: string | undefined;
  /** @internal */
  readonly recorded?: {
    readonly findings: readonly GuardFinding[];
    readonly policyHash: string;
    /** Whether the live gate failed on it. */
    readonly failed: boolean;
  };
}

/** Events are known to be missing here. */
export interface MissingStep {
  readonly kind: "missing";
}

export type Step = InputStep | ModelStep | CallStep | ResultStep | AnswerStep | MissingStep;

export function involvesSubAgent(step: Step): boolean {
  if (step.kind === "model") return step.handover === true;
  return (step.kind === "input" && step.role === "agent") || (step.kind === "result" && step.hearsay === true);
}
