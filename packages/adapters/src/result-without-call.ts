import type { HistoryMessage, Request, ResultMessage } from "../../instrumentation/src/index.js";

/**
 * A tool's result whose call isn't in the prompt, as after trimming. A session reads results through their calls, so one
 * that the gate never saw is listed as a source too.
 */
export function resultWithoutCall(request: Request, result: ResultMessage, tool: string): HistoryMessage[] {
  if (request.use(({ ledger }) => ledger.knows({ id: result.id, tool }))) return [result];
  return [result, { role: "attachment", kind: "tool_result", part: [result.id, result.content] }];
}
