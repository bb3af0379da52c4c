import { conversationIdOf } from "../../../transcript/src/index.js";
import type { Attributes, Span } from "../spans/span.js";
import type { AttributeMatch, TraceSearch, Warn } from "./search.js";
import { searchWindows } from "./search-windows.js";

/** The same 24 hours that a search with no `--since` covers. */
const LOOKBACK_MILLIS = 24 * 3_600_000;
/** For more conversations than this, one search for every trace takes fewer requests than one for each of them. */
const MAX_SEARCHES = 200;
const MAX_IDS = 200_000;

/**
 * Finds the earlier traces of conversations that began before `--since`. One of them may hold the untrusted content
 * that a later call is stopped for.
 */
export class EarlierTraces {
  readonly #conversationKeys: readonly string[] | undefined;
  readonly #warn: Warn;
  /**
   * By conversation id, the attribute to search for. Undefined if the id is only a part of an attribute's value, which
   * a search can't match.
   */
  readonly #wanted = new Map<string, AttributeMatch | undefined>();

  constructor(conversationKeys: readonly string[] | undefined, warn: Warn) {
    this.#conversationKeys = conversationKeys;
    this.#warn = warn;
  }

  /** Call it with the spans inside the time range, to note which conversations they belong to. */
  note(spans: readonly Span[]): void {
    for (const { id, attributes } of spans.flatMap((span) => this.#namedBy(span))) {
      if (this.#wanted.has(id)) continue;
      if (this.#wanted.size >= MAX_IDS) {
        this.#warn(`past ${MAX_IDS} conversations, traces from before --since aren't looked for; shorten the range`);
        return;
      }
      const holdsId = (key: string) =>
        attributes[key] === id && conversationIdOf({ [key]: id }, this.#conversationKeys);
      const key = Object.keys(attributes).find(holdsId);
      this.#wanted.set(id, key === undefined ? undefined : { key, value: id });
    }
  }

  /** The traces of the noted conversations in the day before `start`. `only` names the conversations that matter. */
  async *before(start: number, search: TraceSearch, only?: readonly string[]): AsyncIterable<readonly Span[]> {
    const ids = only?.length && only.every((id) => this.#wanted.has(id)) ? only : [...this.#wanted.keys()];
    const matches = ids.map((id) => this.#wanted.get(id));
    const range = { start: Math.max(0, start - LOOKBACK_MILLIS), end: start };
    if (range.start === range.end) return;
    for (const match of matches.length > MAX_SEARCHES || matches.includes(undefined) ? [undefined] : matches) {
      let gaveOthers = false;
      for await (const spans of searchWindows(search, range, this.#warn, match)) {
        const named = spans.flatMap((span) => this.#namedBy(span).map(({ id }) => ({ id, traceId: span.traceId })));
        const wanted = new Set(named.filter(({ id }) => this.#wanted.has(id)).map(({ traceId }) => traceId));
        const matched = new Set(spans.filter((span) => !match || holds(span, match)).map(({ traceId }) => traceId));
        gaveOthers ||= spans.some(({ traceId }) => !matched.has(traceId));
        yield spans.filter(({ traceId }) => wanted.has(traceId));
      }
      // An older Jaeger's api/v3 ignores the attribute, so this search has already given every conversation's traces.
      if (gaveOthers) return;
    }
  }

  #namedBy({ attributes, resource }: Span): { id: string; attributes: Attributes }[] {
    return [attributes, resource].flatMap((each) => {
      const id = conversationIdOf(each, this.#conversationKeys);
      return id === undefined ? [] : { id, attributes: each };
    });
  }
}

function holds({ attributes, resource, events }: Span, { key, value }: AttributeMatch): boolean {
  return [attributes, resource, ...events.map((event) => event.attributes)].some((each) => String(each[key]) === value);
}
