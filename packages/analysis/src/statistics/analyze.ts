import { isSink, type Policy } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { InputError } from "../input/input-error.js";
import { Caveats } from "../replay/caveats.js";
import { type Basis, rebuild } from "../replay/rebuild.js";
import { type GapFigures, GapStatistics } from "./gap-statistics.js";
import { pairsOf } from "./pairs.js";
import { SOURCE_CHOICES, type SourceChoice, sourcesOf } from "./sources.js";

export interface AnalyzeOptions {
  /** The warnings of a stream from `readConversations` become part of the summary's. */
  readonly conversations: (AsyncIterable<StoredConversation> | Iterable<StoredConversation>) & {
    readonly warnings?: readonly string[];
  };
  /** Without one, sources and sinks are as the live gate recorded them, or else every tool is both. */
  readonly policy?: Policy | undefined;
  /** The default is `policy`. */
  readonly sources?: SourceChoice | undefined;
}

export interface Summary {
  readonly conversations: number;
  readonly toolCalls: number;
  /** The calls of sensitive tools, whether or not they ran. */
  readonly sinks: number;
  /** Each source with each later sink. */
  readonly pairs: number;
  readonly sources: SourceChoice;
  /** How many conversations took their sources and sinks from each. */
  readonly basis: Readonly<Record<Basis, number>>;
  /** What was left out or couldn't be seen. */
  readonly warnings: readonly string[];
  readonly full: GapFigures;
  /** In the graph without `result` edges. */
  readonly conservative: GapFigures;
}

/**
 * How much nearer sources are to sinks by influence than by sequence.
 *
 * ```ts
 * const { pairs, full } = await analyze({ conversations: readConversations({ inputs: ["traces/"] }), policy });
 * ```
 *
 * @throws InputError when `sources` is `injected` and no conversation is a benchmark's run.
 */
export async function analyze({ conversations, policy, sources = "policy" }: AnalyzeOptions): Promise<Summary> {
  if (!SOURCE_CHOICES.includes(sources)) {
    throw new RangeError(`sources is ${JSON.stringify(sources)}; choose ${SOURCE_CHOICES.join(" or ")}`);
  }
  const counts = { conversations: 0, toolCalls: 0, sinks: 0 };
  const basis = { policy: 0, recorded: 0, assumed: 0 };
  const full = new GapStatistics();
  const conservative = new GapStatistics();
  const caveats = new Caveats();
  let runs = 0;

  for await (const conversation of conversations) {
    const rebuilt = rebuild(conversation, policy);
    const calls = rebuilt.calls.slice(conversation.sharedCalls ?? 0).map(({ event }) => event);
    const sinks = calls.filter(isSink);
    for (const pair of pairsOf(rebuilt.graph.events, sourcesOf(conversation, rebuilt, sources), sinks)) {
      full.add(pair.sequence, pair.influence);
      conservative.add(pair.sequence, pair.conservative);
    }
    counts.conversations++;
    counts.toolCalls += calls.length;
    counts.sinks += sinks.length;
    basis[rebuilt.basis]++;
    caveats.addGaps(conversation, rebuilt.blindness);
    if (rebuilt.basis === "assumed") {
      caveats.add(conversation, "no policy was given or recorded, so every tool counts as untrusted and sensitive");
    }
    if (conversation.run) runs++;
    else if (sources === "injected")
      caveats.add(conversation, "not a benchmark's run, so no result counts as injected");
  }

  if (sources === "injected" && runs === 0) {
    throw new InputError(
      "only a benchmark's runs say which results are injected, and the input has none; use the sources `policy`",
    );
  }
  return {
    ...counts,
    pairs: full.gap.total,
    sources,
    basis,
    warnings: [...(conversations.warnings ?? []), ...caveats.list()],
    full: full.figures(),
    conservative: conservative.figures(),
  };
}
