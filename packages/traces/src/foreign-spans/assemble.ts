import {
  type Activity,
  Builder,
  CallIndex,
  CUT_OFF,
  descendants,
  firstLabels,
  isCallAlone,
  type Part,
  type ToolDefinition,
} from "../../../transcript/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { lacksMessages, lostTurnAt, type StoredPart, unseenCallsAt } from "./blind-spots.js";
import type { Remark } from "./remarks.js";

/** What becomes of a group of parts. */
export interface Assembled {
  readonly conversation?: StoredConversation;
  readonly remarks: readonly Remark[];
}

/** Builds the conversation of a group of parts. Undefined when spangate's own spans hold all of it. */
export function assemble(id: string, parts: readonly StoredPart[]): Assembled | undefined {
  const ownCalls = new CallIndex<undefined>();
  for (const call of parts.flatMap((part) => (typeof part.ownCalls === "object" ? part.ownCalls : [])))
    ownCalls.add(call, undefined);
  // With the gate's spans in other traces, only a tool span that isn't marked as gated shows a call that they lack.
  const elsewhere = parts.some((part) => part.ownCalls === "elsewhere");
  const roots = parts.flatMap((part) => part.roots);
  const nodes = descendants(roots);
  const activities = nodes.map(({ activity }) => activity);
  const builder = new Builder((call, hasSpan) => (elsewhere && !hasSpan) || ownCalls.has(call));
  builder.read(roots);
  const steps = builder.takeSteps("end");
  const hasCalls = steps.some(({ kind }) => kind === "call");
  const isRecorded = parts.some((part) => part.ownCalls);
  if (!hasCalls && isRecorded) return undefined;
  const models = nodes.filter(({ activity }) => activity.kind === "model");
  const unseenAt = isRecorded ? undefined : unseenCallsAt(steps, models, parts);
  const lostTurn = parts.some((part) => part.lostTurnTime !== undefined);
  const unreadable: Remark = ["unreadable", 1, builder.labels.service];
  if (!hasCalls && !activities.some(({ history, calls }) => history ?? calls)) {
    if (models.length === 0) return { remarks: [["noActivity", activities.length], ...(lostTurn ? [unreadable] : [])] };
    if (unseenAt !== undefined) return { remarks: [["noContent", activities.length], unreadable] };
  }

  const { incomplete, structuredOutputs } = builder.remarks;
  const remarks: Remark[] = [["structuredOutputs", structuredOutputs]];
  if (unseenAt !== undefined) {
    incomplete.add("a model's answer wasn't recorded, and nothing else shows its calls");
    steps.splice(unseenAt, 0, { kind: "missing" });
    remarks.push(["unseenCalls", 1]);
  } else if (hasCalls && lacksMessages(steps, models)) remarks.push(["noMessages", 1]);
  const lostAt = lostTurnAt(steps, parts);
  if (lostAt !== undefined) {
    incomplete.add("some log records have no span, so a model's turn may be missing");
    steps.splice(lostAt, 0, { kind: "missing" });
  }
  const hidesCalls = lostTurn || unseenAt !== undefined;
  if (activities.some(({ historyCut, callsCut }) => historyCut || callsCut)) incomplete.add(CUT_OFF);
  if (activities.some(({ droppedAttributes }) => droppedAttributes))
    incomplete.add("some spans dropped attributes; raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT");
  if (parts.some(({ orphaned }) => orphaned))
    incomplete.add("some spans have a parent that isn't in the input, so others may be missing too");
  if (parts.length === 1 && parts.every(isCallAlone)) {
    incomplete.add("it is one tool call in a trace of its own, so what came before it is unknown");
    steps.unshift({ kind: "missing" });
  }
  const definitions = definitionsOf(activities);
  const labels = { ...firstLabels(parts.map((part) => part.labels)), ...builder.labels };
  const found = { id, file: activities[0]?.file ?? "", labels, steps, incomplete: [...incomplete] };
  const conversation = { ...found, ...(definitions.length > 0 && { definitions }), ...(hidesCalls && { hidesCalls }) };
  return { conversation, remarks };
}

function definitionsOf(activities: readonly Activity[]): ToolDefinition[] {
  const byName = new Map<string, ToolDefinition>();
  for (const definition of [...new Set(activities.map(({ definitions }) => definitions ?? []))].flat()) {
    // A tool's own span and the model's list may each have a part that the other lacks.
    const known = byName.get(definition.name);
    const annotations = known?.annotations ?? definition.annotations;
    byName.set(definition.name, {
      name: definition.name,
      description: known?.description ?? definition.description,
      schema: known?.schema ?? definition.schema,
      ...(annotations && { annotations }),
    });
  }
  return [...byName.values()];
}

/** A stray is a span that is alone in its trace, with no conversation id and no call that ties it to another. */
export function strayOf([part, other]: readonly Part[]): Activity | undefined {
  return part?.lone && part.conversationId === undefined && !other ? part.roots[0]?.activity : undefined;
}

/** A service with stray model spans and stray tool spans doesn't pass its trace context on, so those are left out. */
export function judgeStray(
  stray: Assembled,
  kindsInService: ReadonlySet<string>,
  service: string | undefined,
): Assembled {
  if (!kindsInService.has("model") || !kindsInService.has("tool")) return stray;
  return {
    remarks: [
      ["scattered", 1],
      ["unreadable", 1, service],
    ],
  };
}
