import type { Step } from "../../../core/src/index.js";
import type { Activity, Part } from "../../../transcript/src/index.js";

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
 * missing. `models` are in the order of time.
 */
export function unseenCallsAt(
  steps: readonly Step[],
  models: readonly Activity[],
  parts: readonly StoredPart[],
): number | undefined {
  const known = new Map(parts.flatMap((part) => Object.entries(part.calledTools ?? {})));
  const calledTools = ({ spans }: Activity) =>
    spans.map(({ spanId }) => known.get(spanId)).find((it) => it !== undefined);
  const silent = models.filter((model) => !showsAnswer(model));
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

/** Whether a model took turns, and nothing shows a word of what it was told or what it said. */
export function lacksMessages(steps: readonly Step[], models: readonly Activity[]): boolean {
  const showsWords = ({ answer, calls = [] }: Activity): boolean =>
    answer !== undefined || calls.some((call) => (call.arguments ?? call.partialArguments) !== undefined);
  const hasContent = (step: Step): boolean => step.kind === "input" && step.content !== undefined;
  return models.length > 0 && !models.some(showsWords) && !steps.some(hasContent);
}
