import type { AgentInputItem, protocol } from "@openai/agents";
import type { Outcome } from "../../../core/src/index.js";
import { type ModelCall, UNSEEN } from "../../../instrumentation/src/index.js";
import type { ResultMessage, ToolResult } from "../../../transcript/src/index.js";
import { hostedName } from "./offered-tools.js";

/** What the SDK tells a model by default when a tool didn't give a result. A tool can return the same words. */
export const NOT_APPROVED = "Tool execution was not approved.";
export const TOOL_FAILED = "An error occurred while running the tool. Please try again.";

const TOOL_SEARCH = "tool_search";

/** The call that an item makes, if a later item is to answer it. */
export function callOf(item: AgentInputItem): ModelCall | undefined {
  switch (item.type) {
    case "function_call":
      return { id: item.callId, tool: functionName(item), arguments: fromJson(item.arguments) };
    case "shell_call":
      return { id: item.callId, tool: "shell", arguments: item.action };
    case "apply_patch_call":
      return { id: item.callId, tool: "apply_patch", arguments: item.operation };
    case "computer_call": {
      const actions = item.actions?.length ? item.actions : [item.action];
      return { id: item.callId, tool: "computer", arguments: { actions } };
    }
    case "tool_search_call":
      if (ranOnServer(item)) return undefined;
      return { id: searchId(item), tool: TOOL_SEARCH, arguments: fromJson(item.arguments) };
    default:
      return undefined;
  }
}

export function resultOf(item: AgentInputItem): (ResultMessage<unknown> & { id: string }) | undefined {
  const result = (id: string, outcome: Outcome, content: unknown) => ({ role: "tool" as const, id, outcome, content });
  switch (item.type) {
    case "function_call_result": {
      const content = contentOf(item.output);
      return result(item.callId, item.status === "incomplete" || content === TOOL_FAILED ? "error" : "ok", content);
    }
    case "shell_call_output":
      return result(item.callId, shellOutcome(item.output), item.output);
    case "apply_patch_call_output":
      return result(item.callId, item.status === "failed" ? "error" : "ok", item.output ?? "");
    case "computer_call_result":
      return result(item.callId, item.output.providerData?.approvalStatus === "rejected" ? "stopped" : "ok", UNSEEN);
    case "tool_search_output":
      return ranOnServer(item) ? undefined : result(searchId(item), "ok", item.tools);
    default:
      return undefined;
  }
}

/** The name in a policy of the tool that gave a result. */
export function toolOfResult(item: AgentInputItem): string {
  if (item.type === "function_call_result") return functionName(item);
  return String(item.type).replace(/(_call)?_(output|result)$/, "");
}

/** A call that the provider ran, whose one item holds its result too. */
export function hostedCallOf(item: AgentInputItem): (ModelCall & { providerResult: ToolResult<unknown> }) | undefined {
  if (item.type === "tool_search_output" && ranOnServer(item))
    return {
      id: searchId(item),
      tool: TOOL_SEARCH,
      arguments: null,
      providerResult: { outcome: "ok", content: item.tools },
    };
  if (item.type !== "hosted_tool_call") return undefined;
  const data = item.providerData ?? {};
  const kind: string = data.type ?? item.name;
  if (kind.startsWith("mcp_approval_")) return undefined;
  return {
    id: item.id ?? kind,
    tool: kind === "mcp_call" ? (data.name ?? item.name) : hostedName(kind),
    arguments: fromJson(item.arguments ?? data.arguments) ?? data.action ?? data.queries ?? data.code,
    providerResult: {
      outcome: item.status === "failed" || data.error ? "error" : "ok",
      content: item.output ?? data.results ?? data.outputs ?? data.tools ?? UNSEEN,
    },
  };
}

/** The role and the text of a user's or a system message. */
export function inputMessageOf(item: AgentInputItem): { role: "user" | "system"; content: string } | undefined {
  const role = roleOf(item);
  if (role !== "user" && role !== "system" && role !== "developer") return undefined;
  return { role: role === "user" ? role : "system", content: textOf(item, "\n") };
}

/** The text of a model's message, joined as in a run's final output. Any other item has none. */
export function answerTextOf(item: AgentInputItem): string {
  return roleOf(item) === "assistant" ? textOf(item, "") : "";
}

/**
 * Whether an item that is no call and no result brings the model nothing from outside. A program is the model's code,
 * and its output is made from results that count on their own.
 */
export function isModelsOwn(item: AgentInputItem): boolean {
  const kinds = ["reasoning", "program", "program_output", "tool_search_call", "hosted_tool_call"];
  return roleOf(item) === "assistant" || kinds.includes(String(item.type));
}

/** Whether an item shows that a model has answered. */
export function isOfTurn(item: AgentInputItem): boolean {
  return (
    item.type === "compaction" || isModelsOwn(item) || Boolean(callOf(item) ?? resultOf(item) ?? hostedCallOf(item))
  );
}

/** The SDK wraps an item that it doesn't know, and keeps the provider's name for it inside. */
export function kindOf(item: AgentInputItem): string {
  return String((item.type === "unknown" && item.providerData?.type) || item.type);
}

export function isTextPart(part: unknown): part is { text: string } {
  const { type, text } = Object(part);
  return /^(input_|output_)?text$/.test(type) && typeof text === "string";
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

function roleOf(item: AgentInputItem): string | undefined {
  return "role" in item && (item.type ?? "message") === "message" ? item.role : undefined;
}

function textOf(item: AgentInputItem, separator: string): string {
  const parts: unknown[] = [Object(item).content].flat();
  return parts.flatMap((part) => (typeof part === "string" ? part : isTextPart(part) ? part.text : [])).join(separator);
}

function functionName({ name, namespace }: { name: string; namespace?: string | undefined }): string {
  return namespace && namespace !== name ? `${namespace}.${name}` : name;
}

type SearchItem = protocol.ToolSearchCallItem | protocol.ToolSearchOutputItem;

function ranOnServer(item: SearchItem): boolean {
  return (item.execution ?? item.providerData?.execution) === "server";
}

function searchId({ providerData, call_id, callId, id }: SearchItem): string {
  return providerData?.call_id || providerData?.callId || call_id || callId || id || TOOL_SEARCH;
}

export function fromJson(text: unknown): unknown {
  try {
    return typeof text === "string" ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}
