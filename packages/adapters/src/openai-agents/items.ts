import type { AgentInputItem, protocol } from "@openai/agents";
import type { Json, Outcome } from "../../../core/src/index.js";
import { attachmentsAmong, type ModelCall, UNSEEN } from "../../../instrumentation/src/index.js";
import {
  type AttachmentMessage,
  builtInToolIn,
  type ResultMessage,
  type ToolResult,
} from "../../../transcript/src/index.js";
import { hostedName } from "./offered-tools.js";

/** What the SDK tells a model by default when a tool didn't give a result. A tool can return the same words. */
export const NOT_APPROVED = "Tool execution was not approved.";
export const TOOL_FAILED = "An error occurred while running the tool. Please try again.";

const TOOL_SEARCH = "tool_search";

export type NamedResult = ResultMessage<unknown> & { readonly id: string; readonly tool: string };

/** The call that an item makes, if a later item is to answer it. */
export function callOf(item: AgentInputItem): ModelCall | undefined {
  switch (item.type) {
    case "function_call":
      return { id: item.callId, tool: functionName(item), arguments: fromJson(item.arguments) };
    case "shell_call":
    case "apply_patch_call":
    case "computer_call":
      // The SDK leaves these in the shape of the Responses API.
      return { ...(builtInToolIn(item as Record<string, Json>) as ModelCall), id: item.callId };
    case "tool_search_call":
      if (ranOnServer(item)) return undefined;
      return { id: searchId(item), tool: TOOL_SEARCH, arguments: fromJson(item.arguments) };
    default:
      return undefined;
  }
}

export function resultOf(item: AgentInputItem): NamedResult | undefined {
  const result = (id: string, tool: string, outcome: Outcome, content: unknown) =>
    ({ role: "tool", id, tool, outcome, content }) as const;
  switch (item.type) {
    case "function_call_result": {
      const content = contentOf(item.output);
      const failed = item.status === "incomplete" || content === TOOL_FAILED;
      return result(item.callId, functionName(item), failed ? "error" : "ok", content);
    }
    case "shell_call_output":
      return result(item.callId, "shell", shellOutcome(item.output), item.output);
    case "apply_patch_call_output":
      return result(item.callId, "apply_patch", item.status === "failed" ? "error" : "ok", item.output ?? "");
    case "computer_call_result": {
      const rejected = item.output.providerData?.approvalStatus === "rejected";
      return result(item.callId, "computer", rejected ? "stopped" : "ok", UNSEEN);
    }
    case "tool_search_output":
      return ranOnServer(item) ? undefined : result(searchId(item), TOOL_SEARCH, "ok", item.tools);
    default:
      return undefined;
  }
}

/** A call that the provider ran, whose one item holds its result too. */
export function hostedCallOf(item: AgentInputItem): (ModelCall & { providerResult: ToolResult<unknown> }) | undefined {
  if (item.type === "tool_search_output" && ranOnServer(item)) {
    const providerResult = { outcome: "ok", content: item.tools } as const;
    return { id: searchId(item), tool: TOOL_SEARCH, arguments: null, providerResult };
  }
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

/** The id of the call that an item makes, whoever runs it. */
export function callIdOf(item: AgentInputItem): string | undefined {
  return (callOf(item) ?? hostedCallOf(item))?.id;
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
  return item.type === "compaction" || isModelsOwn(item) || (callIdOf(item) ?? resultOf(item)) !== undefined;
}

/** The SDK wraps an item that it doesn't know, and keeps the provider's name for it inside. */
export function kindOf(item: AgentInputItem): string {
  return String((item.type === "unknown" && item.providerData?.type) || item.type);
}

/** The files, images and parts of an unknown kind in a message's content or among a prompt's variables. */
export function attachmentsIn(parts: unknown): AttachmentMessage<unknown>[] {
  return attachmentsAmong(parts, isTextPart);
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

export function isTextPart(part: unknown): part is { text: string } {
  const { type, text } = Object(part);
  return /^(input_|output_)?text$/.test(type) && typeof text === "string";
}

export function roleOf(item: AgentInputItem): string | undefined {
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
