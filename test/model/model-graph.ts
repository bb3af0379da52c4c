import type { EdgeKind, PolicyInput } from "../../packages/core/src/index.js";
import { entryOf, entryOfResult } from "./model-entries.js";
import type { PrivateInput, Script, ScriptCall, ScriptInput } from "./script.js";
import { listOf, typeOfWord, wordsAt, wordsIn } from "./vocabulary.js";

/** `model` and `call` are positions in the transcript. */
export type ModelEvent =
  | ((ScriptInput | PrivateInput) & { readonly source: boolean })
  | { readonly kind: "model"; readonly source: false }
  | (ScriptCall & { readonly kind: "call"; readonly source: false; readonly model: number })
  | (ScriptCall & { readonly kind: "result"; readonly source: boolean; readonly call: number; readonly ran: boolean });

export interface ModelEdge {
  readonly from: number;
  readonly to: number;
  readonly kind: EdgeKind;
}

export const EDGE_KINDS = {
  sequence: ["sequence"],
  conservative: ["sequence", "batch", "identifier", "state"],
  influence: ["sequence", "batch", "identifier", "state", "result"],
} as const;

export function transcriptOf(
  policy: PolicyInput,
  script: Script,
  isStopped: (events: readonly ModelEvent[], call: number) => boolean,
): ModelEvent[] {
  const events: ModelEvent[] = [];
  for (const item of script) {
    if (item.kind === "input" && item.role === "private") {
      events.push({ ...item, source: false });
      continue;
    }
    if (item.kind === "input") {
      const trust = item.role === "content" ? item.trust : policy.inputs?.[item.role];
      events.push({ ...item, source: trust === "untrusted" });
      continue;
    }
    const model = events.push({ kind: "model", source: false }) - 1;
    for (const call of item.calls) events.push({ ...call, kind: "call", source: false, model });
    for (const [index, made] of item.calls.entries()) {
      const call = model + 1 + index;
      const ran = !isStopped(events, call);
      const source = ran && entryOfResult(policy, made).output !== "trusted";
      events.push({ ...(ran ? made : { tool: made.tool, args: {}, result: null }), kind: "result", source, call, ran });
    }
  }
  return events;
}

/** Tries every pair of events against the definition of every edge. */
export function edgesOf(policy: PolicyInput, events: readonly ModelEvent[]): ModelEdge[] {
  const identifiers = events.map((event) => identifiersOf(policy, event));
  const edges: ModelEdge[] = [];
  for (const [to, later] of events.entries()) {
    for (const [from, earlier] of events.slice(0, to).entries()) {
      const add = (kind: EdgeKind) => edges.push({ from, to, kind });
      if (to === from + 1) add("sequence");
      if (later.kind === "call" && later.model === from) add("batch");
      if (later.kind === "result" && later.call === from) add("result");
      if (later.kind === "call" && earlier.kind !== "call" && share(identifiers[from], identifiers[to]))
        add("identifier");
      if (earlier.kind === "call" && later.kind === "result" && later.ran) {
        if (share(keysOf(policy, earlier, "writes"), keysOf(policy, later, "reads"))) add("state");
      }
    }
  }
  return edges;
}

/** Breadth-first search: the hops from `start` to each event that it reaches. */
export function search(edges: readonly ModelEdge[], start: number, kinds: readonly EdgeKind[]): Map<number, number> {
  const hops = new Map([[start, 0]]);
  for (const [at, distance] of hops) {
    for (const { from, to, kind } of edges) {
      if (from === at && kinds.includes(kind) && !hops.has(to)) hops.set(to, distance + 1);
    }
  }
  return hops;
}

function identifiersOf(policy: PolicyInput, event: ModelEvent): string[] {
  if (event.kind === "model") return [];
  const content = event.kind === "input" ? shownBy(event) : event.kind === "call" ? event.args : event.result;
  const builtIn = wordsIn(content).filter((word) => {
    const type = typeOfWord(word);
    return type !== undefined && (policy.identifiers?.includes(type) ?? true);
  });
  if (event.kind === "input" || (event.kind === "result" && event.error)) return builtIn;
  const declared = Object.entries(entryOf(policy, event.tool).ids ?? {});
  return [...builtIn, ...declared.flatMap(([type, paths]) => wordsAt(content, paths).map((word) => `${type} ${word}`))];
}

function shownBy(input: ScriptInput | PrivateInput): unknown {
  return input.role === "private" ? input.records : input.text;
}

function keysOf(policy: PolicyInput, { tool, args }: ScriptCall, access: "reads" | "writes"): string[] {
  return listOf(entryOf(policy, tool)[access]).map((key) => key.replace("{name}", wordsAt(args, "name").join()));
}

function share(a: readonly string[] = [], b: readonly string[] = []): boolean {
  return a.some((item) => b.includes(item));
}
