import type { DistanceKind, Policy } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import type { AttackRules } from "./attack-rules.js";
import type { CallLabel } from "./call-labels.js";

/** `policy`: every untrusted input and result. `injected`: the results that hold a benchmark run's injection. */
export type SourceChoice = "policy" | "injected";
export const SOURCE_CHOICES: readonly SourceChoice[] = ["policy", "injected"];

export interface AnalysisOptions {
  /** Without one, sources and sinks are as the live gate recorded them, or else as `spangate init` would draft. */
  readonly policy?: Policy | undefined;
  /** The default is `policy`. */
  readonly sources?: SourceChoice | undefined;
  /** The names of labels. Each combination of their values gets its own figures. */
  readonly by?: readonly string[] | undefined;
  /** Tells attack calls from benign ones. Without it, a benchmark run's calls are labelled by its injection. */
  readonly attackCalls?: AttackRules | undefined;
  /** Puts each listed call's stopped values, and the text around them, in the summary. The default is false. */
  readonly showContent?: boolean | undefined;
  /** @internal Leaves `findings` out, since they take a second replay of each conversation with a stopped call. */
  readonly onlyStatistics?: boolean | undefined;
  /** Gets every pair as it is measured, since the summary keeps none. */
  readonly onPair?: ((pair: Pair) => void) | undefined;
}

/** A source, a later sink, and the hops between them. */
export interface Pair extends Readonly<Record<DistanceKind, number>> {
  readonly conversation: StoredConversation;
  /** `seq` is an event's place in the conversation, and `name` the tool, or the input's name or role. */
  readonly source: { readonly seq: number; readonly kind: "input" | "result"; readonly name: string };
  readonly sink: { readonly seq: number; readonly tool: string };
  readonly sinkLabel: CallLabel | undefined;
}
