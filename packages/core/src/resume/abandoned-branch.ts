import { digest } from "../digest.js";
import type { EngineState } from "../engine.js";
import { exposes } from "../graph/events.js";
import type { OriginState } from "../origins/origin-index.js";
import type { TimedPassage } from "../origins/text-index.js";

export interface Joined {
  readonly state: EngineState;
  /** The abandoned branch read a source or used a plan, and the caller must record that turns were lost. */
  readonly mattered: boolean;
}

/**
 * Goes on from `kept`, when the same conversation also went another way, as in a request that failed here and was
 * retried on another replica. What the abandoned branch's tools stored is still stored, so its arguments are carried over.
 *
 * @param madeCalls Whether that branch may have made calls. Events can't show it: a retry makes the same ones again.
 */
export function joinBranches(kept: EngineState, abandoned: EngineState, madeCalls: boolean): Joined {
  const { events, finished } = abandoned.transcript;
  const differs = events.findIndex((event, seq) => !isSame(event, kept.transcript.events[seq]));
  const shared = differs < 0 ? events.length : differs;
  const branch = events.slice(shared);
  const keptResults = [
    ...kept.transcript.events.filter((event) => event.kind === "result"),
    ...kept.transcript.finished,
  ];
  const isShared = (call: number): boolean =>
    call < shared && keptResults.some((result) => result.call === call && exposes({ kind: "result", ...result }));
  const readSource =
    branch.some(exposes) || finished.some((result) => exposes({ kind: "result", ...result }) && !isShared(result.call));
  const usedPlan =
    abandoned.progress.plan !== undefined && (madeCalls || !isSame(abandoned.progress.plan, kept.progress.plan));
  return {
    state: { ...kept, origins: withArguments(kept.origins, abandoned.origins) },
    mattered: readSource || usedPlan,
  };
}

function withArguments(kept: OriginState, abandoned: OriginState): OriginState {
  const passagesOf = (state: OriginState): TimedPassage[] => [
    ...state.arguments,
    ...state.groups.flatMap(({ passages }) => passages),
  ];
  const keptTexts = new Map(passagesOf(kept).map(({ time, text }) => [time, text]));
  const isOwn = ({ time, text }: TimedPassage): boolean => keptTexts.get(time) !== text;
  // The two branches' clocks can't be compared, so these count from just after the last passage before they part.
  const passages = passagesOf(abandoned).sort((a, b) => a.time - b.time);
  const firstOwn = passages.findIndex(isOwn);
  const parted = ((firstOwn < 0 ? passages.at(-1) : passages[firstOwn - 1])?.time ?? -1) + 1;
  const carried = abandoned.arguments
    .filter(isOwn)
    .map(({ text, identifiers }) => ({ text, identifiers, time: parted }));
  const lostAt = abandoned.argumentsLostAt === null ? null : Math.min(abandoned.argumentsLostAt, parted);
  return {
    ...kept,
    arguments: [...kept.arguments, ...carried].sort((a, b) => a.time - b.time),
    argumentsLostAt: lostAt === null ? kept.argumentsLostAt : Math.min(lostAt, kept.argumentsLostAt ?? lostAt),
  };
}

function isSame(one: unknown, other: unknown): boolean {
  return digest(one, 32) === digest(other, 32);
}
