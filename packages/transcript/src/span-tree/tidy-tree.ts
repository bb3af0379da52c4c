import { argumentsAgree, mayBeSameCall, mergeToolSpans } from "../matching/same-call.js";
import { sameTool } from "../matching/same-tool.js";
import type { RetrievalObservation } from "../spans/observation.js";
import { adopt, byTime, descendants, isWithin, type SpanNode } from "./trace-tree.js";
import { mergeModels, withoutTwins } from "./twins.js";

/** Merges the spans that record the same request, call or retrieval, and puts sub-agents under their calls. */
export function tidy(roots: readonly SpanNode[]): SpanNode[] {
  for (const node of descendants(roots).reverse()) {
    if (node.activity.kind === "tool") foldIntoTool(node);
    if (node.activity.kind === "model") foldIntoModel(node);
    if (node.activity.retrieval) foldIntoRetrieval(node, node.activity.retrieval);
    node.children = withoutTwins(node.children.toSorted(byTime));
  }
  const tops = withoutTwins(roots.toSorted(byTime));
  adoptSubAgents(descendants(tops));
  return tops.filter(({ parent }) => !parent);
}

/** A phase of a call, or a second record of it, such as an MCP server's, is part of the tool span above it. */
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
      const spans = [...node.activity.spans, ...child.activity.spans] as const;
      node.activity = { ...node.activity, spans, call: mergeToolSpans(call, inner) };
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
  // A "model" span that holds several different requests is really an agent's loop.
  if (new Set(inner.map(({ activity }) => activity.history).filter(Boolean)).size > 1) {
    node.activity = { ...node.activity, kind: "agent", name: undefined, calls: undefined };
    return;
  }
  // One that starts after a tool has run here is the next request. Spring AI nests the turns of a stream in that way.
  const tools = node.children.filter(({ activity }) => activity.call);
  for (const child of inner.filter(({ start }) => tools.every((tool) => start <= tool.start || start < tool.end))) {
    node.activity = mergeModels(node.activity, child.activity);
    absorb(node, child);
  }
}

/** Takes a child out, and keeps what was under it. */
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
