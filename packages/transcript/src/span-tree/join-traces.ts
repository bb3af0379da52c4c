import { append } from "../../../core/src/index.js";
import { keyOfJson } from "../matching/same-json.js";
import { callLinksOf, continues } from "./call-links.js";
import { messagesOf } from "./histories.js";
import type { Part } from "./part.js";
import { byTime, descendants } from "./trace-tree.js";

/** The conversation that last asked for a call, and whether the call may still be waiting to run. */
export interface Maker {
  readonly conversationId: string;
  readonly waits: boolean;
}

/** Where `joinPart` remembers who asked for each call. A process that runs for long gives it a bounded cache. */
interface Makers {
  get(key: string): Maker | undefined;
  set(key: string, maker: Maker): unknown;
}

/**
 * The conversation of the next part in time: the one that it is `known` to be in, else the one that it continues, else
 * a new one that is named after its trace.
 */
export function joinPart(part: Part, makers: Makers, known = part.conversationId): string {
  const { sought, made } = callLinksOf({ ...part, conversationId: known });
  let conversationId = known ?? part.traceId;
  for (const [key, rank] of [...sought].sort(([, a], [, b]) => a - b)) {
    const maker = makers.get(key);
    if (maker && continues(rank, maker)) conversationId = maker.conversationId;
  }
  for (const [key, waits] of made) makers.set(key, { conversationId, waits });
  return conversationId;
}

/**
 * Groups stored parts into conversations, earliest first. A part that starts afresh and makes an earlier part's first
 * call again, call id and all, is another recording under the same id.
 */
export function joinTraces(
  parts: readonly Part[],
  count: (tally: readonly ["repeatedRecordings", number]) => void,
): Map<string, Part[]> {
  const groups = new Map<string, Part[]>();
  const [only] = parts;
  if (only && parts.length === 1) return groups.set(only.conversationId ?? only.traceId, [only]);
  const makers = new Map<string, Maker>();
  const openings = new Set<string>();
  const repeats = new Map<string, number>();
  const nameOf = (part: Part, id: string): string => {
    const opening = freshOpening(part);
    if (opening !== undefined && openings.has(opening)) {
      repeats.set(id, (repeats.get(id) ?? 1) + 1);
      count(["repeatedRecordings", 1]);
    } else if (opening !== undefined) openings.add(opening);
    return repeats.has(id) ? `${id} (${repeats.get(id)})` : id;
  };
  for (const part of parts.toSorted((a, b) => byTime(a, b) || (a.traceId < b.traceId ? -1 : 1))) {
    const known = part.conversationId === undefined ? undefined : nameOf(part, part.conversationId);
    append(groups, joinPart(part, makers, known), part);
  }
  return groups;
}

/** The id without a number such as " (2)". A real id may look like a repeat's name, so both must be grouped at once. */
export function familyOf(conversationId: string): string {
  return conversationId.replace(/(?: \(\d{1,9}\)){1,9}$/, "");
}

/** A key for the part's conversation and first call, if the model was sent no earlier turn. */
function freshOpening({ roots, conversationId }: Part): string | undefined {
  const activities = descendants(roots).map(({ activity }) => activity);
  const turn = activities.find(({ kind }) => kind === "model");
  const history = messagesOf(turn?.history);
  const afresh = history.length > 0 && history.every(({ role }) => role === "system" || role === "user");
  const call = afresh && !turn?.historyCut ? turn?.calls?.[0] : undefined;
  // Some instrumentation has the call id only on the tool's span.
  const id = call?.id ?? activities.find((activity) => activity.call)?.call?.id;
  return call && id !== undefined ? keyOfJson([conversationId, id, call.tool, call.arguments]) : undefined;
}
