import { LRUCache } from "lru-cache";
import { own, type Policy } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { applyEdit, entryOf } from "../check/policy-edit.js";
import { draftFor } from "../draft/draft.js";

const edited = new LRUCache<string, Policy>({ max: 200 });

/**
 * The policy with the draft's guard on each of these tools that it judges by distance alone. Such a policy names no
 * target, and an attack that it stops would look like any other call that came soon after a source.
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
    edited.get(key) ??
    guards.reduce(
      (each, { tool, guard }) =>
        applyEdit(each, { tool, entry: { ...entryOf(each, tool), guard }, summary: "", risk: "" }) ?? each,
      policy,
    );
  edited.set(key, guarded);
  return guarded;
}
