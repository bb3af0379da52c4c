import { LRUCache } from "lru-cache";
import { own, type Policy } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { applyEdit, entryOf } from "../check/policy-edit.js";
import { draftFor } from "../draft/draft.js";

const editedPolicies = new LRUCache<string, Policy>({ max: 200 });

/**
 * Adds the draft's guard to each of `tools` that the policy judges by distance alone. The result is only for finding
 * evidence. Without a guard nothing says which argument is the target, so an attack would look like any other call that
 * came soon after a source.
 */
export function withGuessedGuards(policy: Policy, tools: readonly string[], conversation: StoredConversation): Policy {
  const unguarded = [...new Set(tools)].filter((tool) => !policy.tool(tool).guards?.length && !policy.tool(tool).acts);
  if (unguarded.length === 0) return policy;
  const drafted = draftFor(conversation).input.tools ?? {};
  const guards = unguarded.sort().flatMap((tool) => {
    const guard = own(drafted, tool)?.guard;
    return guard ? { tool, guard } : [];
  });
  if (guards.length === 0) return policy;

  const key = JSON.stringify([policy.hash, guards]);
  const guarded =
    editedPolicies.get(key) ??
    guards.reduce(
      (each, { tool, guard }) =>
        applyEdit(each, { tool, entry: { ...entryOf(each, tool), guard }, summary: "", risk: "" }) ?? each,
      policy,
    );
  editedPolicies.set(key, guarded);
  return guarded;
}
