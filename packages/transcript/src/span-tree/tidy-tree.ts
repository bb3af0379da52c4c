import { argumentsAgree, mayBeSameCall, mergeToolSpans } from "../matching/same-call.js";
import { sameTool } from "../matching/same-tool.js";
import type { RetrievalObservation } from "../spans/observation.js";
import { adoptSubAgents } from "./sub-agents.js";
import { adopt, byTime, descendants, type SpanNode } from "./trace-tree.js";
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
  if (node.children.length === 0) return;
  const parts = new Set<SpanNode>();
  for (const child of node.children) {
    const { call } = node.activity;
    const { call: inner, outcome } = child.activity;
    if (call && outcome !== undefined) {
      if (call.outcome !== "stopped" && outcome !== "ok")
        node.activity = { ...node.activity, call: { ...call, outcome } };
      parts.add(child);
    } else if (
      call &&
      inner &&
      sameTool(call.tool, inner.tool) &&
      (mayBeSameCall(call, inner) || argumentsAgree(call, inner))
    ) {
      const spans = [...node.activity.spans, ...child.activity.spans] as const;
      node.activity = { ...node.activity, spans, call: mergeToolSpans(call, inner) };
      parts.add(child);
    }
  }
  absorb(node, parts);
}

/** Nested retrievals are one, and the outermost that shows its documents says what was handed on. */
function foldIntoRetrieval(node: SpanNode, { content, partial }: RetrievalObservation): void {
  const inner = descendants(node.children).filter(({ activity }) => activity.retrieval);
  const repeats = (content ?? partial) === undefined && inner.length > 0 ? [node] : inner;
  for (const each of repeats) each.activity = { ...each.activity, retrieval: undefined };
}

function foldIntoModel(node: SpanNode): void {
  const inner = node.children.filter(({ activity }) => activity.kind === "model");
  if (inner.length === 0) return;
  // A "model" span that holds several different requests is really an agent's loop.
  if (new Set(inner.map(({ activity }) => activity.history).filter(Boolean)).size > 1) {
    node.activity = { ...node.activity, kind: "agent", name: undefined, calls: undefined };
    return;
  }
  // One that starts after a tool has run here is the next request. Spring AI nests the turns of a stream in that way.
  const [firstOver] = node.children
    .filter(({ activity }) => activity.call)
    .map(({ start, end }) => (end > start ? end : start + 1n))
    .sort((a, b) => Number(a - b));
  const same = inner.filter(({ start }) => firstOver === undefined || start < firstOver);
  for (const child of same) node.activity = mergeModels(node.activity, child.activity);
  absorb(node, new Set(same));
}

/** Takes some children out, and keeps what was under them. */
function absorb(node: SpanNode, children: ReadonlySet<SpanNode>): void {
  if (children.size === 0) return;
  node.children = node.children.filter((child) => !children.has(child));
  for (const child of children) for (const grandchild of child.children) adopt(node, grandchild);
}
