import {
  type Activity,
  Builder,
  CUT_OFF,
  descendants,
  isCallAlone,
  type Part,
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
  const activities = descendants(roots).map(({ activity }) => activity);
  const builder = new Builder(countedElsewhere);
  builder.read(roots);
  const steps = builder.takeSteps("end");
  const { incomplete, structuredOutputs } = builder.remarks;
  if (activities.some(({ historyCut, callsCut }) => historyCut || callsCut)) incomplete.add(CUT_OFF);
  if (activities.some(({ droppedAttributes }) => droppedAttributes)) {
    incomplete.add("some spans dropped attributes; raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT");
  }
  if (parts.some(({ orphaned }) => orphaned))
    incomplete.add("some spans have a parent that isn't in the input, so others may be missing too");
  if (parts.length === 1 && parts.every(isCallAlone)) {
    incomplete.add("it is one tool call in a trace of its own, so what came before it is unknown");
    steps.unshift({ kind: "missing" });
  }
  const definitions = definitionsOf(activities);
  const conversation = {
    id,
    file: activities[0]?.file ?? "",
    labels: builder.labels,
    steps,
    incomplete: [...incomplete],
    ...(definitions.length > 0 && { definitions }),
  };
  return { conversation, structuredOutputs };
}

function definitionsOf(activities: readonly Activity[]): ToolDefinition[] {
  const byName = new Map<string, ToolDefinition>();
  for (const definition of [...new Set(activities.map(({ definitions }) => definitions ?? []))].flat()) {
    if (byName.get(definition.name)?.schema === undefined) byName.set(definition.name, definition);
  }
  return [...byName.values()];
}
