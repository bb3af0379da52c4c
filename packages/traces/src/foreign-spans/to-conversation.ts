import {
  type Activity,
  CUT_OFF,
  descendants,
  type Part,
  type SpanNode,
  StepWriter,
  type ToolCall,
  type ToolDefinition,
} from "../../../transcript/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";

export function toConversation(
  id: string,
  parts: readonly Part[],
  countedElsewhere: (call: ToolCall) => boolean,
): { conversation: StoredConversation; structuredOutputs: number } {
  const roots = parts.flatMap((part) => part.roots);
  const nodes = descendants(roots);
  const activities = nodes.map(({ activity }) => activity);
  const writer = new StepWriter(countedElsewhere);
  writer.run(roots);
  const { steps, incomplete, structuredOutputs } = writer;
  if (activities.some(({ historyCut, callsCut }) => historyCut || callsCut)) incomplete.add(CUT_OFF);
  if (activities.some(({ droppedAttributes }) => droppedAttributes)) {
    incomplete.add("some spans dropped attributes; raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT");
  }
  if (parts.some(({ orphaned }) => orphaned))
    incomplete.add("some spans have a parent that isn't in the input, so others may be missing too");
  if (parts.length === 1 && parts[0]?.lone && activities[0]?.call) {
    incomplete.add("it is one tool call in a trace of its own, so what came before it is unknown");
    steps.unshift({ kind: "missing" });
  }
  const definitions = definitionsOf(activities);
  const conversation = {
    id,
    file: activities[0]?.file ?? "",
    labels: labelsOf(nodes),
    steps,
    incomplete: [...incomplete],
    ...(definitions.length > 0 && { definitions }),
  };
  return { conversation, structuredOutputs };
}

function labelsOf(nodes: readonly SpanNode[]): Record<string, string> {
  const nameOf = (wanted: string, among: readonly (SpanNode | undefined)[]) =>
    among.find((node) => node?.activity.kind === wanted && node.activity.name)?.activity.name;
  // A workflow or a gateway may wrap the agent that does the work.
  const first = nodes.find(({ activity }) => activity.kind !== "agent") ?? nodes[0];
  const agent = nameOf("agent", [first?.parent, ...nodes]);
  const labels = Object.entries({ service: first?.activity.service, agent, model: nameOf("model", nodes) });
  return Object.fromEntries(labels.filter((label): label is [string, string] => label[1] !== undefined));
}

function definitionsOf(activities: readonly Activity[]): ToolDefinition[] {
  const byName = new Map<string, ToolDefinition>();
  for (const definition of [...new Set(activities.map(({ definitions }) => definitions ?? []))].flat()) {
    if (byName.get(definition.name)?.schema === undefined) byName.set(definition.name, definition);
  }
  return [...byName.values()];
}
