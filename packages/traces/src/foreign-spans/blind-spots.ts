import type { Step } from "../../../core/src/index.js";
import { type Activity, type Part, type SpanNode, spanKey } from "../../../transcript/src/index.js";

/** A part of a stored trace, with what is known of the content that its trace lacks. */
export interface StoredPart extends Part {
  /** For each model span that shows no answer but gives a finish reason, whether that answer called a tool. */
  readonly calledTools?: Readonly<Record<string, boolean>>;
  /** When the first log record was written whose span didn't come, in milliseconds. A turn may be missing there. */
  readonly lostTurnTime?: number;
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
  const known = new Map(
    parts.flatMap(({ traceId, calledTools = {} }) =>
      Object.entries(calledTools).map(([spanId, called]) => [spanKey({ traceId, spanId }), called] as const),
    ),
  );
  const calledTools = ({ spans }: Activity) =>
    spans.map((span) => known.get(spanKey(span))).find((called) => called !== undefined);
  const models = nodes.map(({ activity }) => activity);
  const isSilent = (model: Activity, at: number): boolean => !showsAnswer(model) && !isInside(nodes[at], nodes[at - 1]);
  const silent = models.filter(isSilent);
  if (silent.length === 0) return undefined;
  const calls = steps.filter((step) => step.kind === "call");
  // A prompt shows the calls of the turns before it, and where tools have spans, those show the calls of later turns.
  const lastPrompt = models.findLastIndex(({ history }) => history);
  const isInDoubt = (model: Activity, at: number): boolean =>
    at >= lastPrompt && !model.calls && isSilent(model, at) && calledTools(model) === undefined;
  const mayEndUnseen = !calls.some(({ toolSpans }) => toolSpans?.length) && models.some(isInDoubt);
  // Each of these turns made at least one call, which only a tool span or a later prompt can have shown.
  const asking = silent.filter(calledTools);
  if (calls.filter(({ requested }) => requested?.index === undefined).length >= asking.length)
    return mayEndUnseen ? steps.length : undefined;
  const askingKeys = new Set(asking.map(({ spans }) => spanKey(spans[0])));
  const at = steps.findIndex(
    (step, index) =>
      step.kind === "model" && step.span && askingKeys.has(spanKey(step.span)) && steps[index + 1]?.kind !== "call",
  );
  return at < 0 ? steps.length : at + 1;
}

/** If log records came without their span, the place among the steps from which that turn could be missing. */
export function lostTurnAt(steps: readonly Step[], parts: readonly StoredPart[]): number | undefined {
  const time = parts.reduce((first, { lostTurnTime = first }) => Math.min(first, lostTurnTime), Infinity);
  if (time === Infinity) return undefined;
  const at = steps.findIndex((step) => "span" in step && step.span && (step.span.time ?? time) >= time);
  return at < 0 ? steps.length : at;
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
