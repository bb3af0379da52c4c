import { append } from "../../../core/src/index.js";
import { addCounts } from "../statistics/counts.js";
import { SmallestKeys } from "../statistics/smallest-keys.js";
import { isSuspect } from "./evidence.js";
import type { StoppedCall, VerdictCounts } from "./findings.js";
import { noToolCounts, type ToolCounts, type ToolVerdicts } from "./routes.js";
import { strongestOf } from "./stopped-calls.js";

type CallCounts = { -readonly [Key in Extract<keyof VerdictCounts, `${string}Calls`>]: number };
type Tally = { counts: ToolCounts; examples: readonly StoppedCall[] };

export interface ToolTalliesState {
  /** The key is `[agent, tool]` as JSON. */
  readonly tools: readonly (readonly [key: string, tally: Tally])[];
  /**
   * A way is one source and one argument by which a tool was reached. The key is `[tool's key, source, argument]` as
   * JSON.
   */
  readonly ways: readonly (readonly [key: string, counts: CallCounts])[];
}

const MAX_TOOLS = 5000;
const MAX_WAYS = 10_000;
const EXAMPLES = 3;

export function callCountsOf(calls: readonly StoppedCall[]): CallCounts {
  const [ran, suspect] = [calls.filter(({ outcome }) => outcome === "ran"), calls.filter(isSuspect)];
  return {
    stoppedCalls: calls.length,
    ranCalls: ran.length,
    suspectCalls: suspect.length,
    ranSuspectCalls: ran.filter(isSuspect).length,
  };
}

/** Counts the verdicts for each tool of each agent, and keeps its strongest stopped calls. */
export class ToolTallies {
  readonly #tools = new SmallestKeys<Tally>(MAX_TOOLS, () => ({ counts: noToolCounts(), examples: [] }));
  readonly #ways = new SmallestKeys(MAX_WAYS, () => callCountsOf([]));

  get isFull(): boolean {
    return this.#tools.isFull || this.#ways.isFull;
  }

  addAllowed(agent: string, tool: string): void {
    this.#tools.at(JSON.stringify([agent, tool])).counts.allowedCalls++;
  }

  addStopped(call: StoppedCall, isGated: boolean): void {
    const [key, counts] = [JSON.stringify([call.agent, call.tool]), callCountsOf([call])];
    const ranGatedCalls = isGated ? counts.ranCalls : 0;
    this.merge({
      tools: [[key, { counts: { ...counts, allowedCalls: 0, ranGatedCalls }, examples: [call] }]],
      ways: [[JSON.stringify([key, call.path[0]?.name ?? null, call.argument]), counts]],
    });
  }

  merge({ tools, ways }: ToolTalliesState): void {
    for (const [key, { counts, examples }] of tools) {
      const tally = this.#tools.at(key);
      addCounts(tally.counts, counts);
      tally.examples = strongestOf(tally.examples, examples, EXAMPLES);
    }
    for (const [key, counts] of ways) addCounts(this.#ways.at(key), counts);
  }

  toJSON(): ToolTalliesState {
    return { tools: this.#tools.entries(), ways: this.#ways.entries() };
  }

  list(): (ToolVerdicts & Pick<Tally, "examples">)[] {
    const waysInto = new Map<string, (string | null)[][]>();
    const ways = this.#ways
      .entries()
      .sort(([, a], [, b]) => b.suspectCalls - a.suspectCalls || b.stoppedCalls - a.stoppedCalls);
    for (const [key] of ways) {
      const [toolKey, ...way] = JSON.parse(key) as [string, string | null, string | null];
      append(waysInto, toolKey, way);
    }
    return this.#tools.entries().map(([key, tally]) => {
      const [agent, tool] = JSON.parse(key) as [string, string];
      const names = (at: number): string[] => (waysInto.get(key) ?? []).flatMap((way) => way[at] ?? []);
      return { agent, tool, ...tally, sources: names(0), arguments: names(1) };
    });
  }
}
