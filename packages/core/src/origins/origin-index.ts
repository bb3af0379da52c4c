import type { Json } from "../content/json.js";
import { LIMITS } from "../limits.js";
import type { Policy } from "../policy/policy.js";
import { sameItems } from "../same-items.js";
import { WEIGHTS } from "../weights.js";
import { Approvals } from "./approvals.js";
import { asEcho } from "./echoes.js";
import { FieldIndex, type KeptResult, type TimedResult } from "./field-index.js";
import { hasWordStartingWith } from "./request-words.js";
import { siteOf } from "./site.js";
import { type Passage, TextIndex, type TimedPassage } from "./text-index.js";
import type { Value } from "./values.js";

/** A text, and the origins that any value in it gets. A user's message grants `user` and `trusted`, for example. */
export interface Grant extends Passage {
  readonly origins: readonly string[];
  /** Whether a value in it may be an echo, as in a result. An echo gets no origin: see echoes.ts. */
  readonly mayEcho: boolean;
  /** For a result's fields, whose origins don't name their tool. A later policy may withdraw its trust. */
  readonly fieldOf?: string | undefined;
  /** The result with its structure, if the policy needs its fields. */
  readonly result?: KeptResult | undefined;
  readonly seq?: number | undefined;
}

/**
 * Why a text that holds a value gives it no origin. `echo`: the agent had put the value in a call before. `lost`: it may
 * have, in a call that isn't on record. `unnamed`: the text is an untrusted message, or an input with no name.
 */
export const DISCOUNTS = ["echo", "lost", "unnamed"] as const;
export type Discount = (typeof DISCOUNTS)[number];

interface Sighting {
  /** The tool, the input's name or the role. */
  readonly name: string;
  readonly passage: TimedPassage;
  readonly discount: Discount | undefined;
}

interface GrantGroup extends Pick<Grant, "origins" | "mayEcho" | "fieldOf"> {
  readonly index: TextIndex;
}

export interface OriginState {
  readonly groups: readonly (Omit<GrantGroup, "index"> & { readonly passages: readonly TimedPassage[] })[];
  /** `held` marks those of a call that may still be stopped. */
  readonly arguments: readonly (TimedPassage & { readonly held?: boolean })[];
  readonly time: number;
  readonly argumentsLostAt: number | null;
  readonly results?: readonly TimedResult[] | undefined;
  readonly approvals?: readonly string[] | undefined;
}

const NEVER = Number.POSITIVE_INFINITY;

/** Answers where a value has been seen. A conversation shares one with its sub-agents. */
export class OriginIndex {
  /** How many passages there was no room for. */
  dropped = 0;
  readonly approvals: Approvals;
  readonly #fields: FieldIndex;
  /** For each `requestedBy` list: how many of the user's messages were searched, or true once one had a word. */
  readonly #requests = new Map<readonly string[], number | true>();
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

  /** The `policy` says how each tool's results are decoded into fields. */
  constructor(state?: OriginState, policy?: Policy) {
    this.approvals = new Approvals(state?.approvals);
    this.#fields = new FieldIndex(policy, state?.results);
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
    let weight = this.#arguments.weight + this.#fields.weight + WEIGHTS.character * characters;
    weight += WEIGHTS.key * this.approvals.size;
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

  /** Whether the value has a `field` origin, such as `field:inbox#from`. */
  isField(value: Value, origin: string): boolean {
    const time = this.#fields.earliest(value, origin);
    return time !== undefined && time < this.#echoesFrom(value);
  }

  /** Whether the value stood in an input or a result. Capitals or an anchor could carry data, so they must be there too. */
  hasSeen(value: Value): boolean {
    const { text, key } = value;
    const written = key?.startsWith("url:") ? text.replace(/^https?:\/\/|\/$/g, "") : text;
    // The case of a URL's path and query is part of its key.
    const free = key?.startsWith("url:") ? written.replace(/[/?][^#]*/, "") : written;
    const isPlain = free === free.toLowerCase() && !free.includes("#");
    const gives = this.#giving(value);
    return this.#groups.some((group) => {
      if (!gives(group)) return false;
      const { index, mayEcho } = group;
      return (
        isPlain ||
        index.holdsVerbatim(written, index.earliest(value, false) ?? 0, mayEcho ? this.#echoesFrom(value) : NEVER)
      );
    });
  }

  isOnTrustedSite(value: Value): boolean {
    const site = siteOf(value);
    if (site === undefined) return false;
    return this.#groups.some(
      (group) => group.origins.includes("trusted") && group.index.urlsOn(site).some((url) => this.#giving(url)(group)),
    );
  }

  /** Whether a message that the user wrote has a word that starts with one of these. */
  userSaid(words: readonly string[]): boolean {
    const searched = this.#requests.get(words) ?? 0;
    if (searched === true) return true;
    // What a sub-agent is given as the user's may have been built from a model's words.
    const messages = this.#byFirstOrigin.get("user")?.find(({ mayEcho }) => !mayEcho)?.index.passages ?? [];
    const said = messages.slice(searched).some(({ text }) => hasWordStartingWith(text, words));
    this.#requests.set(words, said || messages.length);
    return said;
  }

  /** The first text that holds the value, whether or not that gives it an origin. */
  firstSighting(value: Value): Sighting | undefined {
    let first: { group: GrantGroup; time: number } | undefined;
    let discount: Discount | undefined;
    const gives = this.#giving(value);
    for (const group of this.#groups) {
      const time = group.index.earliest(value, false);
      if (time === undefined) continue;
      if (time < (first?.time ?? NEVER)) first = { group, time };
      if (!gives(group)) discount ??= time > (this.#arguments.earliest(asEcho(value), true) ?? NEVER) ? "echo" : "lost";
    }
    const passage = first?.group.index.passages.find(({ time }) => time === first.time);
    if (!first || !passage) return undefined;
    const { origins, fieldOf } = first.group;
    const name = fieldOf ?? origins[0]?.replace(/^(?:tool|input):/, "") ?? "untrusted input";
    return { name, passage, discount: origins.length === 0 && gives(first.group) ? "unnamed" : discount };
  }

  /** The fields of the result that was granted at this time, if it was kept. */
  recordsAt(time: number): Json {
    return this.#fields.recordsAt(time);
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
      results: this.#fields.state(),
      approvals: this.approvals.state(),
    };
  }

  /** Says whether a group gives the value its origins. The arguments are searched once, and only if that matters. */
  #giving(value: Value): (group: GrantGroup) => boolean {
    let echoesFrom: number | undefined;
    return ({ index, mayEcho }) => {
      const time = index.earliest(value, false);
      if (time === undefined || !mayEcho) return time !== undefined;
      echoesFrom ??= this.#echoesFrom(value);
      return time < echoesFrom;
    };
  }

  /** From this time on, a result that holds the value may only be repeating the agent. */
  #echoesFrom(value: Value): number {
    return Math.min(this.#arguments.earliest(asEcho(value), true) ?? NEVER, this.#argumentsLostAt ?? NEVER);
  }

  #store({ origins, mayEcho, fieldOf, text, identifiers, result, seq }: Grant, time: number): void {
    const budget = origins.includes("trusted") ? "trusted" : "untrusted";
    if (text === "" && identifiers.length === 0) return;
    if (this.#characters[budget] + text.length > LIMITS.originCharacters) {
      this.dropped++;
      return;
    }
    const added = this.#indexFor(origins, mayEcho, fieldOf).add({ text, identifiers, time, seq });
    this.#characters[budget] += added;
    if (result && added > 0 && !this.#fields.add({ ...result, time })) this.dropped++;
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
