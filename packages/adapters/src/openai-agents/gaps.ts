import { randomUUID } from "node:crypto";
import type { AgentInputItem } from "@openai/agents";
import { attachmentsAmong, type GatedRun } from "../../../instrumentation/src/index.js";
import { callOf, hostedCallOf, inputMessageOf, isTextPart } from "./items.js";
import { gapOf, markGap } from "./marks.js";
import { type Answer, asItems, itemsOf, type State } from "./run-state.js";

const SEEN = "gap\0";

/** The calls and the attachments, any of which may be a source, in a run's input and among its own items. */
interface Sources {
  readonly input: readonly string[];
  readonly own: readonly string[];
}

/**
 * A handoff's filter, such as the SDK's `removeAllTools`, can take a source out of a history and leave what a model
 * made of it. The rest looks whole, so it is marked with an id, and a gate that doesn't know the id has lost turns.
 */
export class Gaps {
  readonly #gatedRun: GatedRun;
  /** Set while a handoff's filter may be running. */
  #before: Sources | undefined;
  /** The gap among this run's own items. The SDK's `Session` stores those after the filter, and keeps earlier ones whole. */
  #ownGap: string | undefined;

  constructor(gatedRun: GatedRun) {
    this.#gatedRun = gatedRun;
  }

  /** Call it with a history before the gate reads it. */
  notice(items: readonly AgentInputItem[]): void {
    for (const id of new Set(items.flatMap((item) => gapOf(item) ?? []))) {
      if (this.#gatedRun.remember(SEEN + id)) this.#gatedRun.lose("a handoff's filter removed turns from its history");
    }
  }

  /** The SDK may not have stored a marked item yet, so a resumed run goes on marking its items. */
  resume(items: readonly AgentInputItem[]): void {
    this.#ownGap = items.map(gapOf).findLast(Boolean);
  }

  beforeHandoff(state: State, { newItems }: Answer): void {
    const own = [...state._generatedItems, ...newItems].filter(({ type }) => type !== "handoff_call_item");
    this.#before = {
      input: sourcesIn(asItems(state._originalInput)),
      own: sourcesIn(own.flatMap(({ rawItem }) => (rawItem as AgentInputItem | undefined) ?? [])),
    };
  }

  stepEnded(state: State): void {
    const before = this.#before;
    this.#before = undefined;
    if (before) this.#afterHandoff(state, before);
    if (this.#ownGap === undefined) return;
    for (const { rawItem } of state._generatedItems) if (rawItem) markGap(rawItem as AgentInputItem, this.#ownGap);
  }

  #afterHandoff(state: State, before: Sources): void {
    const kept = new Set(sourcesIn(itemsOf(state)));
    const lacks = (sources: readonly string[]): boolean => sources.some((source) => !kept.has(source));
    if (!lacks(before.input) && !lacks(before.own)) return;
    if (!this.#gatedRun.exposed) return;
    const id = randomUUID();
    this.#gatedRun.remember(SEEN + id);
    if (lacks(before.own)) this.#ownGap = id;
    // A filter may return constants of the app's.
    const input = [...asItems(state._originalInput)];
    const at = input.findIndex(inputMessageOf);
    const first = input[at];
    if (first) state._originalInput = input.with(at, markGap({ ...first }, id));
    else this.#ownGap = id;
  }
}

function sourcesIn(items: readonly AgentInputItem[]): string[] {
  let files = 0;
  return items.flatMap((item) => {
    if (!inputMessageOf(item)) return (callOf(item) ?? hostedCallOf(item))?.id ?? [];
    return attachmentsAmong(Object(item).content, isTextPart).map(() => `attachment ${++files}`);
  });
}
