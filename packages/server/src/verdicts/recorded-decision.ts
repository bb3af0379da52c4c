import { ATTRIBUTE, type Decision, RULE_NAMES, type Verdict } from "../../../core/src/index.js";
import { countIn, isFlagged, type Span, textIn } from "../../../traces/src/index.js";

const VERDICTS: readonly Verdict[] = ["allow", "block", "ask", "unknown"];

/** What a live gate wrote on the call's span, which holds even if other spans are lost. Undefined if none did. */
export function recordedDecision(span: Span, replayed: Decision): Decision | undefined {
  const { attributes } = span;
  if (attributes[ATTRIBUTE.policyHash] === undefined) return undefined;
  const rule = RULE_NAMES.find((each) => each === attributes[ATTRIBUTE.rule]);
  const sequence = countIn(attributes[ATTRIBUTE.sequenceDistance]);
  const influence = countIn(attributes[ATTRIBUTE.influenceDistance]);
  const conservative = countIn(attributes[ATTRIBUTE.conservativeDistance]);
  const gap = countIn(attributes[ATTRIBUTE.gap]);
  const whole = sequence !== undefined && influence !== undefined && conservative !== undefined && gap !== undefined;
  const sensitive = isFlagged(span, ATTRIBUTE.sensitive);
  const verdict = VERDICTS.find((each) => each === attributes[ATTRIBUTE.verdict]) ?? (sensitive ? "unknown" : "allow");
  // The replay's path and origins explain the verdict only if the replay came to the same one.
  const agrees = verdict === replayed.verdict && rule === replayed.rule;
  const reason = textIn(attributes[ATTRIBUTE.reason]) ?? "";
  return {
    ...(agrees ? replayed : { tool: replayed.tool, enforced: false, reason, path: [] }),
    sensitive,
    verdict,
    ...(rule && { rule }),
    distances: whole ? { sequence, influence, conservative, gap } : undefined,
  };
}
