import { ANY_KEY, type ConversationEvent } from "./events.js";
import { KeyEntries, type Update } from "./key-entries.js";

type KeyedEdgeKind = "identifier" | "state";

const NO_KEYS: readonly string[] = [];

/**
 * Finds identifier and state edges. A result that holds an address "offers" that key, and a later call that holds it
 * "seeks" it. The table keeps one entry for each key, so the work doesn't grow with the number of edges.
 */
export class KeyTable<Entry> {
  readonly #entries: Record<KeyedEdgeKind, KeyEntries<Entry>>;

  /** Keys past `capacity` count as `ANY_KEY`. */
  constructor(capacity = Number.POSITIVE_INFINITY) {
    this.#entries = { identifier: new KeyEntries(capacity), state: new KeyEntries(capacity) };
  }

  /** `update` may be called later, and again for the same key, so it must depend on nothing that changes. */
  offer(event: ConversationEvent, update: Update<Entry>): void {
    const keys = keysOffered(event);
    if (keys.length > 0) (event.kind === "call" ? this.#entries.state : this.#entries.identifier).offer(keys, update);
  }

  seek(event: Seeker, visit: (entry: Entry, edge: KeyedEdgeKind, key: string) => void): void {
    const keys = keysSought(event);
    if (keys.length === 0) return;
    const edge = event.kind === "call" ? "identifier" : "state";
    const entries = this.#entries[edge];
    for (const key of keys) {
      const entry = key === ANY_KEY ? entries.ofEveryOffer : entries.get(key);
      if (entry !== undefined) visit(entry, edge, key);
    }
    const unread = entries.get(ANY_KEY);
    if (unread !== undefined) visit(unread, edge, ANY_KEY);
  }
}

/** Inputs and results offer their identifiers, and calls offer the state keys that they write. */
export function keysOffered(event: ConversationEvent): readonly string[] {
  if (event.kind === "model") return NO_KEYS;
  return event.kind === "call" ? event.writes : event.identifiers;
}

/** Calls seek their identifiers, and results seek the state keys that they read. */
export function keysSought(event: Seeker): readonly string[] {
  if (event.kind === "call") return event.identifiers;
  return event.kind === "result" ? event.reads : NO_KEYS;
}

export type Seeker = ConversationEvent | { readonly kind: "result"; readonly reads: readonly string[] };
