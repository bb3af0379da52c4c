import { LIMITS } from "../limits.js";
import { sameItems } from "../same-items.js";
import type { KeptResult } from "./field-index.js";
import type { Passage, TimedPassage } from "./passage.js";
import { TextIndex } from "./text-index.js";

/** A text, and the origins that any value in it gets. A user's message grants `user` and `trusted`, for example. */
export interface Grant extends Passage {
  readonly origins: readonly string[];
  /** Whether a value in it may be an echo, as in a result. An echo gets no origin: see echoes.ts. */
  readonly mayEcho: boolean;
  /** For a result's fields, whose origins don't name their tool. A later policy may withdraw its trust. */
  readonly fieldOf?: string | undefined;
  /** The result with its structure, if the policy needs its fields. */
  readonly result?: KeptResult | undefined;
}

type GrantKind = Pick<Grant, "origins" | "mayEcho" | "fieldOf">;

/** All the texts that give the same origins. */
export interface GrantGroup extends GrantKind {
  readonly index: TextIndex;
}

export type GrantsState = readonly (GrantKind & { readonly passages: readonly TimedPassage[] })[];

/** Keeps a conversation's grants in groups, so that a lookup grows with the kinds of origin and not with the events. */
export class Grants {
  readonly #groups: GrantGroup[] = [];
  readonly #byFirstOrigin = new Map<string | undefined, readonly GrantGroup[]>();
  // Separate budgets, so that a huge untrusted page can't crowd out the user's next message.
  readonly #characters = { trusted: 0, untrusted: 0 };

  get groups(): readonly GrantGroup[] {
    return this.#groups;
  }

  /** What the user wrote. A sub-agent's messages are left out, since they may have been built from a model's words. */
  get userMessages(): readonly Passage[] {
    return this.#byFirstOrigin.get("user")?.find(({ mayEcho }) => !mayEcho)?.index.passages ?? [];
  }

  /** Roughly the bytes that its indexes hold. */
  get weight(): number {
    let weight = 0;
    for (const { index } of this.#groups) weight += index.weight;
    return weight;
  }

  /** Says whether there was room for it. */
  add(grant: Grant, time: number, seq: number | undefined): boolean {
    const { origins, text, identifiers, unlisted } = grant;
    if (text === "" && identifiers.length === 0) return true;
    const budget = budgetOf(origins);
    if (this.#characters[budget] + text.length > LIMITS.originCharacters) return false;
    this.#characters[budget] += this.#groupFor(grant).index.add({ text, identifiers, unlisted, time, seq });
    return true;
  }

  /** Like `add`, for a passage of an earlier `state`. */
  restore(kind: GrantKind, passage: TimedPassage): boolean {
    const budget = budgetOf(kind.origins);
    if (this.#characters[budget] + passage.text.length > LIMITS.originCharacters) return false;
    this.#characters[budget] += this.#groupFor(kind).index.restore(passage);
    return true;
  }

  state(): GrantsState {
    return this.#groups.map(({ index, ...kind }) => ({ ...kind, passages: index.passages }));
  }

  #groupFor({ origins, mayEcho, fieldOf }: GrantKind): GrantGroup {
    const similar = this.#byFirstOrigin.get(origins[0]) ?? [];
    for (const group of similar)
      if (group.mayEcho === mayEcho && group.fieldOf === fieldOf && sameItems(group.origins, origins)) return group;
    const group = { origins, mayEcho, fieldOf, index: new TextIndex() };
    this.#groups.push(group);
    this.#byFirstOrigin.set(origins[0], [...similar, group]);
    return group;
  }
}

function budgetOf(origins: readonly string[]): "trusted" | "untrusted" {
  return origins.includes("trusted") ? "trusted" : "untrusted";
}
