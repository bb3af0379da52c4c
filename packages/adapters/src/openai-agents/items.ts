import type { AgentInputItem, protocol } from "@openai/agents";
import type { Outcome } from "../../../core/src/index.js";
import { type ResultMessage, type ToolCall, UNSEEN } from "../../../instrumentation/src/session/messages.js";
import { hostedName } from "./offered-tools.js";

/** What the SDK tells a model by default when a tool didn't give a result. */
const SDK_OUTCOMES = new Map<unknown, Outcome>([
  ["An error occurred while running the tool. Please try again.", "error"],
  ["Tool execution was not approved.", "stopped"],
]);

/** The call that an item makes, if a later item is to answer it. */
export function callOf(item: AgentInputItem): ToolCall | undefined {
  switch (item.type) {
    case "function_call": {
      const tool = item.namespace && item.namespace !== item.name ? `${item.namespace}.${item.name}` : item.name;
      return { id: item.callId, tool, arguments: parsed(item.arguments) };
    }
    case "shell_call":
      return { id: item.callId, tool: "shell", arguments: item.action };
    case "apply_patch_call":
      return { id: item.callId, tool: "apply_patch", arguments: item.operation };
    case "computer_call":
      return { id: item.callId, tool: "computer", arguments: { actions: item.actions ?? [item.action] } };
    default:
      return undefined;
  }
}

export function resultOf(item: AgentInputItem): ResultMessage | undefined {
  const result = (id: string, outcome: Outcome, content: unknown) => ({ role: "tool" as const, id, outcome, content });
  switch (item.type) {
    case "function_call_result": {
      const content = contentOf(item.output);
      return result(item.callId, item.status === "incomplete" ? "error" : (SDK_OUTCOMES.get(content) ?? "ok"), content);
    }
    case "shell_call_output":
      return result(item.callId, shellOutcome(item.output), item.output);
    case "apply_patch_call_output":
      return result(item.callId, item.status === "failed" ? "error" : "ok", item.output ?? "");
    case "computer_call_result":
      return result(item.callId, item.output.providerData?.approvalStatus === "rejected" ? "stopped" : "ok", UNSEEN);
    default:
      return undefined;
  }
}

/** A call that the provider ran, whose one item holds its result too. */
export function hostedCallOf(item: AgentInputItem): (ToolCall & { result: unknown; failed: boolean }) | undefined {
  if (item.type !== "hosted_tool_call") return undefined;
  const data = item.providerData ?? {};
  const kind: string = data.type ?? item.name;
  if (kind.startsWith("mcp_approval_")) return undefined;
  return {
    id: item.id ?? kind,
    tool: kind === "mcp_call" ? (data.name ?? item.name) : hostedName(kind),
    arguments: parsed(item.arguments ?? data.arguments) ?? data.action ?? data.queries ?? data.code,
    result: item.output ?? data.results ?? data.outputs ?? data.tools ?? UNSEEN,
    failed: item.status === "failed" || Boolean(data.error),
  };
}

/** A function tool's output without the SDK's text parts, which differ between the tool and the history. */
export function contentOf(output: unknown): unknown {
  const parts = [output].flat();
  if (parts.length === 0 || !parts.every(isPart)) return output;
  const contents = parts.map((part) => (part.type.endsWith("text") ? part.text : UNSEEN));
  return contents.length === 1 ? contents[0] : contents;
}

export function shellOutcome(output: protocol.ShellCallResultItem["output"]): Outcome {
  return output.every(({ outcome }) => outcome.type === "exit" && outcome.exitCode === 0) ? "ok" : "error";
}

function isPart(part: unknown): part is { type: string; text?: string } {
  if (typeof part !== "object" || part === null || !("type" in part) || typeof part.type !== "string") return false;
  if (/^(input_)?text$/.test(part.type)) return "text" in part && typeof part.text === "string";
  return /^input_(image|file)$/.test(part.type) || (/^(image|file)$/.test(part.type) && part.type in part);
}

function parsed(text: unknown): unknown {
  try {
    return typeof text === "string" ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}
