import { mayBeSameCall } from "../matching/same-call.js";
import type { ToolCall } from "../messages/message.js";
import type { Activity } from "./activity.js";
import { messagesOf } from "./histories.js";
import { adopt, byTime, type SpanNode } from "./trace-tree.js";

// Twins are the spans of two instrumentations that record one request to a model, where neither is inside the other.

/** The nodes with each pair of twins merged into the one that is listed first. */
export function withoutTwins(nodes: readonly SpanNode[]): SpanNode[] {
  const models = nodes.filter(({ activity }) => activity.kind === "model");
  const order = new Map(models.map((node, index) => [node, index]));
  const merged = new Set<SpanNode>();
  let last: SpanNode | undefined;
  for (const node of models.toSorted(byTime)) {
    if (last && areTwins(last, node)) {
      const [kept, twin]: [SpanNode, SpanNode] =
        (order.get(last) ?? 0) < (order.get(node) ?? 0) ? [last, node] : [node, last];
      kept.activity = mergeModels(kept.activity, twin.activity);
      for (const child of twin.children) adopt(kept, child);
      merged.add(twin);
      last = kept;
    } else last = node;
  }
  return nodes.filter((node) => !merged.has(node));
}

export function areTwins(a: SpanNode, b: SpanNode): boolean {
  const [aLasts, bLasts] = [Number(a.end - a.start), Number(b.end - b.start)];
  const shared = Math.min(Number(a.end - b.start), Number(b.end - a.start), aLasts, bLasts);
  if (a.activity.recorder === b.activity.recorder || shared < 0) return false;
  // A coarse clock can make a span seem to start as the one before it ends.
  const overlaps = a.end > b.start;
  const [mine, theirs] = [a.activity.calls, b.activity.calls];
  if (mine?.length && theirs?.length) {
    // Both nearly always list the calls in the same order, which saves the search.
    const isAmongTheirs = (call: ToolCall, index: number): boolean =>
      mayBeSameCall(call, theirs[index] ?? call) || theirs.some((other) => mayBeSameCall(call, other));
    const agree = mine.length === theirs.length && mine.every(isAmongTheirs);
    return agree && (overlaps || lengthOf(a.activity) === lengthOf(b.activity));
  }
  // Two instrumentations may spell a tool's result differently, but not the text of the answer.
  if (overlaps && a.activity.answer !== undefined && a.activity.answer === b.activity.answer) return true;
  if (a.activity.history && b.activity.history)
    return overlaps && a.activity.history.message === b.activity.history.message;
  return shared * 2 > Math.max(aLasts, bLasts);
}

/** One request from two of its spans: the fuller prompt, and the fuller answer. */
export function mergeModels(a: Activity, b: Activity): Activity {
  const input = lengthOf(b) > lengthOf(a) || (a.historyCut && b.history && !b.historyCut) ? b : a;
  const output = (b.calls?.length ?? -1) > (a.calls?.length ?? -1) || (a.callsCut && b.calls) ? b : a;
  return {
    ...a,
    spans: [...output.spans, ...(output === a ? b : a).spans],
    name: a.name ?? b.name,
    history: input.history,
    historyCut: input.historyCut,
    calls: output.calls,
    callsCut: output.callsCut,
    answer: a.answer ?? b.answer,
    answerText: a.answerText ?? b.answerText,
    answerStart: a.answerStart ?? b.answerStart,
    responseId: a.responseId ?? b.responseId,
    definitions: a.definitions ?? b.definitions,
    droppedAttributes: input.droppedAttributes || output.droppedAttributes,
  };
}

function lengthOf({ history }: Activity): number {
  return messagesOf(history).length;
}
