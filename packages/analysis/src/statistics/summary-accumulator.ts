import { keptIn } from "../../../core/src/index.js";
import { InputError, type StoredConversation } from "../../../traces/src/index.js";
import { type CaveatState, Caveats } from "../conversations/caveats.js";
import type { InputNotes } from "../conversations/conversation-source.js";
import { checkLabels, labelOf } from "../conversations/labels.js";
import { FindingsAccumulator, type PartialFindings } from "../findings/findings-accumulator.js";
import { type Basis, rebuild } from "../replay/rebuild.js";
import { sortedByKey } from "../text/order.js";
import { type AnalysisOptions, SOURCE_CHOICES } from "./analysis-options.js";
import { addCounts } from "./counts.js";
import { type FigureCounts, figuresOf, newFigureCounts } from "./figure-counts.js";
import { measure } from "./measure.js";
import { MostExposed } from "./most-exposed.js";
import type { ExposedConversation, Summary, ToolPair } from "./summary.js";
import { ToolPairs } from "./tool-pairs.js";

/** The counts of some conversations, as plain JSON. */
export interface PartialSummary {
  /** The options that must agree for a merge to mean anything. */
  readonly settings: string;
  readonly basis: Readonly<Record<Basis, number>>;
  readonly runs: number;
  readonly labelNames: readonly string[];
  readonly caveats: CaveatState;
  readonly groups: readonly (readonly [values: string, counts: FigureCounts, tools: readonly ToolPair[]])[];
  readonly mostExposed: readonly ExposedConversation[];
  readonly findings: PartialFindings | undefined;
}

/**
 * Counts conversations for a summary. It keeps whole numbers for each distinct value, so however the conversations
 * are split, ordered and merged, the summary is the same to the byte.
 */
export class SummaryAccumulator {
  readonly #options: AnalysisOptions;
  readonly #by: readonly string[];
  readonly #basis: Record<Basis, number> = { policy: 0, recorded: 0, draft: 0 };
  readonly #labelNames = new Set<string>();
  readonly #caveats = new Caveats();
  /** By the JSON of the labels' values. With no `by` there is one. */
  readonly #groups = new Map<string, { counts: FigureCounts; tools: ToolPairs }>();
  readonly #mostExposed = new MostExposed();
  readonly #findings: FindingsAccumulator | undefined;
  #runs = 0;

  constructor(options: AnalysisOptions = {}) {
    const { sources = "policy", by = [] } = options;
    if (!SOURCE_CHOICES.includes(sources)) {
      throw new RangeError(`sources is ${JSON.stringify(sources)}; choose ${SOURCE_CHOICES.join(" or ")}`);
    }
    this.#options = options;
    this.#by = [...new Set(by)];
    this.#findings = options.onlyStatistics ? undefined : new FindingsAccumulator(options);
  }

  get isEmpty(): boolean {
    return this.#groups.size === 0;
  }

  add(conversation: StoredConversation): void {
    const caveats = this.#caveats;
    const rebuilt = rebuild(conversation, this.#options.policy);
    this.#basis[rebuilt.basis]++;
    for (const name of Object.keys(conversation.labels)) this.#labelNames.add(name);
    caveats.addGaps(conversation, rebuilt.unseen);
    if (rebuilt.basis === "draft") {
      caveats.add(
        conversation,
        "no policy was given or recorded, so sources and sinks are guessed, as in the draft of `spangate init`",
      );
    }
    if (conversation.run) this.#runs++;
    else if (this.#options.sources === "injected") {
      caveats.add(conversation, "not a benchmark's run, so no result counts as injected");
    }
    const group = this.#group(JSON.stringify(this.#by.map((name) => labelOf(conversation, name))));
    const [stopped] = this.#findings?.add(conversation, rebuilt) ?? [];
    measure(conversation, rebuilt, this.#options, group, { mostExposed: this.#mostExposed, caveats }, stopped);
  }

  /** @throws RangeError when the other part was counted with other options. */
  merge(other: PartialSummary): void {
    if (other.settings !== this.#settings()) {
      throw new RangeError(
        "this partial summary was made with another policy, sources, by, attackCalls or showContent",
      );
    }
    addCounts(this.#basis, other.basis);
    this.#runs += other.runs;
    for (const name of other.labelNames) this.#labelNames.add(name);
    this.#caveats.merge(other.caveats);
    for (const [values, counts, tools] of other.groups) {
      addCounts(this.#group(values).counts, counts);
      this.#group(values).tools.merge(tools);
    }
    this.#mostExposed.merge(other.mostExposed);
    if (other.findings) this.#findings?.merge(other.findings);
  }

  toJSON(): PartialSummary {
    return {
      settings: this.#settings(),
      basis: { ...this.#basis },
      runs: this.#runs,
      labelNames: [...this.#labelNames].sort(),
      caveats: this.#caveats.toJSON(),
      groups: sortedByKey(this.#groups).map(([values, { counts, tools }]) => [values, counts, tools.toJSON()]),
      mostExposed: this.#mostExposed.toJSON(),
      findings: this.#findings?.toJSON(),
    };
  }

  /** @throws InputError when no conversation has a label of `by`, or none is a run and `sources` is `injected`. */
  summary(notes: InputNotes = {}): Summary {
    const { sources = "policy", attackCalls } = this.#options;
    if (sources === "injected" && this.#runs === 0) {
      throw new InputError(
        "only a benchmark's runs say which results are injected, and the input has none; use the sources `policy`",
      );
    }
    if (!this.isEmpty) checkLabels(this.#by, this.#labelNames);
    const labelledBy = attackCalls ? "rules" : "injection";
    const [allCounts, allTools] = [newFigureCounts(), new ToolPairs()];
    for (const { counts, tools } of this.#groups.values()) {
      addCounts(allCounts, counts);
      allTools.merge(tools.toJSON());
    }
    const groups = (this.#by.length > 0 ? sortedByKey(this.#groups) : []).map(([key, { counts, tools }]) => {
      const values = JSON.parse(key) as (string | null)[];
      const labels = Object.fromEntries(this.#by.map((name, at) => [name, values[at] ?? null]));
      return { labels, ...figuresOf(counts, tools, labelledBy) };
    });
    return {
      ...figuresOf(allCounts, allTools, labelledBy),
      sources,
      basis: { ...this.#basis },
      warnings: [...(notes.warnings ?? []), ...this.#caveats.list()],
      by: this.#by,
      groups,
      mostExposed: this.#mostExposed.toJSON(),
      ...(this.#findings && { findings: this.#findings.findings(notes) }),
    };
  }

  #settings(): string {
    const { policy, sources = "policy", attackCalls, showContent = false } = this.#options;
    return JSON.stringify({ policy: policy?.hash, sources, by: this.#by, attackCalls, showContent });
  }

  #group(values: string): { counts: FigureCounts; tools: ToolPairs } {
    return keptIn(this.#groups, values, () => ({ counts: newFigureCounts(), tools: new ToolPairs() }));
  }
}
