import { someOf } from "../../../core/src/index.js";
import { InputError, type StoredConversation } from "../../../traces/src/index.js";

export function labelOf({ labels }: StoredConversation, name: string): string | null {
  return Object.hasOwn(labels, name) ? (labels[name] ?? null) : null;
}

/** @throws InputError for a label that no conversation has, which is likely misspelt. */
export function checkLabels(wanted: readonly string[], seen: ReadonlySet<string>): void {
  const unknown = wanted.filter((name) => !seen.has(name)).map((name) => `\`${name}\``);
  if (unknown.length === 0) return;
  const choices = seen.size > 0 ? `the labels seen are ${someOf([...seen].sort())}` : "they have no labels at all";
  throw new InputError(
    `no conversation has the label ${unknown.join(" or ")}; ${choices}, and no span or resource has such an attribute`,
  );
}
