import type { Step } from "../../../core/src/index.js";
import type { Activity, Part, SpanNode } from "../../../transcript/src/index.js";

/** A part of a stored trace, with what is known of the content that its trace lacks. */
export interface StoredPart extends Part {
  /** For each model span that shows no answer but gives a finish reason, whether that answer called a tool. */
  readonly calledTools?: Readonly<Record<string, boolean>>;
  /** Log records came for a span of its trace that didn't, so a whole turn may be missing. */
  readonly lostTurn?: boolean;
}

export function showsAnswer({ calls, answer }: Activity): boolean {
  return Boolean(calls?.length || answer);
}

/**
 * If a model made calls that no span or message shows, or may have, the place among the steps from which they could be
 * missing. `nodes` are the model spans, in the order of time.
 */
export function unseenCallsAt(
  steps: readonly Step[],
  nodes: readonly SpanNode[],
  parts: readonly StoredPart[],
): number | undefined {
  const known = new Map(parts.flatMap((part) => Object.entries(part.calledTools ?? {})));
  const calledTools = ({ spans }: Activity) =>
    spans.map(({ spanId }) => known.get(spanId)).find((it) => it !== undefined);
  const models = nodes.map(({ activity }) => activity);
  const silent = models.filter((model, at) => !showsAnswer(model) && !isInside(nodes[at], nodes[at - 1]));
  const calls = steps.filter((step) => step.kind === "call");
  if (calls.length === 0) {
    // A later prompt would show the calls of the turns before it.
    const unconfirmed = models.slice(
      Math.max(
        models.findLastIndex(({ history }) => history),
        0,
      ),
    );
    const mayHaveCalled = (model: Activity): boolean =>
      calledTools(model) ?? (unconfirmed.includes(model) && !model.calls);
    return silent.some(mayHaveCalled) ? steps.length : undefined;
  }
  // Each of these turns made at least one call, which only a tool span or a later prompt can have shown.
  const asking = silent.filter(calledTools);
  if (calls.filter(({ requested }) => requested?.index === undefined).length >= asking.length) return undefined;
  const askingIds = new Set<string | undefined>(asking.map(({ spans }) => spans[0].spanId));
  const at = steps.findIndex(
    (step, index) => step.kind === "model" && askingIds.has(step.span?.spanId) && steps[index + 1]?.kind !== "call",
  );
  return at < 0 ? steps.length : at + 1;
}

/** A client library's span may lie within a framework's span of the same request, without being its child. */
function isInside(inner: SpanNode | undefined, outer: SpanNode | undefined): boolean {
  if (!inner || outer?.traceId !== inner.traceId || outer.activity.recorder === inner.activity.recorder) return false;
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Whether a model took turns, and nothing shows a word of the messages that it was sent. */
export function lacksMessages(steps: readonly Step[], models: readonly SpanNode[]): boolean {
  const isMessage = (step: Step): boolean =>
    step.kind === "input" && step.role !== "content" && step.content !== undefined;
  return models.length > 0 && !steps.some(isMessage);
}
