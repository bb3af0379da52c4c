import { isObject, type Json } from "../../../core/src/index.js";
import { type Fields, fieldsOf, listOf, textOf } from "./attribute-values.js";
import type { ResultMessage, ToolCall } from "./message.js";
import { readArguments } from "./tool-arguments.js";
import { HIDDEN_RESULT, idIn, toResult } from "./tool-parts.js";

// Tools that a provider defines have parts of their own kinds, such as `web_search_call`. Their names and arguments
// here are those that the live adapters give them, so that one policy fits both.

/** Reads an item of OpenAI's Responses API, Anthropic's listing of an MCP server, or a part of Gemini's. */
export function builtInToolIn(part: Fields): ToolCall | ResultMessage | undefined {
  switch (part.type) {
    case "web_search_call": {
      // `sources` are the addresses that it found. The pages' text is hidden.
      const { sources, ...action } = fieldsOf(part.action);
      return ranByProvider(part, "web_search", action as Json, part.results);
    }
    case "file_search_call":
      return ranByProvider(part, "file_search", part.queries, part.results);
    case "code_interpreter_call":
      return ranByProvider(part, "code_interpreter", part.code, part.outputs ?? part.results);
    case "image_generation_call":
      return ranByProvider(part, "image_generation", part.revised_prompt, "");
    case "mcp_call":
      return ranByProvider(part, textOf(part.name) ?? "mcp_call", part.arguments, part.error ?? part.output);
    case "mcp_list_tools":
    case "mcp_tool_listing":
      return ranByProvider(part, "mcp_list_tools", part.server_label ?? part.mcp_server_name, part.error ?? part.tools);
    case "tool_search_call":
      return called(part, "tool_search", part.arguments, part.execution === "server");
    case "shell_call":
      return called(part, "shell", part.action, fieldsOf(part.environment).type === "container_reference");
    case "local_shell_call":
      return called(part, "local_shell", part.action);
    case "apply_patch_call":
      return called(part, "apply_patch", part.operation);
    case "computer_call":
      return called(part, "computer", { actions: listOf(listOf(part.actions).length ? part.actions : part.action) });
    case "tool_search_output":
      return toResult({ call_id: part.call_id ?? part.callId, name: "tool_search" }, part.tools);
    case "shell_call_output":
      return toResult(listOf(part.output).some(commandFailed) ? { ...part, status: "error" } : part, part.output);
    case "local_shell_call_output":
    case "apply_patch_call_output":
      return toResult(part, part.output ?? null);
    case "computer_call_output":
    case "computer_call_result":
      // It is a screenshot, whose text can't be read.
      return toResult(part, undefined);
    default:
      return part.type === undefined ? geminiToolIn(part) : undefined;
  }
}

function geminiToolIn(part: Fields): ToolCall | ResultMessage | undefined {
  const code = part.executableCode ?? part.executable_code;
  if (isObject(code))
    return called(code, "code_execution", { language: code.language ?? null, code: code.code ?? null }, true);
  const ran = part.codeExecutionResult ?? part.code_execution_result;
  if (isObject(ran)) {
    const failed = /FAILED|DEADLINE/i.test(String(ran.outcome));
    return toResult({ id: ran.id, name: "code_execution", isError: failed }, ran.output ?? null);
  }
  const call = part.toolCall ?? part.tool_call;
  const tool = fieldsOf(call ?? part.toolResponse ?? part.tool_response);
  const name = textOf(tool.toolType ?? tool.tool_type)?.toLowerCase();
  if (name === undefined) return undefined;
  // The response holds suggestions for the user's screen. What the model read is in an encrypted signature.
  return isObject(call) ? called(tool, name, tool.args, true) : toResult({ id: tool.id, name }, undefined);
}

/** The provider's searches that show only as citations or grounding data on an answer. What they found is hidden. */
export function searchesNotedIn(answer: Fields): ToolCall[] {
  const grounding = fieldsOf(answer.groundingMetadata ?? answer.grounding_metadata);
  const queries = listOf(grounding.webSearchQueries ?? grounding.web_search_queries);
  const chunks = listOf(grounding.groundingChunks ?? grounding.grounding_chunks);
  const context = fieldsOf(answer.urlContextMetadata ?? answer.url_context_metadata);
  const pages = listOf(context.urlMetadata ?? context.url_metadata).map(fieldsOf);
  const searches: ToolCall[] = [];
  if (queries.length + chunks.length > 0) searches.push(called({}, "google_search", { queries }, true));
  if (pages.length > 0) {
    const urls = pages.map((page) => page.retrievedUrl ?? page.retrieved_url ?? null);
    searches.push(called({}, "url_context", { urls }, true));
  }
  // The search models of OpenAI's Chat Completions.
  if (listOf(answer.annotations).some((note) => fieldsOf(note).type === "url_citation"))
    searches.push(called({}, "web_search", null, true));
  return searches;
}

function called(part: Fields, tool: string, args: Json | undefined, byProvider = false): ToolCall {
  const { content, partial } = readArguments(args ?? null);
  const call = { tool, id: idIn(part), arguments: content, partialArguments: partial };
  return byProvider ? { ...call, providerResult: HIDDEN_RESULT } : call;
}

/**
 * Reads an item that holds both a call and its result. A null result means that the request didn't ask to see it, so it
 * counts as hidden.
 */
function ranByProvider(item: Fields, tool: string, args: Json | undefined, result: Json | undefined): ToolCall {
  const { outcome, content, partial, mark } = toResult({ ...item, isError: Boolean(item.error) }, result ?? undefined);
  return { ...called(item, tool, args), providerResult: { outcome, content, partial, mark } };
}

function commandFailed(output: Json): boolean {
  const outcome = fieldsOf(fieldsOf(output).outcome);
  return outcome.type === "timeout" || (outcome.exit_code ?? outcome.exitCode ?? 0) !== 0;
}
