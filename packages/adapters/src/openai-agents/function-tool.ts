import type { FunctionTool } from "@openai/agents";
import * as sdk from "@openai/agents";
import { copyWith, type Method, overlay } from "../members.js";
import { isFields } from "../renamed-arguments.js";
import { contentOf, fromJson } from "./items.js";
import type { ToolUse } from "./tool-use.js";

/** A copy of the tool for one call. */
export function gateFunction(tool: FunctionTool, use: ToolUse): FunctionTool {
  const invoke: FunctionTool["invoke"] = (context, input, details) => {
    const watch = { failed: false };
    // A guardrail or a hook may have changed the text.
    if (input !== use.arguments?.text) use.judgeText(input);
    use.arguments?.pin(details, (value) => use.recheckWhileRunning(value));
    return use.execute<unknown>({
      run: () => noticingErrors(watch, () => tool.invoke(context, input, details)),
      read: (result) => ({ outcome: watch.failed ? "error" : "ok", content: contentOf(result) }),
      refusal(message) {
        // Output guardrails and the data extractor expect the tool's own output, so they mustn't see the refusal.
        Object.assign(copy, { outputGuardrails: [], customDataExtractor: undefined });
        return message;
      },
      signal: details?.signal,
    });
  };
  // Before the guardrails run, the SDK uses the identity of `invoke` to find the tool's parser and to check its MCP
  // server. So `invoke` can't be replaced yet, and the first guardrail swaps in the gated one.
  const swap = sdk.defineToolInputGuardrail({
    name: "spangate",
    async run() {
      copy.invoke = invoke;
      return sdk.ToolGuardrailFunctionOutputFactory.allow();
    },
  });
  const copy = copyWith(tool, { inputGuardrails: [swap, ...(tool.inputGuardrails ?? [])] });
  // The SDK parses arguments more strictly when `needsApproval` is a function, so an allowed call keeps the app's own
  // setting.
  if (!use.stopped) return copy;
  // With such a function, the SDK would also pause the run for arguments that aren't a JSON object. `invoke` stops that
  // call anyway.
  if (!isFields(fromJson(use.arguments?.text))) return copy;
  copy.needsApproval = (...given) => use.needsApproval(() => tool.needsApproval(...given));
  // The stricter parsing would end the run on a value such as a Date. Replacing `invoke` now hides the parser from the
  // SDK.
  if (use.arguments?.plain === false) {
    copy.invoke = invoke;
    copy.needsApproval = (context, _, id) =>
      use.needsApproval(() => tool.needsApproval(context, use.arguments?.value as never, id));
  }
  return copy;
}

/** `errorFunction` turns an error into an ordinary result. The only sign is an error on the SDK's current span. */
function noticingErrors<Result>(watch: { failed: boolean }, work: () => Promise<Result>): Promise<Result> {
  const context = sdk.getCurrentTraceContext();
  const span = context?.span ?? new sdk.NoopSpan({ type: "custom", name: "tool", data: {} }, undefined as never);
  const setError = (original: Method, error: unknown): unknown => {
    watch.failed = true;
    return original(error);
  };
  const watched = overlay(span, { methods: { setError } });
  return sdk.withTraceContext({ trace: context?.trace ?? new sdk.NoopTrace(), span: watched }, work);
}
