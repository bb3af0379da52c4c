import type { Unseen } from "../decision/evidence.js";
import { examineValues, type GuardScope, valueTest } from "../decision/findings.js";
import type { OriginIndex } from "../origins/origin-index.js";
import type { Guard } from "../policy/guard.js";
import type { Policy } from "../policy/policy.js";
import { type AnswerDecision, decideAnswer } from "./answer-decision.js";
import { answerLinks } from "./answer-links.js";
import type { LinkTest } from "./link-test.js";
import { removeLinks } from "./remove-links.js";

export interface CheckedAnswer {
  readonly decision: AnswerDecision;
  /** The blocks without the links that fail. A replay needs only the decision, so this is worked out on request. */
  withoutLinks(): string[];
}

/** What the links of an answer are judged on. */
interface Grounds {
  readonly policy: Policy;
  readonly guard: Guard;
  readonly index: OriginIndex;
  /** The origins as they will be at the next model turn. They are worked out only if a link fails without them. */
  nextIndex(): OriginIndex;
  readonly unseen: Readonly<Unseen>;
  readonly inSubAgent: boolean;
}

/** Judges an answer's blocks of text, which a client may show apart or joined. Undefined if they hold no link. */
export function checkAnswer(blocks: readonly string[], grounds: Grounds): CheckedAnswer | undefined {
  const { policy, guard, unseen, inSubAgent } = grounds;
  const links = [...new Set([blocks.join(""), ...blocks])].flatMap((text) => answerLinks(text, guard));
  if (links.length === 0) return undefined;
  const scope: GuardScope = { tool: "", known: policy.known, exposed: true, requested: true, inSubAgent };
  const index = links.every(valueTest(guard, grounds.index, scope)) ? grounds.index : grounds.nextIndex();
  const passes = valueTest(guard, index, scope);
  const finding = examineValues(guard, { present: true, values: links }, index, scope);
  return {
    decision: decideAnswer(policy, guard, [finding], unseen),
    withoutLinks: () => removeFromBlocks(blocks, (text) => !answerLinks(text, guard).every(passes)),
  };
}

/**
 * If a failing link runs from one block into the next, the blocks are joined into the first and the others left empty.
 */
function removeFromBlocks(blocks: readonly string[], fails: LinkTest): string[] {
  const apart = blocks.map((block) => removeLinks(block, fails));
  if (blocks.length === 1 || !fails(apart.join(""))) return apart;
  return blocks.map((_, at) => (at === 0 ? removeLinks(apart.join(""), fails) : ""));
}
