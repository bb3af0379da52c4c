import { keptIn } from "../../../core/src/index.js";
import { keyOfJson, sameJson } from "../matching/same-json.js";
import type { Message } from "../messages/message.js";
import type { ToolDefinition } from "../spans/observation.js";

/** A list of messages, as its last one and the list before it. Equal lists are one object, and so are equal messages. */
export interface History {
  readonly message: Message;
  readonly before: History | undefined;
}

/**
 * Every model span repeats the messages and the tools of the one before. This table keeps each once, so that memory
 * grows with the number of turns and not with its square.
 */
export class Histories {
  /** How many lists it keeps. A prompt that changes near its start, as when it tells the time, adds one for each message. */
  size = 0;
  /** Each message, with the lists that end in it. Those are looked up by the list that they extend. */
  readonly #messages = new Map<string, { message: Message; ends: Map<History | undefined, History> }>();
  /** The list that last extended each list. It nearly always does so next too, and comparing is cheaper than hashing. */
  readonly #latest = new Map<History | undefined, History>();
  readonly #definitions = new Map<string, readonly ToolDefinition[]>();
  readonly #adopted = new WeakMap<History, History>();
  #lastAdded: readonly Message[] = [];
  readonly #lastLists: History[] = [];
  #latestDefinitions: readonly ToolDefinition[] | undefined;

  /** Whether most of what it keeps is no part of the latest prompt. */
  get isMostlyStale(): boolean {
    return this.size > 2 * this.#lastLists.length + 200;
  }

  add(messages: readonly Message[]): History | undefined {
    // A prompt nearly always starts with the very objects of the one before, which then need no look-up.
    const [given, lists] = [this.#lastAdded, this.#lastLists];
    let same = 0;
    while (same < messages.length && messages[same] === given[same]) same++;
    lists.length = same;
    for (const message of messages.slice(same)) lists.push(this.extend(lists.at(-1), message));
    this.#lastAdded = messages;
    return lists.at(-1);
  }

  /** The same list of messages as `history`, which another table made, in this table. */
  adopt(history: History | undefined): History | undefined {
    const unknown: History[] = [];
    for (let at = history; at && !this.#adopted.has(at); at = at.before) unknown.push(at);
    for (const each of unknown.reverse())
      this.#adopted.set(each, this.extend(each.before && this.#adopted.get(each.before), each.message));
    return history && this.#adopted.get(history);
  }

  extend(before: History | undefined, given: Message): History {
    const latest = this.#latest.get(before);
    if (latest && sameJson(latest.message, given)) return latest;
    const { message, ends } = keptIn(this.#messages, keyOfJson(given), () => ({ message: given, ends: new Map() }));
    if (!ends.has(before)) this.size++;
    const history = keptIn(ends, before, () => ({ message, before }));
    this.#latest.set(before, history);
    return history;
  }

  definitions(list: readonly ToolDefinition[]): readonly ToolDefinition[] {
    const latest = this.#latestDefinitions;
    if (latest && sameJson(latest, list)) return latest;
    // Most traces have one list, which then needs no key.
    this.#latestDefinitions = latest ? keptIn(this.#definitions, keyOfJson(list), () => list) : list;
    return this.#latestDefinitions;
  }
}

export function messagesOf(history: History | undefined): Message[] {
  const messages: Message[] = [];
  for (let at = history; at; at = at.before) messages.push(at.message);
  return messages.reverse();
}

/** The messages that `later` adds to `earlier`. Undefined unless it is that list and more. */
export function messagesAfter(earlier: History | undefined, later: History | undefined): Message[] | undefined {
  const messages: Message[] = [];
  for (let at = later; at && earlier; at = at.before) {
    if (at === earlier) return messages.length > 0 ? messages.reverse() : undefined;
    messages.push(at.message);
  }
  return undefined;
}
