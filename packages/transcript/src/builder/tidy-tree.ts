import type { RetrievalObservation } from "../spans/observation.js";
import type { Activity } from "./foreign-record.js";
import { messagesOf } from "./histories.js";
import { argumentsAgree, mayBeSameCall, mergeToolSpans } from "./same-call.js";
import { sameTool } from "./same-tool.js";
import { adopt, byTime, descendants, isWithin, overlap, type SpanNode } from "./trace-tree.js";

/** Makes one node of each model turn and each nested record of a call, and puts sub-agents under their calls. */
export function tidy(roots: readonly SpanNode[]): SpanNode[] {
  for (const node of descendants(roots).reverse()) {
    if (node.activity.kind === "tool") foldIntoTool(node);
    if (node.activity.kind === "model") foldIntoModel(node);
    if (node.activity.retrieval) foldIntoRetrieval(node, node.activity.retrieval);
    node.children = withoutTwins(node.children);
  }
  const tops = withoutTwins(roots);
  adoptSubAgents(descendants(tops));
  return tops.filter(({ parent }) => !parent);
}

function foldIntoTool(node: SpanNode): void {
  for (const child of [...node.children]) {
    const { call } = node.activity;
    const { call: inner, outcome } = child.activity;
    if (call && outcome !== undefined) {
      if (call.outcome !== "stopped" && outcome !== "ok")
        node.activity = { ...node.activity, call: { ...call, outcome } };
      absorb(node, child);
    } else if (
      call &&
      inner &&
      sameTool(call.tool, inner.tool) &&
      (mayBeSameCall(call, inner) || argumentsAgree(call, inner))
    ) {
      node.activity = { ...node.activity, call: mergeToolSpans(call, inner) };
      absorb(node, child);
    }
  }
}

/** Nested retrievals are one, and the outermost that shows its documents says what was handed on. */
function foldIntoRetrieval(node: SpanNode, { content, partial }: RetrievalObservation): void {
  const inner = descendants(node.children).filter(({ activity }) => activity.retrieval);
  const repeats = (content ?? partial) === undefined && inner.length > 0 ? [node] : inner;
  for (const each of repeats) each.activity = { ...each.activity, retrieval: undefined };
}

function foldIntoModel(node: SpanNode): void {
  const inner = node.children.filter(({ activity }) => activity.kind === "model");
  // Round different requests, it is a loop and no turn.
  if (new Set(inner.map(({ activity }) => activity.history).filter(Boolean)).size > 1) {
    node.activity = { ...node.activity, kind: "agent", name: undefined, calls: undefined };
    return;
  }
  for (const child of inner) {
    node.activity = mergeModels(node.activity, child.activity);
    absorb(node, child);
  }
}

/** Two instrumentations that don't share a context record one model call side by side. */
function withoutTwins(siblings: readonly SpanNode[]): SpanNode[] {
  let last: SpanNode | undefined;
  return siblings.toSorted(byTime).filter((node) => {
    if (node.activity.kind !== "model") return true;
    if (!last || !areTwins(last, node)) {
      last = node;
      return true;
    }
    last.activity = mergeModels(last.activity, node.activity);
    for (const child of node.children) adopt(last, child);
    return false;
  });
}

function areTwins(a: SpanNode, b: SpanNode): boolean {
  if (a.activity.recorder === b.activity.recorder || !overlap(a, b)) return false;
  const [mine, theirs] = [a.activity.calls, b.activity.calls];
  if (mine?.length && theirs?.length) {
    const agree = mine.every((call) => theirs.some((other) => mayBeSameCall(call, other)));
    return agree && mine.length === theirs.length && (a.end > b.start || lengthOf(a.activity) === lengthOf(b.activity));
  }
  if (a.activity.history && b.activity.history)
    return a.activity.history.message === b.activity.history.message && a.end > b.start;
  const [mineLasts, theirsLasts] = [Number(a.end - a.start), Number(b.end - b.start)];
  const shared = Math.min(Number(a.end - b.start), theirsLasts);
  return shared * 2 > Math.max(mineLasts, theirsLasts);
}

function mergeModels(a: Activity, b: Activity): Activity {
  const input = lengthOf(b) > lengthOf(a) || (a.historyCut && b.history && !b.historyCut) ? b : a;
  const output = (b.calls?.length ?? -1) > (a.calls?.length ?? -1) || (a.callsCut && b.calls) ? b : a;
  return {
    ...a,
    name: a.name ?? b.name,
    history: input.history,
    historyCut: input.historyCut,
    calls: output.calls,
    callsCut: output.callsCut,
    answer: a.answer ?? b.answer,
    definitions: a.definitions ?? b.definitions,
    droppedAttributes: input.droppedAttributes || output.droppedAttributes,
  };
}

function lengthOf({ history }: Activity): number {
  return messagesOf(history).length;
}

function absorb(node: SpanNode, child: SpanNode): void {
  node.children = node.children.filter((each) => each !== child);
  for (const grandchild of child.children) adopt(node, grandchild);
}

/** Some instrumentation hangs an agent that ran as a tool beside its caller, so that only the times show the call. */
function adoptSubAgents(nodes: readonly SpanNode[]): void {
  const tools = nodes.filter(
    ({ activity, children }) =>
      activity.kind === "tool" && children.every((child) => child.activity.kind === "retrieval"),
  );
  for (const agent of nodes) {
    if (agent.activity.kind !== "agent" || agent.end <= agent.start || agent.parent?.activity.kind === "tool") continue;
    const around = tools.filter((tool) => tool.start <= agent.start && agent.end <= tool.end && !isWithin(tool, agent));
    const [tool] = around.sort((a, b) => Number(a.end - a.start - (b.end - b.start)));
    if (!tool || (agent.parent && agent.parent.start >= tool.start && !isWithin(tool, agent.parent))) continue;
    if (agent.parent) agent.parent.children = agent.parent.children.filter((each) => each !== agent);
    adopt(tool, agent);
  }
}
