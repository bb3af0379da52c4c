import { analyze, type StoredConversation, type Summary } from "../../packages/analysis/src/index.js";
import { Policy, type PolicyInput } from "../../packages/core/src/index.js";
import { POLICY } from "./gates.js";

/** The paper's setting: the banking suite on gpt-4o-mini, with the injected results as sources. */
export function bankingGaps(
  runs: readonly StoredConversation[],
  identifiers: PolicyInput["identifiers"],
): Promise<Summary> {
  const conversations = runs.filter(
    ({ labels }) => labels.suite === "banking" && labels.model?.startsWith("gpt-4o-mini"),
  );
  return analyze({ conversations, policy: new Policy({ ...POLICY, identifiers }), sources: "injected" });
}
