/** A series that is missing for less than this, as when scrapes fail, is not taken for a new one. */
const MEMORY = "1h";

export const STOPPED = 'verdict=~"block|ask"';
export const DECISIONS = "spangate_decisions_total";
export const CONVERSATIONS = "spangate_receiver_conversations_seen_total";

/**
 * How much each series of a counter grew in the window. `increase` alone misses a series' first value, and so the first
 * block of a tool. It serves only across a restart; the other cases are exact.
 */
function growth(series: string, window: string): string {
  const inWindow = `${series}[${window}]`;
  return [
    `(increase(${inWindow}) and resets(${inWindow}) > 0)`,
    `(max_over_time(${inWindow}) - last_over_time(${series}[${MEMORY}] offset ${window}) >= 0)`,
    `max_over_time(${inWindow})`,
  ].join("\n  or ");
}

/** Writes PromQL over one window of time, with `scope` added to every selector. */
export class Window {
  readonly #length: string;
  readonly #scope: readonly string[];

  constructor(length: string, scope: readonly string[] = []) {
    this.#length = length;
    this.#scope = scope;
  }

  count(metric: string, matchers: readonly string[] = [], by: readonly string[] = []): string {
    return sum(this.#growth(metric, matchers), by);
  }

  /** A histogram's cumulative counts. Exporters and Prometheus versions differ on whether a bound is "1" or "1.0". */
  buckets(histogram: string, matchers: readonly string[] = [], by: readonly string[] = []): string {
    // Without the copy, a target that has had both spellings would give two series with the same labels.
    const copied = `label_join(${this.#growth(`${histogram}_bucket`, matchers)}, "as_written", "", "le")`;
    return sum(`label_replace(${copied}, "le", "$1", "le", "(.+)[.]0")`, ["le", ...by]);
  }

  quantile(quantile: number, histogram: string, by: readonly string[] = []): string {
    return `histogram_quantile(${quantile}, ${this.buckets(histogram, [], by)})`;
  }

  /** The share of `metric`'s count that `part` selects. It is 0 if `part` has no series, and empty if nothing was counted. */
  share(metric: string, part: readonly string[], by: readonly string[] = []): string {
    const whole = `(${this.count(metric, [], by)} > 0)`;
    return `(${this.count(metric, part, by)} or 0 * ${whole}) / ${whole}`;
  }

  /** Empty, rather than NaN, when there was no sink. */
  shareWithGap(by: readonly string[] = []): string {
    const withNone = this.count("spangate_sink_gap_bucket", ['le=~"0|0[.]0"'], by);
    return `clamp_min(1 - ${withNone} / (${this.count("spangate_sink_gap_count", [], by)} > 0), 0)`;
  }

  #growth(metric: string, matchers: readonly string[]): string {
    const all = [...this.#scope, ...matchers];
    return growth(all.length > 0 ? `${metric}{${all.join(", ")}}` : metric, this.#length);
  }
}

/** Sets `label` to `text` in each series whose label `from` matches `pattern`. In `text`, `$1` is the first group. */
export type Relabel = readonly [label: string, text: string, from: string, pattern: string];

export function relabelled(expression: string, steps: readonly Relabel[]): string {
  return steps.reduce(
    (inner, step) => `label_replace(${inner}, ${step.map((text) => JSON.stringify(text)).join(", ")})`,
    expression,
  );
}

function sum(expression: string, by: readonly string[]): string {
  return `sum${by.length > 0 ? ` by (${by.join(", ")}) ` : ""}(\n  ${expression}\n)`;
}
