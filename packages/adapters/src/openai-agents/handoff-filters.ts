import { randomUUID } from "node:crypto";
import type { AgentInputItem } from "@openai/agents";
import type { GatedRun } from "../../../instrumentation/src/index.js";
import { AddedMessages } from "./added-messages.js";
import { attachmentsIn, callIdOf, inputMessageOf } from "./items.js";
import { gapOf, markGap } from "./marks.js";
import { type Answer, asItems, itemsOf, type State } from "./run-state.js";

/** Starts the key under which a conversation remembers a gap's id. Snapshots hold it, so it can't change. */
const KNOWN_GAP = "gap\0";

/**
 * Compares a run's items before and after a handoff's `inputFilter`, and marks what it added and what it removed.
 *
 * A filter such as the SDK's `removeAllTools` can take a mail out of the history and leave the model's summary of it.
 * The rest looks whole, so it is marked with the id of that gap. A gate that doesn't know the id never saw the mail,
 * and counts it as lost turns.
 */
export class HandoffFilters {
  readonly #gatedRun: GatedRun;
  /** Set while a filter may be running: the possible sources in the run's input, and among the items that it made. */
  #before: { readonly added: AddedMessages; readonly input: string[]; readonly own: string[] } | undefined;
  /** The gap among the items that this run made. The SDK's `Session` stores only those in their filtered form. */
  #ownGap: string | undefined;

  constructor(gatedRun: GatedRun) {
    this.#gatedRun = gatedRun;
  }

  /** The SDK may not have stored a marked item yet, so a resumed run goes on marking its items. */
  resume(items: readonly AgentInputItem[]): void {
    this.#ownGap = items.map(gapOf).findLast(Boolean);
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
    if (this.#ownGap === undefined) return;
    for (const { rawItem } of state._generatedItems) if (rawItem) markGap(rawItem as AgentInputItem, this.#ownGap);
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
    this.#gatedRun.remember(KNOWN_GAP + id);
    const input = asItems(state._originalInput);
    const at = input.findIndex(inputMessageOf);
    const first = input[at];
    // The mark goes on a copy, since a filter may return constants of the app's.
    if (first) state._originalInput = input.with(at, markGap({ ...first }, id));
    if (!first || lacks(before.own)) this.#ownGap = id;
  }
}

/** Call it with a list of items before the gate reads them. */
export function countUnknownGaps(gatedRun: GatedRun, items: readonly AgentInputItem[]): void {
  for (const id of new Set(items.flatMap((item) => gapOf(item) ?? []))) {
    if (gatedRun.remember(KNOWN_GAP + id)) gatedRun.lose("a handoff's filter removed turns from its history");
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
