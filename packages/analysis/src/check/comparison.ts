import { type Policy, type ReplayedCall, replaySteps, type Verdict } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import type { Drills } from "../drills/drills.js";
import { type Protection, routesWithout } from "../drills/protection.js";
import type { Comparison, VerdictChanges } from "./policy-check.js";

const STRICTNESS: readonly Verdict[] = ["allow", "unknown", "ask", "block"];
const MAX_LISTED = 1000;

/** Replays each conversation under an older policy too, and notes the verdicts that differ. */
export class PolicyComparison {
  readonly #older: Policy;
  readonly #stricter = { count: 0, calls: [] as VerdictChanges["calls"][number][] };
  readonly #looser = { count: 0, calls: [] as VerdictChanges["calls"][number][] };
  #stopped = 0;

  constructor(older: Policy) {
    this.#older = older;
  }

  /** `calls` are what the newer policy made of it. */
  add({ id, file, steps, sharedCalls = 0 }: StoredConversation, calls: readonly ReplayedCall[]): void {
    const older = replaySteps(steps, this.#older).calls;
    if (older.slice(sharedCalls).some(({ decision }) => decision.verdict !== "allow")) this.#stopped++;
    for (const [call, { decision: now }] of calls.entries()) {
      const then = older[call]?.decision;
      if (!then || call < sharedCalls || then.verdict === now.verdict) continue;
      const isStricter = STRICTNESS.indexOf(now.verdict) > STRICTNESS.indexOf(then.verdict);
      const changes = isStricter ? this.#stricter : this.#looser;
      if (changes.count++ >= MAX_LISTED) continue;
      const { tool, reason } = isStricter ? now : then;
      changes.calls.push({ conversation: id, file, call, tool, before: then.verdict, after: now.verdict, reason });
    }
  }

  /** `protection` is the newer policy's. */
  result(drills: Drills, newer: Policy, protection: Protection): Comparison {
    const { routes, closed, open } = drills.routes(this.#older);
    return {
      before: { stopped: this.#stopped, routes, closed },
      stricter: this.#stricter,
      looser: this.#looser,
      routesOpened: routesWithout(protection.open, open),
      routesClosed: routesWithout(open, protection.open),
      leaksOpened: drills.leaksOpened(this.#older, newer),
      leaksClosed: drills.leaksOpened(newer, this.#older),
    };
  }
}
