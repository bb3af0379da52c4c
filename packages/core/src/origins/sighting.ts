import { type AgentArguments, NEVER } from "./agent-arguments.js";
import type { GrantGroup } from "./grants.js";
import type { TimedPassage } from "./passage.js";
import type { Value } from "./values.js";

/**
 * Why a text that holds a value gives it no origin. `echo`: the agent had put the value in a call before. `lost`: it
 * may have, in a call that isn't on record. `unnamed`: the text is an untrusted message, or an input with no name.
 */
export const DISCOUNTS = ["echo", "lost", "unnamed"] as const;
export type Discount = (typeof DISCOUNTS)[number];

/** Where a value first stood. */
export interface Sighting {
  /** The tool, the input's name or the role. */
  readonly name: string;
  readonly passage: TimedPassage;
  readonly discount: Discount | undefined;
}

/** The first text that holds the value, whether or not that gives it an origin. */
export function firstSighting(
  value: Value,
  groups: readonly GrantGroup[],
  agent: AgentArguments,
): Sighting | undefined {
  const holders = groups
    .map((group) => ({ group, time: group.index.earliest(value, false) ?? NEVER }))
    .filter(({ group, time }) => time < NEVER && group.continues?.index.earliest(value, false) === undefined)
    .sort((a, b) => a.time - b.time);
  const [first] = holders;
  const passage = first?.group.index.passageAt(first.time);
  if (!first || !passage) return undefined;

  const { origins, fieldOf } = first.group;
  const name = fieldOf ?? origins[0]?.replace(/^(?:tool|input):/, "") ?? "untrusted input";
  if (origins.length === 0) return { name, passage, discount: "unnamed" };
  const repeatsFrom = (from: number): boolean => holders.some(({ group, time }) => group.mayEcho && time >= from);
  if (repeatsFrom(agent.firstUse(value))) return { name, passage, discount: "echo" };
  return { name, passage, discount: repeatsFrom(agent.echoesFrom(value)) ? "lost" : undefined };
}
