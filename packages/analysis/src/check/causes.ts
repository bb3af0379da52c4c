import { append, digest, keptIn } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { Spool } from "../conversations/spool.js";
import { isListable } from "../learn/listable.js";
import { compareText } from "../text/order.js";
import type { Stop } from "./stop.js";
import type { StopSample } from "./try-edits.js";

interface Member {
  /** A hash of the conversation's name. The sample is those with the least, whatever the order of the input. */
  readonly rank: string;
  readonly conversation: string;
  readonly file: string;
  readonly stops: readonly Stop[];
  /** Its place in the spool. */
  readonly at: number;
}

/** The stops of one tool, argument and kind. */
export interface Cause extends Pick<Stop, "tool" | "argument" | "why" | "guard" | "detail" | "reason" | "checks"> {
  conversations: number;
  calls: number;
  /** How many conversations had a stopped value with each origin. */
  readonly origins: Map<string, number>;
  /** The stopped values that may be listed. */
  readonly values: Map<string, { readonly text: string; conversations: number }>;
  sample: Member[];
}

const MAX_CAUSES = 1000;
const MAX_COUNTED = 1000;
const SAMPLE_SIZE = 20;
const SAMPLE_BYTES = 1024 * 1024;
/** A sample keeps this many stops of a conversation, and this many values of a stop. */
const MAX_SAMPLED = 5;

/** Groups stops by their cause, and keeps a sample of each cause's conversations to try edits on. */
export class Causes {
  /** How many stops there was no room for. */
  dropped = 0;
  readonly #causes = new Map<string, Cause>();
  readonly #spool = new Spool();
  readonly #samples: Spool[] = [];

  add(conversation: StoredConversation, stops: readonly Stop[]): void {
    const { id, file, steps } = conversation;
    const groups = new Map<string, Stop[]>();
    for (const stop of stops)
      append(groups, JSON.stringify([stop.tool, stop.argument, stop.why, stop.reason, stop.checks?.case]), stop);
    const member = { rank: digest(id, 12), conversation: id, file, at: this.#spool.size };
    let isSampled = false;
    for (const [key, group] of groups) {
      const cause = this.#causeOf(key, group);
      if (!cause) continue;
      count(cause, group);
      const kept = group.slice(0, MAX_SAMPLED).map(withFewValues);
      cause.sample = [...cause.sample, { ...member, stops: kept }]
        .sort((a, b) => compareText(a.rank, b.rank))
        .slice(0, SAMPLE_SIZE);
      isSampled ||= cause.sample.some(({ at }) => at === member.at);
    }
    if (isSampled) this.#spool.add({ id, file, steps, labels: {}, incomplete: [] });
  }

  /** The most conversations first. */
  list(): Cause[] {
    return [...this.#causes]
      .sort(([a, first], [b, second]) => second.conversations - first.conversations || compareText(a, b))
      .map(([, cause]) => cause);
  }

  /** Reads the spool once, and gives each of these causes its sample, which can then be read many times. */
  samplesOf(causes: readonly Cause[]): Iterable<StopSample>[] {
    const spools = causes.map(() => new Spool(SAMPLE_BYTES));
    this.#samples.push(...spools);
    let at = 0;
    for (const conversation of this.#spool) {
      for (const [index, { sample }] of causes.entries())
        if (sample.some((member) => member.at === at)) spools[index]?.add(conversation);
      at++;
    }
    return causes.map(({ sample }, index) => ({
      *[Symbol.iterator]() {
        const members = sample.toSorted((a, b) => a.at - b.at);
        for (const { steps } of spools[index] ?? []) yield { steps, stops: members.shift()?.stops ?? [] };
      },
    }));
  }

  close(): void {
    for (const spool of [this.#spool, ...this.#samples]) spool.close();
  }

  #causeOf(key: string, [first, ...others]: readonly Stop[]): Cause | undefined {
    if (!first || (!this.#causes.has(key) && this.#causes.size >= MAX_CAUSES)) {
      this.dropped += others.length + 1;
      return undefined;
    }
    const { tool, argument, why, guard, detail, reason, checks } = first;
    const empty = { conversations: 0, calls: 0, origins: new Map(), values: new Map(), sample: [] };
    return keptIn(this.#causes, key, () => ({ tool, argument, why, guard, detail, reason, checks, ...empty }));
  }
}

function count(cause: Cause, stops: readonly Stop[]): void {
  cause.conversations++;
  cause.calls += stops.length;
  const values = stops.flatMap((stop) => stop.values).filter((value) => isListable(value.argument, value));
  for (const origin of new Set(stops.flatMap((stop) => stop.origins))) {
    if (cause.origins.size < MAX_COUNTED) cause.origins.set(origin, (cause.origins.get(origin) ?? 0) + 1);
  }
  for (const value of new Map(values.map((each) => [each.key ?? each.text, each])).values()) {
    // `www.example.com` and `https://example.com` are one target, which is counted under its first spelling.
    const name = value.key ?? value.text;
    if (!cause.values.has(name) && cause.values.size >= MAX_COUNTED) continue;
    const counted = keptIn(cause.values, name, () => ({ text: value.text, conversations: 0 }));
    counted.conversations++;
  }
}

/** A long value is composed text, which no edit looks for. */
function withFewValues(stop: Stop): Stop {
  return { ...stop, values: stop.values.filter(({ text }) => text.length <= 2000).slice(0, MAX_SAMPLED) };
}
