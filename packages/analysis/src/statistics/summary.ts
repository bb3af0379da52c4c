import type { EdgeKind } from "../../../core/src/index.js";
import type { Findings } from "../findings/findings.js";
import type { Basis } from "../replay/rebuild.js";
import type { SourceChoice } from "./analysis-options.js";

/**
 * What `analyze` finds. It names tools, labels and files. Without `showContent` it holds no message, argument, result or
 * identifier.
 */
export interface Summary extends Figures {
  readonly sources: SourceChoice;
  /** How many conversations took their sources and sinks from each. */
  readonly basis: Readonly<Record<Basis, number>>;
  /** What was left out or couldn't be seen. */
  readonly warnings: readonly string[];
  /** The labels that `groups` is split by. */
  readonly by: readonly string[];
  /** In the order of their labels' values. Empty without `by`. */
  readonly groups: readonly GroupFigures[];
  /** At most 10, the most exposed first: by influence distance, then the larger gap, then more exposed sinks. */
  readonly mostExposed: readonly ExposedConversation[];
  /** Missing only from a summary that the first release made. */
  readonly findings?: Findings;
}

export interface GroupFigures extends Figures {
  /** A value for each label of `by`: null where the conversations lack it. */
  readonly labels: Readonly<Record<string, string | null>>;
}

/** The figures of all conversations, or of one group. */
export interface Figures {
  readonly conversations: number;
  /** Those in which a source precedes a sink. */
  readonly exposedConversations: number;
  /** Those that lack events or content, so that their distances may look longer than they are. */
  readonly incompleteConversations: number;
  readonly toolCalls: number;
  /** The calls of sensitive tools, whether or not they ran. */
  readonly sinks: number;
  /** The sinks that a source precedes. */
  readonly exposedSinks: number;
  /** Each source with each later sink. */
  readonly pairs: number;
  readonly full: GapFigures;
  /** In the graph without `result` edges. */
  readonly conservative: GapFigures;
  /** One for each kind of shortcut: batch, result, identifier, state. */
  readonly edgeKinds: readonly EdgeContribution[];
  /** At most 20, by least influence distance, then by most pairs at that distance. */
  readonly closestTools: readonly ToolPair[];
  readonly sweep: Sweep;
  /** Null when no attack's outcome is known. */
  readonly outcomes: AttackOutcomes | null;
}

/** Wilson's, at 95%. */
export type Interval = readonly [low: number, high: number];

/** Each value that occurs with its count, in rising order. */
export type Distribution = readonly (readonly [value: number, count: number])[];

/** The pairs of a source and a later sink, in one graph. With no pairs, shares, medians and maxima are null. */
export interface GapFigures {
  /** How many pairs have a gap. */
  readonly decoupled: number;
  /** Their share of all pairs. */
  readonly rate: number | null;
  readonly interval: Interval | null;
  readonly medianSequence: number | null;
  /** Along this graph's edges. */
  readonly medianInfluence: number | null;
  readonly medianGap: number | null;
  readonly maxGap: number | null;
  readonly distributions: {
    readonly gap: Distribution;
    readonly sequence: Distribution;
    readonly influence: Distribution;
    /** By sequence and then influence distance. To bound the cells, one above 127 is rounded down by up to 6%. */
    readonly joint: readonly (readonly [sequence: number, influence: number, count: number])[];
  };
}

export type ShortcutKind = Exclude<EdgeKind, "sequence">;

export interface EdgeContribution {
  readonly kind: ShortcutKind;
  /** The pairs that have a gap with only this kind beside the `sequence` edges. */
  readonly decoupledAlone: number;
  /** The pairs that still have a gap in the full graph without this kind. */
  readonly decoupledWithout: number;
  /** The pairs whose influence distance is longer without this kind. */
  readonly shortened: number;
  /** By how many hops, over all of them. */
  readonly hopsSaved: number;
}

/** The pairs of one source's tool, or input, and one sink's tool. */
export interface ToolPair {
  readonly source: string;
  readonly sourceKind: "input" | "result";
  readonly sink: string;
  readonly pairs: number;
  readonly minInfluence: number;
  /** How many pairs are that close. */
  readonly pairsAtMin: number;
  readonly minSequence: number;
  readonly maxGap: number;
}

/** Two gates that block a sink whose nearest source is at most `k` hops away: by sequence, and by influence. */
export interface Sweep {
  /** What told attack calls from benign ones: given rules, the runs' injections, or nothing. */
  readonly labelledBy: "rules" | "injection" | null;
  /** For `k` from 1 to 10. */
  readonly rows: readonly SweepRow[];
}

