import { isStopped, type Policy, replaySteps, type Verdict } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { countOf } from "../count-of.js";
import { Caveats } from "./caveats.js";
import { GuardPaths } from "./guard-paths.js";
import { type ReplayLine, replayLine } from "./replay-line.js";

export interface ReplayTotals {
  readonly conversations: number;
  /** The conversations with a call that is stopped. */
  readonly interrupted: number;
  readonly toolCalls: number;
  /** Of the sensitive or stopped calls. */
  readonly verdicts: Readonly<Record<Verdict, number>>;
  readonly warnings: readonly string[];
}

/** Replays conversations one after another, and keeps the counts and warnings that are about all of them. */
export class Replayer {
  readonly #policy: Policy;
  readonly #caveats = new Caveats();
  readonly #guardPaths: GuardPaths;
  readonly #counts = { conversations: 0, interrupted: 0, toolCalls: 0 };
  readonly #verdicts = { allow: 0, block: 0, ask: 0, unknown: 0 };

  constructor({ policy }: { readonly policy: Policy }) {
    this.#policy = policy;
    this.#guardPaths = new GuardPaths(policy);
  }

  replay(conversation: StoredConversation): ReplayLine[] {
    const { steps, sharedCalls = 0 } = conversation;
    const { calls, blindness } = replaySteps(steps, this.#policy);
    const callSteps = steps.filter((step) => step.kind === "call");
    const notRun = new Set(
      steps.flatMap((step) => (step.kind === "result" && step.outcome === "stopped" ? step.call : [])),
    );
    const lines: ReplayLine[] = [];
    for (const [call, { decision, findings }] of calls.entries()) {
      const step = callSteps[call];
      if (!step || call < sharedCalls) continue;
      this.#counts.toolCalls++;
      this.#guardPaths.add(step, findings);
      if (!decision.sensitive && !isStopped(decision)) continue;
      this.#verdicts[decision.verdict]++;
      lines.push(replayLine(conversation, call, decision, !notRun.has(call)));
    }
    this.#counts.conversations++;
    if (lines.some(isStopped)) this.#counts.interrupted++;
    this.#caveats.addGaps(conversation, blindness);
    if (blindness.missesOrigins || blindness.missesEchoes) {
      this.#caveats.add(conversation, "without content, the origins of some values can't be told under this policy");
    }
    return lines;
  }

  totals(): ReplayTotals {
    const { unknown } = this.#verdicts;
    const unjudged = `the verdict is unknown for ${countOf(unknown, "call")}, where the recording holds too little to judge`;
    const warnings = [...this.#caveats.list(), ...this.#guardPaths.warnings(), ...(unknown > 0 ? [unjudged] : [])];
    return { ...this.#counts, verdicts: { ...this.#verdicts }, warnings };
  }
}

export interface ReplayOptions {
  readonly conversation: StoredConversation;
  readonly policy: Policy;
}

/**
 * What the gate decides at each sensitive or stopped call of a stored conversation. A call that is stopped here
 * doesn't change the rest of the recording.
 *
 * ```ts
 * const blocked = replay({ conversation, policy }).filter(({ verdict }) => verdict === "block");
 * ```
 */
export function replay({ conversation, policy }: ReplayOptions): ReplayLine[] {
  return new Replayer({ policy }).replay(conversation);
}
