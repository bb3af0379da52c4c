import { offersTools } from "./server.js";
import type { ModelRequest } from "./turn.js";

/** What the model was last shown of each tool call's result, in order, as JSON. */
export function resultsShown(requests: readonly ModelRequest[]): string[] {
  const { messages, input, contents } = requests.findLast(offersTools)?.body ?? {};
  return resultsIn(messages ?? input ?? contents).map((result) => JSON.stringify(result));
}

function resultsIn(value: unknown): unknown[] {
  if (typeof value !== "object" || value === null) return [];
  const isResult =
    "functionResponse" in value || ("type" in value && /^tool_result$|_call_output$/.test(`${value.type}`));
  return isResult ? [value] : Object.values(value).flatMap(resultsIn);
}
