import { ANY_KEY, type ConversationEvent } from "./events.js";

type KeyedEdgeKind = "identifier" | "state";

/** Every offer is also filed under this, for an event whose own keys couldn't all be read. No real key is empty. */
const EVERY_OFFER = "";

const NO_KEYS: readonly string[] = [];

/**
 * Finds identifier and state edges. A result that holds an address "offers" that key, and a later call that holds it
 * "seeks" it. The table keeps one entry for each key, so the work doesn't grow with the number of edges.
 */
export class KeyTable<Entry> {
  readonly #entries = { identifier: new Map<string, Entry>(), state: new Map<string, Entry>() };
  readonly #capacity: number;

  /** Keys past `capacity` count as `ANY_KEY`. */
  constructor(capacity = Number.POSITIVE_INFINITY) {
    this.#capacity = capacity;
  }

  offer(event: ConversationEvent, update: (entry: Entry | undefined) => Entry): void {
    const keys = keysOffered(event);
    if (keys.length === 0) return;
    const entries = event.kind === "call" ? this.#entries.state : this.#entries.identifier;
    for (const key of keys) {
      const kept = entries.size < this.#capacity || entries.has(key) ? key : ANY_KEY;
      entries.set(kept, update(entries.get(kept)));
    }
    entries.set(EVERY_OFFER, update(entries.get(EVERY_OFFER)));
  }

  seek(event: Seeker, visit: (entry: Entry, edge: KeyedEdgeKind, key: string) => void): void {
    const keys = keysSought(event);
    if (keys.length === 0) return;
    const edge = event.kind === "call" ? "identifier" : "state";
    const entries = this.#entries[edge];
    for (const key of keys) {
      const entry = entries.get(key === ANY_KEY ? EVERY_OFFER : key);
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
