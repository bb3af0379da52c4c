import { countLeading } from "../../../core/src/index.js";
import { adopt, isWithin, type SpanNode } from "./trace-tree.js";

/** Some instrumentation hangs an agent that ran as a tool beside its caller, so that only the times show the call. */
export function adoptSubAgents(nodes: readonly SpanNode[]): void {
  const agents = nodes.filter(
    ({ activity, start, end, parent }) => activity.kind === "agent" && start < end && parent?.activity.kind !== "tool",
  );
  if (agents.length === 0) return;
  const tools = nodes
    .filter(
      ({ activity, children }) =>
        activity.kind === "tool" && children.every((child) => child.activity.kind === "retrieval"),
    )
    .sort((a, b) => Number(a.end - a.start - (b.end - b.start)));
  const shortest = shortestAround(agents, tools);
  const formerParents = new Set<SpanNode>();
  for (const agent of agents) {
    const { parent } = agent;
    let tool = shortest.get(agent);
    // By a coarse clock, an agent's own call may last as long as the agent.
    if (tool && isWithin(tool, agent))
      tool = tools.find((each) => each.start <= agent.start && agent.end <= each.end && !isWithin(each, agent));
    if (!tool || (parent && parent.start >= tool.start && !isWithin(tool, parent))) continue;
    if (parent) formerParents.add(parent);
    adopt(tool, agent);
  }
  for (const node of formerParents) node.children = node.children.filter(({ parent }) => parent === node);
}

/** A tool's span, and its place when the tools are listed shortest first. */
interface Ranked {
  readonly tool: SpanNode;
  readonly rank: number;
}

/** For each agent, the shortest tool span that lasts from its start to its end. `tools` are given shortest first. */
function shortestAround(agents: readonly SpanNode[], tools: readonly SpanNode[]): Map<SpanNode, SpanNode | undefined> {
  const unstarted = tools.map((tool, rank) => ({ tool, rank })).sort((a, b) => Number(b.tool.start - a.tool.start));
  const started: Ranked[] = [];
  const shortest = new Map<SpanNode, SpanNode | undefined>();
  for (const agent of agents.toSorted((a, b) => Number(a.start - b.start))) {
    for (let next = unstarted.at(-1); next && next.tool.start <= agent.start; next = unstarted.at(-1)) {
      addStarted(started, next);
      unstarted.pop();
    }
    shortest.set(agent, started[countLeading(started, ({ tool }) => tool.end < agent.end)]?.tool);
  }
  return shortest;
}

/**
 * A tool is of no use beside one that is shorter and ends no sooner, so `started` keeps only the others. They are in
 * the order of their ends, and so of their lengths too: the first that ends late enough is the shortest that does.
 */
function addStarted(started: Ranked[], added: Ranked): void {
  const outlasting = started[countLeading(started, ({ tool }) => tool.end < added.tool.end)];
  if (outlasting && outlasting.rank < added.rank) return;
  const from = countLeading(started, ({ rank }) => rank < added.rank);
  const to = countLeading(started, ({ tool }) => tool.end <= added.tool.end);
  started.splice(from, to - from, added);
}
