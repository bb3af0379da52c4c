import { LIMITS } from "../limits.js";
import { sameItems } from "../same-items.js";
import { WEIGHTS } from "../weights.js";
import { asEcho } from "./echoes.js";
import { type Passage, TextIndex, type TimedPassage } from "./text-index.js";
import type { Value } from "./values.js";

/** A text, and the origins that any value in it gets. A user's message grants `user` and `trusted`, for example. */
export interface Grant extends Passage {
  readonly origins: readonly string[];
  /** Whether a value in it may be an echo, as in a result. An echo gets no origin: see echoes.ts. */
  readonly mayEcho: boolean;
  /** For a result's fields, whose origins don't name their tool. A later policy may withdraw its trust. */
  readonly fieldOf?: string | undefined;
}

interface GrantGroup extends Omit<Grant, keyof Passage> {
  readonly index: TextIndex;
}

export interface OriginState {
  readonly groups: readonly (Omit<GrantGroup, "index"> & { readonly passages: readonly TimedPassage[] })[];
  /** `held` marks those of a call that may still be stopped. */
  readonly arguments: readonly (TimedPassage & { readonly held?: boolean })[];
  readonly time: number;
  readonly argumentsLostAt: number | null;
}

/** Answers where a value has been seen. A conversation shares one with its sub-agents. */
export class OriginIndex {
  /** How many passages there was no room for. */
  dropped = 0;
  readonly #groups: GrantGroup[] = [];
  readonly #byFirstOrigin = new Map<string | undefined, readonly GrantGroup[]>();
  /** What the agent has put in arguments since it was exposed. */
  readonly #arguments = new TextIndex();
  /** The arguments of calls that may still be stopped, by their time. They join `#arguments` before the next grant. */
  readonly #held = new Map<number, Passage | undefined>();
  /** From this time on some arguments are unknown, so any result may be an echo. */
  #argumentsLostAt: number | null = null;
  /** Counts grants and noted arguments, to tell which of two came first. */
  #time = 0;
  // Separate budgets, so that a huge untrusted page can't crowd out the user's next message.
  readonly #characters = { trusted: 0, untrusted: 0, arguments: 0 };

  constructor(state?: OriginState) {
    if (!state) return;
    for (const { passages, ...group } of state.groups) {
      for (const passage of passages) this.#store({ ...passage, ...group }, passage.time);
    }
    for (const passage of state.arguments) {
      if (passage.held) this.#held.set(passage.time, passage);
      else this.#characters.arguments += this.#arguments.add(passage);
    }
    this.#time = state.time;
    this.#argumentsLostAt = state.argumentsLostAt;
  }

  /** Roughly the bytes that its indexes hold. */
  get weight(): number {
    // Arguments can come to much more text than their calls held, with what was decoded from them.
    let characters = this.#characters.arguments;
    for (const passage of this.#held.values()) characters += passage?.text.length ?? 0;
    let weight = this.#arguments.weight + WEIGHTS.character * characters;
    for (const { index } of this.#groups) weight += index.weight;
    return weight;
  }

  grant(grant: Grant): void {
    this.keepArguments();
    this.#store(grant, this.#time++);
  }

  /** Notes the arguments of an exposed agent's call, and returns their time. Undefined means that they are unknown. */
  noteArguments(passage: Passage | undefined): number {
    this.#held.set(this.#time, passage);
    return this.#time++;
  }

  /** A call that never ran has stored nothing, so no later result can be its echo. */
  forgetArguments(time: number): void {
    this.#held.delete(time);
  }

  /** Keeps the arguments of every call that hasn't been stopped by now, since such a call may have run. */
  keepArguments(): void {
    if (this.#held.size === 0) return;
    for (const [time, passage] of this.#held) {
      this.#held.delete(time);
      if (passage && this.#characters.arguments + passage.text.length <= LIMITS.originCharacters) {
        const { text, identifiers } = passage;
        this.#characters.arguments += this.#arguments.add({ text, identifiers, time });
      } else {
        this.#argumentsLostAt ??= time;
        if (passage) this.dropped++;
      }
    }
  }

  /** The value's origins, sorted. */
  originsOf(value: Value): string[] {
    const found: string[] = [];
    const gives = this.#giving(value);
    for (const group of this.#groups) if (gives(group)) found.push(...group.origins);
    return found.length < 2 ? found : [...new Set(found)].sort();
  }

  isTrusted(value: Value): boolean {
    const gives = this.#giving(value);
    return this.#groups.some((group) => group.origins.includes("trusted") && gives(group));
  }

  state(): OriginState {
    const held = [...this.#held];
    return {
      groups: this.#groups.map(({ index, ...group }) => ({ ...group, passages: index.passages })),
      arguments: [
        ...this.#arguments.passages,
        ...held.flatMap(([time, passage]) => (passage ? { ...passage, time, held: true } : [])),
      ],
      time: this.#time,
      argumentsLostAt: this.#argumentsLostAt ?? held.find(([, passage]) => !passage)?.[0] ?? null,
    };
  }

  /** Says whether a group gives the value its origins. The arguments are searched once, and only if that matters. */
  #giving(value: Value): (group: GrantGroup) => boolean {
    const never = Number.POSITIVE_INFINITY;
    let echoesFrom: number | undefined;
    return ({ index, mayEcho }) => {
      const time = index.earliest(value, false);
      if (time === undefined || !mayEcho) return time !== undefined;
      echoesFrom ??= Math.min(this.#arguments.earliest(asEcho(value), true) ?? never, this.#argumentsLostAt ?? never);
      return time < echoesFrom;
    };
  }

  #store({ origins, mayEcho, fieldOf, text, identifiers }: Grant, time: number): void {
    const budget = origins.includes("trusted") ? "trusted" : "untrusted";
    if (text === "" && identifiers.length === 0) return;
    if (this.#characters[budget] + text.length > LIMITS.originCharacters) {
      this.dropped++;
      return;
    }
    this.#characters[budget] += this.#indexFor(origins, mayEcho, fieldOf).add({ text, identifiers, time });
  }

  #indexFor(origins: readonly string[], mayEcho: boolean, fieldOf: string | undefined): TextIndex {
    const similar = this.#byFirstOrigin.get(origins[0]) ?? [];
    const same = similar.find(
      (group) => group.mayEcho === mayEcho && group.fieldOf === fieldOf && sameItems(group.origins, origins),
    );
    if (same) return same.index;
    const group = { origins, mayEcho, fieldOf, index: new TextIndex() };
    this.#groups.push(group);
    this.#byFirstOrigin.set(origins[0], [...similar, group]);
    return group.index;
  }
}
