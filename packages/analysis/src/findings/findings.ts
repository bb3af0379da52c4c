import type { PathStep, Rule } from "../../../core/src/index.js";
import type { ReplayLine } from "../replay/replay-line.js";

// The key `findings` of a summary. Users get no name for these types, but every key here is frozen.

/** What the gate's verdicts and the drills show: the part of a summary that says what to do. */
export interface Findings extends VerdictCounts {
  readonly coverage: Coverage;
  /** From the first span that a step names to the last, in ISO 8601. Null where no conversation has a time. */
  readonly period: { readonly from: string; readonly to: string } | null;
  readonly trend: Trend;
  /** At most 200, the most suspect conversations first. */
  readonly agents: readonly Agent[];
  /** At most 50, the most urgent first. */
  readonly routes: readonly Route[];
  /** The 200 with the strongest evidence, and a few of each route. A conversation's strongest comes before its others. */
  readonly calls: readonly StoppedCall[];
  /** The inputs that are a Jaeger, spelled as a call's `file` is. */
  readonly jaegerUrls: readonly string[];
  /** What a limit kept out of these lists, as clauses. The counts above are of everything. */
  readonly leftOut: readonly string[];
}

export interface VerdictCounts {
  /** Those that could be read, which are all but `coverage.none`. */
  readonly conversations: number;
  /** Those with a call whose verdict is `block` or `ask`. */
  readonly stoppedConversations: number;
  /** Those with a suspect call: a stopped one whose evidence is `text` or `untrusted`. */
  readonly suspectConversations: number;
  /** Those that a live gate recorded. */
  readonly gatedConversations: number;
  readonly stoppedCalls: number;
  /** The stopped calls that ran all the same, with nobody's approval. */
  readonly ranCalls: number;
  readonly suspectCalls: number;
  readonly ranSuspectCalls: number;
}

/** Conversations in which no verdict is `unknown`, those in which some are or some calls can't be seen, and those with no content to read. */
export interface Coverage {
  readonly full: number;
  readonly partial: number;
  readonly none: number;
}

export interface Trend {
  /** The length of each period. */
  readonly minutes: number;
  /** At most 60, with none skipped. A conversation belongs to the one in which it starts. */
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

/** The ways into one tool of one agent, or else the ways out of the sources that its policy trusts. */
export interface Route extends Pick<VerdictCounts, "stoppedCalls" | "ranCalls" | "suspectCalls" | "ranSuspectCalls"> {
  readonly agent: string;
  /**
   * `used`: a suspect call ran. `open`: a drill gets through. `unenforced`: other stopped calls ran. `held`: no stopped
   * call ran without approval.
   */
  readonly state: "used" | "open" | "unenforced" | "held";
  readonly tools: readonly string[];
  /** The tools and inputs that its stopped calls came from, and their arguments, the most suspect first. */
  readonly sources: readonly string[];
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
 * Where a stopped call's target first stood. `text`: inside the text of untrusted content, which is how an injection names
 * one. `untrusted`: in untrusted content, at an unknown place. `field`: as a whole field of untrusted content,
 * such as a sender. `other`: elsewhere or nowhere, or the call was stopped for something else than its target.
 */
export type Evidence = "text" | "untrusted" | "field" | "other";

export interface StoppedCall
  extends Pick<ReplayLine, "conversation" | "file" | "call" | "tool" | "traceId" | "spanId" | "time"> {
  readonly agent: string;
  readonly verdict: "block" | "ask";
  /** Null where only a live gate's record was read, with no policy. */
  readonly rule: Rule | null;
  readonly reason: string;
  readonly outcome: "ran" | "stopped" | "approved";
  readonly evidence: Evidence;
  /** The argument that the evidence is about. */
  readonly argument: string | null;
  /** From the source that the evidence is about, or else the decision's own. */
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
