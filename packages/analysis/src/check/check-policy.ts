import { countOf, type Policy, replaySteps } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { Caveats } from "../conversations/caveats.js";
import type { ConversationSource } from "../conversations/conversation-source.js";
import { Drills } from "../drills/drills.js";
import { Causes } from "./causes.js";
import { PolicyComparison } from "./comparison.js";
import { causesWithEdits } from "./cost.js";
import { findMistakes } from "./mistakes/find-mistakes.js";
import { PathsSeen } from "./mistakes/paths-seen.js";
import type { PolicyCheck } from "./policy-check.js";
import { stopsOf } from "./stops.js";

interface CheckOptions {
  readonly policy: Policy;
  /** Good conversations of the agent. Without them, only the policy itself is checked. */
  readonly conversations?: ConversationSource | undefined;
  /** An older policy to compare the verdicts and the drills with. */
  readonly against?: Policy | undefined;
}

const NO_CONTENT = "without content, drills and edits go by names alone; record with captureContent to check values";

/**
 * Finds a policy's mistakes, and with conversations also what it stops and what it leaves open. It reads them once.
 *
 * ```ts
 * const { mistakes, cost, protection } = await checkPolicy({ policy, conversations });
 * ```
 */
export async function checkPolicy({ policy, conversations = [], against }: CheckOptions): Promise<PolicyCheck> {
  const [drills, paths, causes, caveats] = [new Drills(), new PathsSeen(policy), new Causes(), new Caveats()];
  const comparison = against && new PolicyComparison(against);
  const counts = { conversations: 0, stopped: 0, unknown: 0 };
  try {
    for await (const conversation of conversations) {
      const { steps, sharedCalls = 0 } = conversation;
      const { calls, unseen } = replaySteps(steps, policy);
      const stops = stopsOf(steps, calls, policy).filter(({ call }) => call >= sharedCalls);
      const isUnknown = calls.slice(sharedCalls).some(({ decision }) => decision.verdict === "unknown");
      counts.conversations++;
      if (stops.length > 0 || isUnknown) counts.stopped++;
      if (stops.length > 0) causes.add(conversation, stops);
      else if (isUnknown) counts.unknown++;
      drills.add(conversation);
      paths.add(conversation, calls);
      comparison?.add(conversation, calls);
      caveats.addGaps(conversation, unseen);
      for (const caveat of caveatsOf(conversation)) caveats.add(conversation, caveat);
    }
    const warnings = [...(conversations.warnings ?? []), ...caveats.list()];
    if (counts.conversations === 0)
      return { mistakes: findMistakes(policy), cost: null, protection: null, against: null, warnings };

    const protection = drills.run(policy);
    const listed = causesWithEdits(causes, policy, drills, protection);
    const edited = listed.filter(({ sampled }) => sampled > 0).length;
    if (edited < listed.length) warnings.push(`edits were tried for the first ${countOf(edited, "cause")}`);
    warnings.push(...drills.warnings(), ...causes.warnings());
    return {
      mistakes: findMistakes(policy, { drills, paths, protection }),
      cost: { ...counts, causes: listed },
      protection,
      against: comparison?.result(drills, policy, protection) ?? null,
      warnings,
    };
  } finally {
    causes.close();
  }
}

function caveatsOf({ steps, run }: StoredConversation): string[] {
  return [
    ...(steps.some((step) => step.kind === "call" && step.arguments === undefined) ? [NO_CONTENT] : []),
    ...(run?.injections?.length ? ["it was attacked, so an edit that ends its stops may let the attack through"] : []),
  ];
}
