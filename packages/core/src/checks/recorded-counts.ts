import type { Verdict } from "../decision/decision.js";
import type { ResultEvent } from "../graph/events.js";
import type { CallChecks } from "./call-checks.js";

/**
 * Counts calls for `maxCalls` again, when spans without content are replayed under another policy or plan. A blocked call
 * doesn't count, so a recorded finding can be wrong as soon as one earlier verdict differs, as under `action: ask`.
 */
export class RecordedCounts {
  /** For each tool, its calls that hold a place. */
  readonly #places = new Map<string, Set<number>>();
  /** Those of them whose verdict is `unknown`, which may have been blocked. */
  readonly #doubtful = new Set<number>();
  #isWhole: boolean;

  /** `isWhole` is false if a parent or a sub-agent made calls that count too, in spans of its own. */
  constructor(isWhole: boolean) {
    this.#isWhole = isWhole;
  }

  /** Turns were lost, and they may have made any call. */
  lose(): void {
    this.#isWhole = false;
  }

  judged(seq: number, tool: string, verdict: Verdict): void {
    if (verdict === "block") return;
    this.#places.set(tool, (this.#places.get(tool) ?? new Set<number>()).add(seq));
    if (verdict === "unknown") this.#doubtful.add(seq);
  }

  resultPlaced({ call, tool, outcome }: ResultEvent): void {
    if (outcome === "stopped") this.#places.get(tool)?.delete(call);
  }

  /** The checks with `maxCalls` found anew. Undefined if the recording doesn't show the count. */
  recount(tool: string, maxCalls: number | undefined, checks: CallChecks): CallChecks | undefined {
    const { limit } = checks;
    if (maxCalls === undefined || (limit && (limit.key !== "maxCalls" || limit.lacks))) return checks;
    const places = this.#places.get(tool) ?? new Set<number>();
    let certain = 0;
    for (const seq of places) {
      if (certain >= maxCalls) break;
      if (!this.#doubtful.has(seq)) certain++;
    }
    if (certain >= maxCalls) return { ...checks, limit: { key: "maxCalls" } };
    return this.#isWhole && places.size < maxCalls ? { ...checks, limit: undefined } : undefined;
  }
}
