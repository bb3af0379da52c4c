import { randomUUID } from "node:crypto";
import type { AgentInputItem } from "@openai/agents";
import type { GatedRun } from "../../../instrumentation/src/index.js";
import { AddedMessages } from "./added-messages.js";
import { attachmentsIn, callIdOf, inputMessageOf } from "./items.js";
import { markRemoval, removalOf } from "./marks.js";
import { type Answer, asItems, itemsOf, type State } from "./run-state.js";

/** The prefix of the key under which a conversation remembers a removal's id. Snapshots hold it, so it can't change. */
const KNOWN_REMOVAL = "gap\0";

/**
 * Compares a run's items before and after a handoff's `inputFilter`, and marks what it added and what it removed.
 *
 * A filter such as the SDK's `removeAllTools` can take a mail out of the history and leave the model's summary of it.
 * The history then looks whole. So each removal gets an id, which is put on the remaining items. A gate that doesn't
 * know the id never saw the mail, and counts the history as lost turns.
 */
export class HandoffFilters {
  readonly #gatedRun: GatedRun;
  /** Set while a filter may be running: the possible sources in the run's input, and among the items that it made. */
  #before: { readonly added: AddedMessages; readonly input: string[]; readonly own: string[] } | undefined;
  /**
   * The id of a removal from the items that this run made. A `Session` stores only those items in their filtered form,
   * so they need the mark too.
   */
  #ownRemoval: string | undefined;

  constructor(gatedRun: GatedRun) {
    this.#gatedRun = gatedRun;
  }

  /** The SDK may not have stored a marked item yet, so a resumed run goes on marking its items. */
  resume(items: readonly AgentInputItem[]): void {
    this.#ownRemoval = items.map(removalOf).findLast(Boolean);
  }

  beforeHandoff(state: State, { newItems }: Answer): void {
    const own = [...state._generatedItems, ...newItems].filter(({ type }) => type !== "handoff_call_item");
    this.#before = {
      added: new AddedMessages(itemsOf(state)),
      input: sourcesIn(asItems(state._originalInput)),
      own: sourcesIn(own.flatMap(({ rawItem }) => (rawItem as AgentInputItem | undefined) ?? [])),
    };
  }

  stepEnded(state: State): void {
    this.#compare(state);
    if (this.#ownRemoval === undefined) return;
    for (const { rawItem } of state._generatedItems)
      if (rawItem) markRemoval(rawItem as AgentInputItem, this.#ownRemoval);
  }

  #compare(state: State): void {
    const before = this.#before;
    this.#before = undefined;
    if (!before) return;
    before.added.markIn(state);
    const kept = new Set(sourcesIn(itemsOf(state)));
    const lacks = (sources: readonly string[]): boolean => sources.some((source) => !kept.has(source));
    if (!lacks([...before.input, ...before.own]) || !this.#gatedRun.exposed) return;
    const id = randomUUID();
    this.#gatedRun.remember(KNOWN_REMOVAL + id);
    const input = asItems(state._originalInput);
    const at = input.findIndex(inputMessageOf);
    const first = input[at];
    // The mark goes on a copy, since a filter may return constants of the app's.
    if (first) state._originalInput = input.with(at, markRemoval({ ...first }, id));
    if (!first || lacks(before.own)) this.#ownRemoval = id;
  }
}

/**
 * Counts the history as lost turns if its items show a removal that this conversation has no record of. Call it before
 * the gate reads them.
 */
export function countUnknownRemovals(gatedRun: GatedRun, items: readonly AgentInputItem[]): void {
  for (const id of new Set(items.flatMap((item) => removalOf(item) ?? []))) {
    if (gatedRun.remember(KNOWN_REMOVAL + id)) gatedRun.lose("a handoff's filter removed turns from its history");
  }
}

/** A name for each call and each attachment, since any of them may be a source. */
function sourcesIn(items: readonly AgentInputItem[]): string[] {
  let files = 0;
  return items.flatMap((item) =>
    inputMessageOf(item)
      ? attachmentsIn(Object(item).content).map(() => `attachment ${++files}`)
      : (callIdOf(item) ?? []),
  );
}
