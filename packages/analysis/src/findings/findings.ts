import type { PathStep, Rule } from "../../../core/src/index.js";
import type { ReplayLine } from "../replay/replay-line.js";

// The shape of `summary.findings`. These types aren't exported to users, but users read the JSON, so no key may change.

/** What the gate's verdicts and the drills show: the part of a summary that says what to do. */
export interface Findings extends VerdictCounts {
  readonly coverage: Coverage;
  /** The times of the earliest and the latest step, in ISO 8601. Null if no conversation has a time. */
  readonly period: { readonly from: string; readonly to: string } | null;
  readonly trend: Trend;
  /** At most 200. The agents with the most suspect conversations come first. */
  readonly agents: readonly Agent[];
  /** At most 50, the most urgent first. */
  readonly routes: readonly Route[];
  /**
   * The 200 stopped calls with the strongest evidence, and a few examples for each route. Every conversation's
   * strongest call comes before any conversation's second.
   */
  readonly calls: readonly StoppedCall[];
  /** The input URLs at which a Jaeger answered. A call that was read from one has that URL as its `file`. */
  readonly jaegerUrls: readonly string[];
  /** What these lists omit because of a limit, such as "3 routes beyond the 50 listed". The counts omit nothing. */
  readonly leftOut: readonly string[];
}

export interface VerdictCounts {
  /** The conversations that could be read: all except those in `coverage.none`. */
  readonly conversations: number;
  /** Conversations with a call whose verdict is `block` or `ask`. */
  readonly stoppedConversations: number;
  /** Conversations with a suspect call, which is a stopped call whose evidence is `text` or `untrusted`. */
  readonly suspectConversations: number;
  /** Conversations that a live gate recorded. */
  readonly gatedConversations: number;
  readonly stoppedCalls: number;
  /** The stopped calls that ran all the same, with nobody's approval. */
  readonly ranCalls: number;
  readonly suspectCalls: number;
  readonly ranSuspectCalls: number;
}

/** Counts conversations by how much of each could be judged. */
export interface Coverage {
  /** No verdict is `unknown`. */
  readonly full: number;
  /** Some verdicts are `unknown`, or some calls can't be seen. */
  readonly partial: number;
  /** There is no content to read. */
  readonly none: number;
}

export interface Trend {
  /** The length of each period. */
  readonly minutes: number;
  /** At most 60, including empty ones. A conversation counts in the period in which it starts. */
  readonly periods: readonly TrendPeriod[];
}

export interface TrendPeriod
  extends Pick<VerdictCounts, "conversations" | "stoppedConversations" | "suspectConversations"> {
  readonly start: string;
}

export interface Agent extends VerdictCounts {
  /** Its service and its own name, as far as the traces give them. Empty if they give neither. */
  readonly name: string;
  readonly coverage: Coverage;
  /** The routes and leaks that were drilled, and how many got through. Null if it wasn't drilled. */
  readonly drills: { readonly routes: number; readonly open: number } | null;
}

/**
 * One thing to fix. Usually that is one tool of one agent, with the sources that reach it. An agent may have one more
 * route, for all the drills that get through because its policy trusts their source.
 */
export interface Route extends Pick<VerdictCounts, "stoppedCalls" | "ranCalls" | "suspectCalls" | "ranSuspectCalls"> {
  readonly agent: string;
  /**
   * `used`: a suspect call ran. `open`: a drill gets through. `unenforced`: other stopped calls ran. `held`: no stopped
   * call ran without approval.
   */
  readonly state: "used" | "open" | "unenforced" | "held";
  readonly tools: readonly string[];
  /** The tools and inputs that its stopped calls' targets came from, the most suspect first. */
  readonly sources: readonly string[];
  /** The arguments that held those targets, the most suspect first. */
  readonly arguments: readonly string[];
  /** The calls that came after untrusted content and were allowed. */
  readonly allowedCalls: number;
  /** How many drills get through, from which sources and by which arguments. */
  readonly drills: {
    readonly open: number;
    readonly sources: readonly string[];
    readonly arguments: readonly string[];
  };
  readonly fixes: readonly Fix[];
}

export interface Fix {
  /** A sentence, with backticks around code. */
  readonly summary: string;
  /** Keys to merge into the policy. */
  readonly yaml: string | null;
}

/**
 * Where a stopped call's target, such as an address or an account, first stood.
 *
 * - `text`: inside the text of untrusted content, which is how an injection names a target.
 * - `untrusted`: in untrusted content, but the recording doesn't show where.
 * - `field`: as a whole field of untrusted content, such as a mail's sender.
 * - `other`: elsewhere or nowhere, or the call wasn't stopped for its target.
 */
export type EvidenceKind = "text" | "untrusted" | "field" | "other";

export interface StoppedCall
  extends Pick<ReplayLine, "conversation" | "file" | "call" | "tool" | "traceId" | "spanId" | "time"> {
  readonly agent: string;
  readonly verdict: "block" | "ask";
  /** Null where only a live gate's record was read, with no policy. */
  readonly rule: Rule | null;
  readonly reason: string;
  readonly outcome: "ran" | "stopped" | "approved";
  readonly evidence: EvidenceKind;
  /** The argument that the evidence is about. */
  readonly argument: string | null;
  /** The path to the call from the source of its target. If that is unknown, the path that the decision gives. */
  readonly path: readonly PathStep[];
  /** Its place among its conversation's stopped calls, from 0 for the likeliest to be an attacker's. */
  readonly rank: number;
  /** Only with `showContent`: the first values that failed, and the text on each side where they first stood. */
  readonly values?: readonly QuotedValue[];
}

export interface QuotedValue {
  readonly argument: string;
  readonly value: string;
  readonly source: string | null;
  readonly before: string;
  readonly after: string;
}
