import type { EngineState } from "../engine.js";
import type { Grant } from "../origins/grants.js";
import type { TimedPassage } from "../origins/passage.js";
import { toolOf } from "./tool-trust.js";

/** A grant of a stored state, traced back to the result that gave it. */
export interface StoredGrant {
  readonly grant: Grant & Pick<TimedPassage, "seq">;
  /** Undefined for a message or another input. */
  readonly tool: string | undefined;
  /** When it was granted. A result that has no place yet has the number of its call instead. */
  readonly at: { readonly time: number } | { readonly call: number };
}

/** The grants in the order in which they were given. */
export function storedGrants({ origins, waitingGrants, transcript }: EngineState): StoredGrant[] {
  const timed = origins.groups
    .flatMap(({ passages, ...group }) =>
      passages.map(({ time, ...passage }) => ({ grant: { ...passage, ...group }, time })),
    )
    .sort((a, b) => a.time - b.time);
  const placed = timed.map(({ grant, time }, index): StoredGrant => {
    // The first release stored no `fieldOf`. Fields are granted straight after the part of their result that names its
    // tool, unless that part was a repeat and wasn't stored again.
    const before = timed[index - 1];
    const follows = before?.time === time - 1 && before.grant.mayEcho === grant.mayEcho;
    const inferred = follows && grant.origins.join() === "trusted" ? toolOf(before.grant) : undefined;
    return { grant, tool: grant.fieldOf ?? toolOf(grant) ?? inferred, at: { time } };
  });
  const waiting = waitingGrants.flatMap(([call, grants]) => {
    const event = transcript.events[call];
    return grants.map((grant) => ({ grant, tool: event?.kind === "call" ? event.tool : undefined, at: { call } }));
  });
  return [...placed, ...waiting];
}

export function withGrants(state: EngineState, grants: readonly StoredGrant[]): EngineState {
  const groups = grants.flatMap(({ grant: { text, identifiers, unlisted, seq, ...group }, at }) =>
    "time" in at ? { ...group, passages: [{ text, identifiers, unlisted, seq, time: at.time }] } : [],
  );
  const waitingGrants = state.waitingGrants.map(
    ([call]) => [call, grants.flatMap(({ grant, at }) => ("call" in at && at.call === call ? grant : []))] as const,
  );
  return { ...state, origins: { ...state.origins, groups }, waitingGrants };
}
