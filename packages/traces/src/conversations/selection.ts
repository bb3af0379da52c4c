import leven from "leven";
import { countOf, plainText, type StepSpan, someOf } from "../../../core/src/index.js";
import { InputError } from "../input/input-error.js";
import { isUrl } from "../remote/read-remote.js";
import type { RemoteOptions } from "../remote/remote-options.js";
import type { StoredConversation } from "./stored-conversation.js";

interface Filters extends Pick<RemoteOptions, "services" | "since" | "until"> {
  /** Each is the id of a conversation, or of one of its traces. */
  readonly ids?: readonly string[] | undefined;
}

type Counts = ReadonlyMap<string | undefined, number>;

const MAX_NEAREST = 5;
const MAX_ID_CHARACTERS = 256;
const MAX_SERVICES = 100;

/**
 * Chooses among whole conversations, so that a filter never changes a verdict. It remembers enough of the others to
 * say what the input has when nothing matches.
 */
export class Selection {
  readonly #filters: Filters;
  readonly #hasUrl: boolean;
  readonly #counts = { read: 0, chosen: 0, noService: 0, noTime: 0 };
  readonly #services = new Set<string>();
  readonly #period = { first: Number.POSITIVE_INFINITY, last: Number.NEGATIVE_INFINITY };
  /** For each id that no conversation has had so far, the ids that are most like it. */
  readonly #unseenIds: Map<string, { id: string; distance: number }[]>;

  constructor(filters: Filters & { readonly inputs: readonly string[] }) {
    const { since, until, ids = [] } = filters;
    if (since && until && since > until)
      throw new InputError("the time range is empty: --since must be before --until");
    this.#filters = filters;
    this.#hasUrl = filters.inputs.some(isUrl);
    this.#unseenIds = new Map(ids.map((id) => [id, []]));
  }

  takes(conversation: StoredConversation): boolean {
    const isTaken = this.#passes(conversation);
    this.#counts.read++;
    if (isTaken) this.#counts.chosen++;
    return isTaken;
  }

  get takesAll(): boolean {
    const { ids, services, since, until } = this.#filters;
    return !ids?.length && !services?.length && !since && !until;
  }

  #passes(conversation: StoredConversation): boolean {
    // A backend has applied the service and the time range to its own traces.
    const isFiltered = isUrl(conversation.file);
    const tests = [
      this.#hasId(conversation),
      isFiltered || this.#hasService(conversation),
      isFiltered || this.#isInRange(conversation),
    ];
    if (tests.includes(false)) return false;
    if (tests.includes("no service")) this.#counts.noService++;
    else if (tests.includes("no time")) this.#counts.noTime++;
    return tests.every((test) => test === true);
  }

  /** Of the conversations whose calls can't be seen, those that the filters may mean. Only their service is known. */
  amongUnreadable(unreadable: Counts): Counts {
    const { ids, services } = this.#filters;
    if (ids?.length && this.#unseenIds.size === 0) return new Map();
    if (!services?.length || this.#hasUrl) return unreadable;
    return new Map([...unreadable].filter(([service]) => service !== undefined && services.includes(service)));
  }

  /** @throws InputError, saying what the input has, if no conversation was taken. */
  close(unreadable: Counts): string[] {
    const { services = [], since, until } = this.#filters;
    const { read, chosen, noService, noTime } = this.#counts;
    const unseenServices = services.filter((service) => !this.#services.has(service) && !unreadable.has(service));
    const hasServices = `the input has ${someOf([...this.#services].sort()) || "no service"}`;
    const notes = [
      ...Array.from(this.#unseenIds, ([id, nearest]) => noSuchId(id, nearest, read)),
      ...(unseenServices.length > 0 && this.#services.size > 0
        ? [`no conversation in a file has the service ${unseenServices.join(" or ")}; ${hasServices}`]
        : []),
      ...(noService > 0 ? [`--service left out ${countOf(noService, "conversation")} with no service name`] : []),
      ...(noTime > 0
        ? [`--since and --until left out ${countOf(noTime, "conversation")} with no times, which only spans give`]
        : []),
    ];
    if (chosen > 0 || this.takesAll) return notes;

    const { first, last } = this.#period;
    const hidden = [...this.amongUnreadable(unreadable).values()].reduce((sum, count) => sum + count, 0);
    const isOnlyById = services.length === 0 && !since && !until;
    const noMatch =
      hidden > 0
        ? `the calls of ${countOf(hidden, "conversation")} can't be seen, and the filters match no other`
        : `the filters match none of the input's ${countOf(read, "conversation")}`;
    const reasons = [
      ...(isOnlyById && hidden === 0 ? [] : [noMatch]),
      ...notes,
      ...(first <= last
        ? [`its conversations run from ${new Date(first).toJSON()} to ${new Date(last).toJSON()}`]
        : []),
    ];
    throw new InputError(reasons.join("; "));
  }

  #hasId(conversation: StoredConversation): boolean {
    const { ids = [] } = this.#filters;
    const matched = ids.filter((id) => isNamed(conversation, id) || hasTrace(conversation, id));
    for (const id of matched) this.#unseenIds.delete(id);
    const other = conversation.id.slice(0, MAX_ID_CHARACTERS);
    for (const [id, nearest] of this.#unseenIds) {
      nearest.push({ id: other, distance: other.includes(id) ? 0 : leven(other, id.slice(0, MAX_ID_CHARACTERS)) });
      nearest.sort((a, b) => a.distance - b.distance).splice(MAX_NEAREST);
    }
    return ids.length === 0 || matched.length > 0;
  }

  #hasService({ labels: { service } }: StoredConversation): boolean | "no service" {
    const { services } = this.#filters;
    if (!services?.length) return true;
    if (service === undefined) return "no service";
    const isWanted = services.includes(service);
    if (isWanted || this.#services.size < MAX_SERVICES) this.#services.add(service);
    return isWanted;
  }

  #isInRange(conversation: StoredConversation): boolean | "no time" {
    const { since, until } = this.#filters;
    if (!since && !until) return true;
    // OTLP has 0 for a time that wasn't set.
    const times = spansOf(conversation).flatMap(({ time }) => time || []);
    for (const time of times) {
      this.#period.first = Math.min(this.#period.first, time);
      this.#period.last = Math.max(this.#period.last, time);
    }
    if (times.length === 0) return "no time";
    return times.some((time) => time >= (since?.getTime() ?? time) && time <= (until?.getTime() ?? time));
  }
}

/** An id that was copied from the terminal has its control characters spelled out. */
function isNamed(conversation: StoredConversation, id: string): boolean {
  return conversation.id === id || plainText(conversation.id) === id;
}

function hasTrace(conversation: StoredConversation, traceId: string): boolean {
  return spansOf(conversation).some((span) => span.traceId === traceId || span.traceId === traceId.toLowerCase());
}

function spansOf({ steps }: StoredConversation): StepSpan[] {
  return steps.flatMap((step) => ("span" in step && step.span) || []);
}

function noSuchId(id: string, nearest: readonly { id: string }[], count: number): string {
  const ids = nearest.map((each) => each.id).join(", ");
  const choices = count > MAX_NEAREST ? `the nearest of ${countOf(count, "id")} are ${ids}` : `the input has ${ids}`;
  return `no conversation has the id ${id}; ${choices}`;
}
