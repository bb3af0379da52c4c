import * as ai from "ai";
import { own } from "../../../core/src/index.js";
import { approvalReason } from "./approval-reason.js";
import type { Runs } from "./runs.js";
import { gateToolSearches } from "./tools.js";

export type ToolApproval = ai.ToolApprovalConfiguration<ai.ToolSet, unknown>;
type ApprovalHook = Extract<ToolApproval, (...parameters: never) => unknown>;
type Question = Parameters<ApprovalHook>[0];

/** The SDK's approval hook. It gives the stricter of the gate's answer and that of the app's own hook, if one was `given`. */
export function gateApproval(runs: Runs, given: ToolApproval | undefined): ApprovalHook {
  return async (question) => {
    const { toolCall, tools, messages } = question;
    if (toolCall.providerExecuted) return askApp(given, question);
    const run = runs.ofMessages(messages);
    // In a step, these are the SDK's own copy of the tools, and the one that it runs them from.
    if (tools && !run.resuming) Object.assign(tools, gateToolSearches(runs, tools));
    const gated = run.judge(toolCall, {
      id: toolCall.toolCallId,
      tool: toolCall.toolName,
      arguments: toolCall.input,
      // A client gets the call whatever this hook says, and a denial would only hide its result.
      unstoppable: !own(tools, toolCall.toolName)?.execute,
    });
    const status = await askApp(given, question);
    if ((typeof status === "object" ? status.type : status) === "denied") {
      gated.refuse();
      return status;
    }
    const next = await gated.screen();
    if (next === "run") return status;
    // On resuming, the SDK takes anything but a denial for a yes.
    if (next === "stop" || run.resuming) {
      gated.refuse();
      return { type: "denied", reason: gated.messageForModel };
    }
    gated.defer();
    const appsReason = typeof status === "object" && status.type === "user-approval" ? status.reason : undefined;
    return { type: "user-approval", reason: approvalReason(appsReason, gated.explain()) };
  };
}

/** What the SDK would have decided: once there is a hook, it no longer looks at `needsApproval`. */
async function askApp(given: ToolApproval | undefined, question: Question): Promise<ai.ToolApprovalStatus> {
  if (typeof given === "function") return given(question);
  const { toolCall, tools, toolsContext, messages, runtimeContext } = question;
  const { toolCallId, toolName, input } = toolCall;
  const tool = own(tools, toolName);
  const context = () => validContext(tool, own(toolsContext, toolName)) as Promise<never>;
  const rule = own(given, toolName);
  if (typeof rule === "function")
    return rule(input as never, { toolCallId, messages, toolContext: await context(), runtimeContext });
  if (rule != null) return rule;
  const needed =
    typeof tool?.needsApproval === "function"
      ? await tool.needsApproval(input as never, { toolCallId, messages, context: await context() })
      : tool?.needsApproval;
  return needed ? "user-approval" : "not-applicable";
}

async function validContext(tool: ai.Tool | undefined, context: unknown): Promise<unknown> {
  const result = tool?.contextSchema && (await ai.asSchema(tool.contextSchema).validate?.(context));
  if (result?.success === false) throw result.error;
  return result ? result.value : context;
}
