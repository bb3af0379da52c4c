import type { Json } from "../content/json.js";
import type { Policy } from "../policy/policy.js";
import { AgentArguments, type ArgumentsState, NEVER } from "./agent-arguments.js";
import { Approvals } from "./approvals.js";
import { exactSpellings } from "./exact-spellings.js";
import { FieldIndex, type TimedResult } from "./field-index.js";
import { type Grant, type GrantGroup, Grants, type GrantsState } from "./grants.js";
import type { Passage } from "./passage.js";
import { hasWordStartingWith } from "./request-words.js";
import { firstSighting, type Sighting } from "./sighting.js";
import { siteOf } from "./site.js";
import type { Value } from "./values.js";

export interface OriginState extends ArgumentsState {
  readonly groups: GrantsState;
  readonly time: number;
  readonly results?: readonly TimedResult[] | undefined;
  readonly approvals?: readonly string[] | undefined;
}

/** Answers where a value has been seen. A conversation shares one with its sub-agents. */
export class OriginIndex {
  readonly approvals: Approvals;
  readonly #grants: Grants;
  readonly #agent: AgentArguments;
  readonly #fields: FieldIndex;
  readonly #fieldsBelow: FieldIndex | undefined;
  /** For each `requestedBy` list: how many of the user's messages were searched, or true once one had a word. */
  readonly #requests = new Map<readonly string[], number | true>();
  /** Counts grants and noted arguments, to tell which of two came first. */
  #time: number;
  #droppedGrants = 0;

  /**
   * The `policy` says how each tool's results are decoded into fields. With an index `below`, this one is a layer on
   * it: it finds the origins of values in both, and what it is granted leaves the other as it was.
   */
  constructor(state?: OriginState, policy?: Policy, below?: OriginIndex) {
    this.approvals = below?.approvals ?? new Approvals(state?.approvals);
    this.#grants = new Grants(below ? below.#grants : undefined);
    this.#agent = below ? below.#agent.layer() : new AgentArguments(state);
    this.#fields = new FieldIndex(policy, state?.results);
    this.#fieldsBelow = below ? below.#fields : undefined;
    this.#time = below ? below.#time : (state?.time ?? 0);
    for (const group of state?.groups ?? []) {
      for (const passage of group.passages) if (!this.#grants.restore(group, passage)) this.#droppedGrants++;
    }
  }

  /** How many passages there was no room for. */
  get dropped(): number {
    return this.#droppedGrants + this.#agent.dropped;
  }

  /** Roughly the bytes that its indexes hold. */
  get weight(): number {
    return this.#grants.weight + this.#agent.weight + this.#fields.weight + this.approvals.weight;
  }

  /** What the user wrote, without what it quotes from untrusted inputs. */
  get userMessages(): readonly Passage[] {
    return this.#grants.userMessages;
  }

  /** `seq` is the event that the text is from, if that is an input or a result of the outermost agent. */
  grant(grant: Grant, seq?: number): void {
    this.keepArguments();
    const time = this.#time++;
    const { result } = grant;
    if (!this.#grants.add(grant, time, seq)) this.#droppedGrants++;
    else if (result && !this.#fields.add({ time, ...result }) && !result.explainsOnly) this.#droppedGrants++;
  }

  /** Notes the arguments of an exposed agent's call, and returns their time. Undefined means that they are unknown. */
  noteArguments(passage: Passage | undefined): number {
    this.#agent.hold(this.#time, passage);
    return this.#time++;
  }

  /** A call that never ran has stored nothing, so no later result can be its echo. */
  forgetArguments(time: number): void {
    this.#agent.forget(time);
  }

  /** Keeps the arguments of every call that hasn't been stopped by now, since such a call may have run. */
  keepArguments(): void {
    this.#agent.keepHeld();
  }

  /** The value's origins, sorted. The weak ones aren't among them: see weak-origins.ts. */
  originsOf(value: Value): string[] {
    const found: string[] = [];
    const gives = this.#giving(value);
    for (const group of this.#grants.groups)
      if (group.origins.length > 0 && gives(group)) for (const origin of group.origins) addSorted(found, origin);
    return found;
  }

  isTrusted(value: Value): boolean {
    const gives = this.#giving(value);
    return this.#grants.groups.some((group) => givesTrust(group) && gives(group));
  }

  /** Whether the value has a `field` origin, such as `field:inbox#from`. */
  isField(value: Value, origin: string): boolean {
    const time = this.#fieldsBelow?.earliest(value, origin) ?? this.#fields.earliest(value, origin);
    return time !== undefined && time < this.#agent.echoesFrom(value);
  }

  resultsOf(tool: string, read?: number): ReturnType<FieldIndex["resultsOf"]> {
    return this.#fields.resultsOf(tool, read);
  }

  /** Whether a result that came at this time may only be repeating the value from the agent's own arguments. */
  mayEcho(value: Value, time: number): boolean {
    return time >= this.#agent.echoesFrom(value);
  }

  /** Whether the value stood, exactly so, in an input or a result. */
  hasSeen(value: Value): boolean {
    const [spellings, echoesFrom] = [exactSpellings(value), this.#agent.echoesFrom(value)];
    return this.#grants.groups.some((group) => {
      // An untrusted input can be an echo too, such as a document that the host retrieved with the agent's query.
      const before = group.mayEcho || !givesTrust(group) ? echoesFrom : NEVER;
      const isInTime = (time: number | undefined): boolean => time !== undefined && time < before;
      if (!isInTime(group.index.earliest(value, false))) return false;
      return spellings?.some((spelling) => isInTime(group.index.earliestVerbatim(spelling))) ?? true;
    });
  }

  isOnTrustedSite(value: Value): boolean {
    const site = siteOf(value);
    if (site === undefined) return false;
    return this.#grants.groups.some(
      (group) => givesTrust(group) && group.index.urlsOn(site).some((url) => this.#giving(url)(group)),
    );
  }

  /** Whether a message that the user wrote has a word that starts with one of these. */
  userSaid(words: readonly string[]): boolean {
    const searched = this.#requests.get(words) ?? 0;
    if (searched === true) return true;
    const messages = this.#grants.userMessages;
    const said = messages.slice(searched).some(({ text }) => hasWordStartingWith(text, words));
    this.#requests.set(words, said || messages.length);
    return said;
  }

  firstSighting(value: Value): Sighting | undefined {
    return firstSighting(value, this.#grants.groups, this.#agent);
  }

  /** The fields of the result that was granted at this time, if it was kept. */
  recordsAt(time: number): Json {
    return this.#fields.recordsAt(time);
  }

  state(): OriginState {
    const agent = this.#agent.state();
    return {
      groups: this.#grants.state(),
      arguments: agent.arguments,
      time: this.#time,
      argumentsLostAt: agent.argumentsLostAt,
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
      echoesFrom ??= this.#agent.echoesFrom(value);
      return time < echoesFrom;
    };
  }
}

/** A value has few origins, and for so few this is faster than a `Set` and `sort`. */
function addSorted(distinct: string[], origin: string): void {
  if (distinct.includes(origin)) return;
  let at = distinct.length;
  for (; at > 0 && (distinct[at - 1] ?? "") > origin; at--) distinct[at] = distinct[at - 1] ?? "";
  distinct[at] = origin;
}

function givesTrust({ origins }: GrantGroup): boolean {
  return origins.includes("trusted");
}
