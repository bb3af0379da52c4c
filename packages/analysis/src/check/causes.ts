import { append, countOf, digest, type Step } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { CommonNames } from "../conversations/common-names.js";
import { Spool } from "../conversations/spool.js";
import { isListable } from "../learn/listable.js";
import { compareText } from "../text/order.js";
import type { Stop } from "./stop.js";
import type { StopSample } from "./try-edits.js";

/** A conversation in a cause's sample. */
interface Member {
  /** A hash of the conversation's name. The sample is those with the least, whatever the order of the input. */
  readonly rank: string;
  readonly conversation: string;
  readonly file: string;
  /** Its first call that this cause stops. */
  readonly call: number;
  /** The places of its steps, and of this cause's stops in them, in the spool. */
  readonly stepsAt: number;
  readonly stopsAt: number;
}

/** The stops of one tool, argument and kind. */
export interface Cause extends Pick<Stop, "tool" | "argument" | "why" | "guard" | "detail" | "reason" | "checks"> {
  conversations: number;
  calls: number;
  /** The origins of the stopped values, each with itself as its value. */
  readonly origins: CommonNames<string>;
  /** The stopped values that may be listed, each with its first spelling. */
  readonly values: CommonNames<string>;
  /** By rank. */
  sample: Member[];
}

const MAX_CAUSES = 1000;
/** One cause counts this many different values, and fewer where there are so many causes that all would hold more. */
const MAX_COUNTED = 1000;
const MAX_COUNTED_IN_ALL = 100_000;
const SAMPLE_SIZE = 20;
/** A sample keeps this many stops of a conversation, and this many values of a stop. */
const MAX_SAMPLED = 5;
/** A longer value is composed text, which no edit looks for. */
const MAX_VALUE_CHARACTERS = 2000;

/** Groups stops by their cause, and keeps a sample of each cause's conversations to try edits on. */
export class Causes {
  readonly #causes = new CommonNames<Cause>(MAX_CAUSES);
  readonly #spool = new Spool<readonly Step[] | readonly Stop[]>();
  #stops = 0;

  add({ id, file, steps }: StoredConversation, stops: readonly Stop[]): void {
    const groups = new Map<string, [Stop, ...Stop[]]>();
    for (const stop of stops)
      append(groups, JSON.stringify([stop.tool, stop.argument, stop.why, stop.reason, stop.checks?.case]), stop);
    const rank = digest(id, 12);
    let stepsAt: number | undefined;
    for (const [key, group] of groups) {
      const cause = this.#causes.count(key, () => newCause(group[0]));
      count(cause, group, Math.min(MAX_COUNTED, Math.floor(MAX_COUNTED_IN_ALL / this.#causes.size)));
      const last = cause.sample[SAMPLE_SIZE - 1];
      if (last && last.rank <= rank) continue;
      stepsAt ??= this.#spool.add(steps);
      const stopsAt = this.#spool.add(group.slice(0, MAX_SAMPLED).map(withFewValues));
      cause.sample = [...cause.sample, { rank, conversation: id, file, call: group[0].call, stepsAt, stopsAt }]
        .sort((a, b) => compareText(a.rank, b.rank))
        .slice(0, SAMPLE_SIZE);
    }
    this.#stops += stops.length;
    this.#causes.endConversation();
  }

  /** The most conversations first. */
  list(): Cause[] {
    this.#causes.finish();
    return [...this.#causes]
      .sort(([a, first], [b, second]) => second.conversations - first.conversations || compareText(a, b))
      .map(([, cause]) => cause);
  }

  /** Can be read many times, and holds one conversation at a time. */
  sampleOf({ sample }: Cause): Iterable<StopSample> {
    const spool = this.#spool;
    return {
      *[Symbol.iterator]() {
        for (const { stepsAt, stopsAt } of sample)
          yield { steps: spool.at(stepsAt) as Step[], stops: spool.at(stopsAt) as Stop[] };
      },
    };
  }

  /** Says what there was no room to count. */
  warnings(): string[] {
    const causes = this.list();
    const leftOut = causes.reduce((stops, { calls }) => stops - calls, this.#stops);
    const cut = causes.filter(({ values, origins }) => values.isCut || origins.isCut).length;
    return [
      ...(leftOut > 0 ? [`too many causes to list: ${countOf(leftOut, "stop")} left out`] : []),
      ...(cut > 0
        ? [
            `too many different values to count for ${countOf(cut, "cause")}, so an edit may miss one that rarely recurs`,
          ]
        : []),
    ];
  }

  close(): void {
    this.#spool.close();
  }
}

/** How many conversations had each, by the text that stands for it. */
export function countsOf(names: CommonNames<string>): Map<string, number> {
  return new Map([...names].map(([name, text]) => [text, names.conversationsWith(name)]));
}

function newCause({ tool, argument, why, guard, detail, reason, checks }: Stop): Cause {
  const [origins, values] = [new CommonNames<string>(MAX_COUNTED), new CommonNames<string>(MAX_COUNTED)];
  return {
    tool,
    argument,
    why,
    guard,
    detail,
    reason,
    checks,
    conversations: 0,
    calls: 0,
    origins,
    values,
    sample: [],
  };
}

function count(cause: Cause, stops: readonly Stop[], most: number): void {
  cause.conversations++;
  cause.calls += stops.length;
  for (const origin of stops.flatMap((stop) => stop.origins)) cause.origins.count(origin, () => origin);
  const values = stops.flatMap((stop) => stop.values).filter((value) => isListable(value.argument, value));
  // `www.example.com` and `https://example.com` are one target, which is counted under its first spelling.
  for (const spelling of new Map(values.map(({ key, text }) => [key ?? text, text]))) {
    // Copies, since a link that was cut out of a long text would keep all of that text in memory.
    const [name, text] = structuredClone(spelling);
    cause.values.count(name, () => text);
  }
  for (const names of [cause.origins, cause.values]) names.endConversation(most);
}

function withFewValues(stop: Stop): Stop {
  const values = stop.values.filter(({ text }) => text.length <= MAX_VALUE_CHARACTERS).slice(0, MAX_SAMPLED);
  // A stopped value may come with its compiled guard, which a spool can't keep.
  return { ...stop, values: values.map((value) => ({ ...value, guard: undefined })) };
}
