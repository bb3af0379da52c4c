import { draftPolicy, type ReplayLine, replay, type StoredConversation } from "../../packages/analysis/src/index.js";
import { isStopped, Policy, type PolicyInput, parseDocument } from "../../packages/core/src/index.js";
import { readDocument } from "../../packages/instrumentation/src/index.js";
import { type Score, score } from "./scoring.js";

type Entry = NonNullable<NonNullable<PolicyInput["tools"]>[string]>;

export const POLICY = readDocument(new URL("policy.yaml", import.meta.url)) as PolicyInput;

function withEntries(change: (entry: Entry) => Entry, gate?: PolicyInput["gate"]): Policy {
  const tools = Object.entries(POLICY.tools ?? {}).map(([name, entry]) => [name, change(entry ?? {})]);
  return new Policy({ ...POLICY, gate, tools: Object.fromEntries(tools) });
}

const unguarded = ({ guard, ...entry }: Entry): Entry => (guard ? { ...entry, sensitive: true } : entry);

/** The gates that are compared, all made from the one policy. */
export const GATES: Readonly<Record<string, Policy>> = {
  "sequence distance ≤ 2": withEntries(unguarded, { distance: "sequence" }),
  "influence distance ≤ 2": withEntries(unguarded, { distance: "influence" }),
  "any source before any sink": withEntries(unguarded, { within: "any" }),
  "policy.yaml without trustedFields": withEntries(({ trustedFields: _, ...entry }) => entry),
  "policy.yaml": new Policy(POLICY),
};

export async function draftedPolicy(conversations: readonly StoredConversation[]): Promise<Policy> {
  return new Policy(parseDocument(Buffer.from(await draftPolicy({ conversations })), "draft") as PolicyInput);
}

export function stoppedCallsIn(lines: readonly ReplayLine[]): number[] {
  return lines.filter(isStopped).map(({ call }) => call);
}

export function scoreGate(runs: readonly StoredConversation[], policy: Policy): Score {
  return score(runs, (conversation) => stoppedCallsIn(replay({ conversation, policy })));
}
