import type { AnswerPart } from "./answer-sources.js";

/** Parts that must stay behind the calls that came before them. */
const RELEASING = ["tool-call", "tool-result", "tool-approval-request", "finish", "error"];

/**
 * Holds back the app's calls until the answer ends. A provider may search with no tool call and cite its sources in
 * the last chunk, and the SDK has a call judged as soon as it arrives. No tool runs before the answer's end anyway.
 */
export function holdCalls<Part extends AnswerPart>(): TransformStream<Part, Part> {
  const held: Part[] = [];
  const release = (controller: TransformStreamDefaultController<Part>): void => {
    for (const call of held.splice(0)) controller.enqueue(call);
  };
  return new TransformStream({
    transform(part, controller) {
      if (part.type === "tool-call" && !part.providerExecuted) {
        held.push(part);
        return;
      }
      if (RELEASING.includes(part.type)) release(controller);
      controller.enqueue(part);
    },
    flush: release,
  });
}