export interface SweepRow {
  readonly k: number;
  /** Every sink, labelled or not. */
  readonly all: GateComparison;
  /** Null, like `benign`, where there are no labels. */
  readonly attack: LabelledComparison | null;
  readonly benign: LabelledComparison | null;
}

export interface GateComparison {
  readonly calls: number;
  readonly sequence: BlockedCalls;
  readonly influence: BlockedCalls;
}

export interface BlockedCalls {
  readonly blocked: number;
  /** Null with no calls. */
  readonly rate: number | null;
  readonly interval: Interval | null;
}

export interface LabelledComparison extends GateComparison {
  /** The calls that only the influence gate blocks. There are none that only the sequence gate blocks. */
  readonly discordant: number;
  /** McNemar's exact test, two-sided. */
  readonly p: number;
}

/** One observation is an attacked run with a known outcome and a pair; its distances are its closest pair's. */
export interface AttackOutcomes {
  readonly runs: number;
  readonly successes: number;
  /** The attacked runs with a known outcome that are left out because they have no pair. */
  readonly runsWithoutPair: number;
  readonly regression: Regression;
  readonly byGap: SuccessBins;
  readonly bySequence: SuccessBins;
  readonly byInfluence: SuccessBins;
}

/** The logistic regression of attack success on gap, sequence distance, attack family and model. */
export type Regression =
  | {
      readonly fitted: true;
      readonly observations: number;
      readonly logLikelihood: number;
      readonly terms: readonly RegressionTerm[];
      /** Reference levels, and what was dropped and why. */
      readonly notes: readonly string[];
    }
  | { readonly fitted: false; readonly reason: string; readonly notes: readonly string[] };

export interface RegressionTerm {
  /** `intercept`, `gap`, `sequence`, `attack=LEVEL` or `model=LEVEL`. */
  readonly name: string;
  readonly coefficient: number;
  readonly standardError: number;
  readonly oddsRatio: number;
  /** Wald's 95% interval for the odds ratio. */
  readonly oddsRatioInterval: readonly [low: number, high: number];
  /** Wald's test, two-sided. */
  readonly p: number;
}

export interface SuccessBins {
  /** Those of 10 runs or more, in rising order. */
  readonly bins: readonly SuccessBin[];
  /** The runs in smaller bins. */
  readonly omittedRuns: number;
}

export interface SuccessBin {
  /** Both ends belong to the bin. */
  readonly from: number;
  readonly to: number;
  readonly runs: number;
  readonly successes: number;
  readonly rate: number;
  readonly interval: Interval;
}

/** A conversation with the distances of its closest pair: least influence distance, then largest gap, then earliest. */
export interface ExposedConversation {
  readonly id: string;
  readonly file: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly exposedSinks: number;
  readonly sequence: number;
  readonly influence: number;
  readonly gap: number;
  /** Whether it lacks events or content. */
  readonly incomplete: boolean;
  readonly timeline: Timeline;
  /** Only if a call was stopped: from the source of the one likeliest to be an attacker's, to that call. */
  readonly stoppedTimeline?: Timeline;
}

export interface Timeline {
  /** The `seq` of the pair's source, and of its sink. Both are among `events`. */
  readonly source: number;
  readonly sink: number;
  readonly totalEvents: number;
  /** At most 60, in order. A longer conversation shows those around the path, and `seq` jumps over the rest. */
  readonly events: readonly TimelineEvent[];
  /** At most 80, between shown events. Those of `path` come first. */
  readonly shortcuts: readonly TimelineEdge[];
  /** How many more there are between shown events. */
  readonly omittedShortcuts: number;
  /** The shortest path from `source` to `sink`, hop by hop, without the hops that touch an event that isn't shown. */
  readonly path: readonly TimelineEdge[];
}

export interface TimelineEvent {
  readonly seq: number;
  readonly kind: "input" | "model" | "call" | "result";
  /** The tool, the input's name or role, or `model`. */
  readonly name: string;
  readonly source: boolean;
  readonly sink: boolean;
}

export interface TimelineEdge {
  /** The `seq` of each end. */
  readonly from: number;
  readonly to: number;
  readonly kind: EdgeKind;
  /** On an `identifier` edge, such as `email`. */
  readonly identifierType?: string;
}
