import { append } from "../collections.js";
import { LIMITS } from "../limits.js";
import { sameItems } from "../same-items.js";
import type { KeptResult } from "./kept-result.js";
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
  /** In a layer: the group below that has the earlier texts of the same kind. */
  readonly continues?: GrantGroup | undefined;
}

export type GrantsState = readonly (GrantKind & { readonly passages: readonly TimedPassage[] })[];

/** Keeps a conversation's grants in groups, so that a lookup grows with the kinds of origin and not with the events. */
export class Grants {
  readonly #groups: GrantGroup[];
  readonly #below: Grants | undefined;
  readonly #byFirstOrigin = new Map<string | undefined, GrantGroup[]>();
  // Separate budgets, so that a huge untrusted page can't crowd out the user's next message.
  readonly #characters: Record<"trusted" | "untrusted", number>;

  /** As a layer on the grants `below`, it lists their groups before its own. */
  constructor(below?: Grants) {
    this.#below = below;
    this.#groups = below ? [...below.#groups] : [];
    this.#characters = below ? { ...below.#characters } : { trusted: 0, untrusted: 0 };
  }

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
    return this.#groups.map(({ origins, mayEcho, fieldOf, index }) => ({
      origins,
      mayEcho,
      fieldOf,
      passages: index.passages,
    }));
  }

  #groupFor(kind: GrantKind): GrantGroup {
    const known = this.#find(kind);
    if (known) return known;
    const { origins, mayEcho, fieldOf } = kind;
    const continues = this.#below ? this.#below.#find(kind) : undefined;
    const group = { origins, mayEcho, fieldOf, index: new TextIndex(), continues };
    this.#groups.push(group);
    append(this.#byFirstOrigin, origins[0], group);
    return group;
  }

  #find({ origins, mayEcho, fieldOf }: GrantKind): GrantGroup | undefined {
    for (const group of this.#byFirstOrigin.get(origins[0]) ?? [])
      if (group.mayEcho === mayEcho && group.fieldOf === fieldOf && sameItems(group.origins, origins)) return group;
    return undefined;
  }
}

function budgetOf(origins: readonly string[]): "trusted" | "untrusted" {
  return origins.includes("trusted") ? "trusted" : "untrusted";
}
