import type { KeyRecord } from "../verdicts/coverage.js";
import type { Group } from "./assembly.js";

/** Puts a dropped group on record, so that if more of its spans come, the judge knows that their start is missing. */
export function noteDropped({ names }: Group, early: boolean, counted: KeyRecord): void {
  for (const name of names) if (name.startsWith("conversation") || early) counted.add(`dropped ${name}`);
}

/** Whether earlier spans of a group that is about to be judged are no longer in memory. */
export function lacksStart(group: Group, counted: KeyRecord, hasStore: boolean): boolean {
  if (hasStore) checkStart(group, counted);
  return [...group.names].some((name) => counted.has(`dropped ${name}`));
}

/**
 * A restart reads back only the newest files, so a conversation can lose its start without being dropped. So the first
 * span of each judged conversation goes on record, and one that comes again without that span counts as dropped.
 */
function checkStart({ spans, names }: Group, counted: KeyRecord): void {
  const keys = [...spans.keys()];
  const start = keys.find((key) => counted.has(`start ${key}`));
  for (const name of names) {
    if (!name.startsWith("conversation")) continue;
    if (start === undefined && counted.has(`judged ${name}`)) counted.add(`dropped ${name}`);
    counted.add(`judged ${name}`);
    counted.add(`start ${start ?? keys[0]}`);
  }
}
