import { joinChecks } from "../checks/checker-state.js";
import { digest } from "../digest.js";
import type { EngineState } from "../engine.js";
import { exposes, resultExposes } from "../graph/events.js";
import type { OriginState } from "../origins/origin-index.js";
import type { TimedPassage } from "../origins/passage.js";

/**
 * Goes on from `kept` when the same conversation also went another way, as when a request failed here and was retried
 * on another replica. Whatever the abandoned branch's tools stored can still come back, so its arguments are carried over.
 *
 * @param madeCalls Whether that branch may have made calls. Events can't show it: a retry makes the same ones again.
 * @returns `mattered` if that branch read a source or used a plan. The caller must then record that turns were lost.
 */
export function joinBranches(
  kept: EngineState,
  abandoned: EngineState,
  madeCalls: boolean,
): { state: EngineState; mattered: boolean } {
  const { events, finished } = abandoned.transcript;
  const differs = events.findIndex((event, seq) => !isSame(event, kept.transcript.events[seq]));
  const shared = differs < 0 ? events.length : differs;
  const branch = events.slice(shared);
  const keptResults = [
    ...kept.transcript.events.filter((event) => event.kind === "result"),
    ...kept.transcript.finished,
  ];
  const isShared = (call: number): boolean =>
    call < shared && keptResults.some((result) => result.call === call && resultExposes(result));
  const readSource = branch.some(exposes) || finished.some((result) => resultExposes(result) && !isShared(result.call));
  const usedPlan =
    abandoned.progress.plan !== undefined && (madeCalls || !isSame(abandoned.progress.plan, kept.progress.plan));
  return {
    state: {
      ...kept,
      origins: withArguments(kept.origins, abandoned.origins),
      checks: joinChecks(kept, abandoned, madeCalls),
    },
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
  // Each branch counted time for itself, so the abandoned arguments are all dated to the moment that they parted.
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
