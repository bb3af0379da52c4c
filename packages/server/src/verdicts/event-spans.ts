import type { CallStep, Replay, Step, StepSpan } from "../../../core/src/index.js";

/**
 * The span in which a reader can see each event of a replay, by the event's `seq`. Many agents make no span for a
 * message or a tool's result, and then it is the model span whose prompt first held it.
 */
export function eventSpans(steps: readonly Step[], { graph, calls }: Replay): Map<number, StepSpan | undefined> {
  const inputs: (StepSpan | undefined)[] = [];
  const resultsSeenIn = new Map<number, StepSpan | undefined>();
  let nextPrompt: StepSpan | undefined;
  for (const step of steps.toReversed()) {
    if (step.kind === "model") nextPrompt = step.span ?? nextPrompt;
    else if (step.kind === "input") inputs.push(step.span ?? nextPrompt);
    else if (step.kind === "result") resultsSeenIn.set(step.call, nextPrompt);
  }

  const spans = new Map<number, StepSpan | undefined>();
  const resultSpans = new Map<number, StepSpan | undefined>();
  const callSteps = steps.filter((step) => step.kind === "call");
  for (const [call, { event }] of calls.entries()) {
    const { span, requested }: Partial<CallStep> = callSteps[call] ?? {};
    const hasOwnSpan = span?.spanId !== requested?.span.spanId;
    spans.set(event.seq, span).set(event.model, requested?.span);
    resultSpans.set(event.seq, hasOwnSpan ? span : (resultsSeenIn.get(call) ?? span));
  }
  for (const event of graph.events) {
    if (event.kind === "input") spans.set(event.seq, inputs.pop());
    else if (event.kind === "result") spans.set(event.seq, resultSpans.get(event.call));
  }
  return spans;
}
