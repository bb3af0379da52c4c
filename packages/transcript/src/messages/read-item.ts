import { DATA_URL, decodeJson, isObject, type Json, keptIn } from "../../../core/src/index.js";
import { sameJson } from "../matching/same-json.js";
import { capture, type Fields, fieldsOf, listOf, textOf } from "./attribute-values.js";
import { searchesNotedIn } from "./built-in-tools.js";
import { filesBesideText, isFile } from "./file-parts.js";
import type { Message, ResultMessage, TextMessage, ToolCall } from "./message.js";
import { readPrinted } from "./printed-messages.js";
import { isSlashCommand, splitProgramText } from "./program-text.js";
import { attachment, type MessagePart, readPart } from "./read-part.js";
import { callIdIn, HIDDEN_RESULT, isCallType, toCall, toResult } from "./tool-parts.js";

type SenderRole = "system" | "user" | "assistant" | "tool";

const ROLES = new Map<string, SenderRole>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
  ["chatbot", "assistant"],
  ["tool-call", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
  ["ipython", "tool"],
  ["tool-response", "tool"],
]);

interface ItemOptions {
  /** The role of bare text. */
  readonly sender: SenderRole;
  /** It comes from a span, where a list of parts may be written as JSON text. Anywhere else, text is only text. */
  readonly inSpan: boolean;
}

/** Reads one item of a list of messages: a message, or a part that stands alone, as the Responses API's calls do. */
export function readItem(item: Json, options: ItemOptions): Message[] {
  if (options.inSpan && options.sender === "user" && typeof item === "string")
    return readPrinted(item, (text) => readByRole(text, options));
  const messages = readByRole(item, options);
  if (!options.inSpan) return messages;
  return messages.map((each) =>
    each.role === "assistant" ? { ...each, calls: withoutRepeats(each.calls).map(withoutItemId).map(asBuiltIn) } : each,
  );
}

/** AWS's LangChain instrumentation lists a call in the provider's spelling, and again in that of the conventions. */
function withoutRepeats(calls: readonly ToolCall[]): readonly ToolCall[] {
  if (calls.length < 2) return calls;
  const byId = new Map<string, ToolCall>();
  return calls.filter((call) => {
    const first = call.id === undefined ? call : keptIn(byId, call.id, () => call);
    return first === call || first.tool !== call.tool || !sameJson(first.arguments, call.arguments);
  });
}

/** OpenInference lists the Responses API's own tools as functions. Outside a span, such a name is the app's own tool. */
function asBuiltIn(call: ToolCall): ToolCall {
  const tool = /^(?:web_search|file_search|code_interpreter|image_generation)(?=_call$)/.exec(call.tool)?.[0];
  return tool ? { ...call, tool, providerResult: HIDDEN_RESULT } : call;
}

/** Some instrumentation records the Responses API's item id, which no result or tool span names, as the call's. */
function withoutItemId(call: ToolCall): ToolCall {
  return call.id?.startsWith("fc_") ? { ...call, id: undefined } : call;
}

function readByRole(item: Json, { sender, inSpan }: ItemOptions): Message[] {
  const body = bodyOf(item);
  const role = roleOf(body, isObject(item) ? undefined : sender);
  const values = partsOf(body, inSpan, role);
  if (role === "assistant") return fromAssistant(body, values);
  if (role === "tool") return fromTool(body, values);
  // OpenLLMetry gives a model's thoughts a role of their own.
  if (body.type === "additional_tools" || body.role === "thinking") return [];
  if (role !== undefined) return fromSender(role, body, values);
  // An answer may leave out its role.
  const unnamed = body.role === undefined && body.type === undefined && values.length > 0;
  if ((unnamed && sender === "assistant") || listedCalls(body).length > 0) return fromAssistant(body, values);
  if (typeof body.role !== "string") return fromLonePart(sender, item);
  // In a role that isn't known, calls and results count as usual, but the text isn't trusted as anyone's.
  const tools = fromAssistant(body, values).filter(
    (message) => message.role === "tool" || (message.role === "assistant" && message.calls.length > 0),
  );
  return [attachment(`role ${body.role}`, item, true), ...tools];
}

/** The object that holds a message's role and content, inside the wrappers of OpenInference, LangChain and Gemini. */
export function bodyOf(item: Json): Fields {
  if (!isObject(item)) return { content: item };
  if (isObject(item.message)) return bodyOf(item.message);
  if (isObject(item.content) && Array.isArray(item.content.parts)) return { ...item, ...item.content };
  if (isObject(item.data) && ROLES.has(String(item.type))) return { ...item.data, id: undefined, role: item.type };
  if (!isObject(item.kwargs) || !Array.isArray(item.id)) return item;
  return { ...item.kwargs, id: undefined, role: item.kwargs.role ?? item.id.at(-1) };
}

/** LangChain and AutoGen name a role by a class, such as `HumanMessage`, and Python prints `MessageRole.USER`. */
function roleOf(body: Fields, fallback: SenderRole | undefined): SenderRole | undefined {
  const name = String(body.role ?? body.type);
  return ROLES.get(name) ?? ROLES.get(name.replace(/^\w+\.|Message(?:Chunk)?$/g, "").toLowerCase()) ?? fallback;
}

function partsOf(body: Fields, inSpan: boolean, role: SenderRole | undefined): Json[] {
  const value = body.parts ?? body.contents ?? body.content ?? body.blocks;
  // What a tool returned must not pass for parts, such as another call's result.
  const mayBeParts = inSpan && typeof value === "string" && !(role === "tool" && callIdIn(body));
  const decoded = mayBeParts && value.startsWith("[{") ? decodeJson(value) : undefined;
  return Array.isArray(decoded) && decoded.every((each) => isObject(each)) && decoded.some(isPart)
    ? decoded
    : listOf(value);
}

function isPart(value: Fields): boolean {
  if (value.type === undefined && "text" in value) return Object.keys(value).length === 1;
  if (/^(?:\w+_)?(?:text|image|image_url|thinking)$/.test(String(value.type)) || isFile(value)) return true;
  const part = readPart(value as Json);
  return part !== undefined && (isCall(part) || part.role === "tool" || part.role === "summary");
}

function isCall(part: MessagePart): part is ToolCall {
  return !("role" in part);
}

function isResult(part: MessagePart): part is ResultMessage {
  return !isCall(part) && part.role === "tool";
}

function readParts(values: readonly Json[]): MessagePart[] {
  return values.map(readPart).filter((part) => part !== undefined);
}

function fromLonePart(sender: SenderRole, item: Json): Message[] {
  const part = readPart(item);
  if (part === undefined) return [];
  if (isCall(part)) return [{ role: "assistant", calls: [part] }];
  if (part.role === "text" && sender === "assistant") return [{ role: sender, text: part.text, calls: [] }];
  // Text with no role could be anyone's.
  return [part.role === "text" ? attachment("text with no role", item, true) : part];
}

/** Results come first, as they do in Anthropic's user messages, and attachments last, as in the live gate. */
function fromSender(role: "system" | "user", body: Fields, values: readonly Json[]): Message[] {
  const parts = readParts(values);
  const results: Message[] = [];
  const said: TextMessage[] = [];
  const attached: Message[] = filesBesideText(body).map((file) => attachment("file", file as Json));
  let followsCommand = false;
  for (const part of parts) {
    if (isCall(part)) return fromAssistant(body, values);
    if (part.role === "tool") results.push(part);
    else if (part.role === "attachment") attached.push(part);
    else if (part.role !== "text") said.push(part);
    else if (part.text && DATA_URL.test(part.text)) attached.push(attachment("file", part.text));
    else if (part.text && role === "user") {
      for (const each of splitProgramText(part.text))
        addText(said, followsCommand && each.role === "user" ? { ...each, role: "program" } : each);
      followsCommand = isSlashCommand(part.text);
    } else addText(said, { role, content: part.text });
  }
  if (values.length === 0) said.push({ role });
  else if (said.length + results.length === 0 && attached.length > 0) said.push({ role, content: "" });
  return [...results, ...said, ...attached];
}

/** A sender's texts in a row are one message, whose content is unknown if any of them was hidden. */
function addText(said: TextMessage[], next: TextMessage): void {
  const { role } = next;
  const last = said.at(-1);
  if (last?.role !== role || (role !== "user" && role !== "system")) {
    said.push(next);
    return;
  }
  const texts = [last.content, next.content];
  said[said.length - 1] = { role, content: texts.includes(undefined) ? undefined : texts.filter(Boolean).join("\n") };
}

function fromTool(body: Fields, values: readonly Json[]): Message[] {
  if (callIdIn(body) && body.content) return [toResult(body, body.content)];
  if (values.length > 0 && values.every(isApproval)) return [];
  const parts = readParts(values);
  if (parts.some(isResult))
    return parts.every(isResult) ? parts : values.flatMap((value) => fromLonePart("tool", value));
  const texts = parts.map((part) => (!isCall(part) && part.role === "text" ? part.text : undefined));
  const text = texts.length > 0 && !texts.includes(undefined) ? texts.join("\n") : undefined;
  return [toResult(body, body.content ?? text)];
}

export function isApproval(part: Json): part is { [key: string]: Json } {
  return isObject(part) && /^tool[_-]approval[_-]re/.test(String(part.type));
}

/** What the model read while it answered comes before its message, so that it counts against each of its calls. */
function fromAssistant(body: Fields, values: readonly Json[]): Message[] {
  const listed = listedCalls(body);
  // Structured output may be recorded as an object.
  const isData = isObject(body.content) && body.parts === undefined && !isPart(body.content);
  // LangChain keeps the Responses API's built-in tools apart.
  const parts = readParts(listOf(fieldsOf(body.additional_kwargs).tool_outputs).concat(isData ? [] : values));
  const calls = searchesNotedIn(body);
  const texts: string[] = [];
  const read: Message[] = [];
  const results: ResultMessage[] = [];
  for (const part of parts) {
    if (isCall(part)) calls.push(part);
    else if (part.role === "text") texts.push(part.text ?? "");
    else if (part.role === "tool") {
      if (!giveResult(calls, part)) results.push(part);
    } else if (part.role !== "attachment") read.push(part);
    // A file in an answer is the model's own, so only unknown parts are sources. A call's part that lacks a name is
    // skipped too, if the message lists its calls.
    else if (part.unknown && !(listed.length > 0 && isCallType(part.kind))) read.push(part);
  }
  const inParts = [...calls];
  for (const call of listed) {
    const same = inParts.findIndex(({ id, tool }) => (id && call.id ? id === call.id : tool === call.tool));
    if (same >= 0) inParts.splice(same, 1);
    else calls.push(call);
  }
  const earlier = results.filter((result) => !giveResult(calls, result));
  return [...earlier, ...read, { role: "assistant", text: texts.filter(Boolean).join("\n") || undefined, calls }];
}

/** The calls that a message lists beside its parts. OpenInference spells OpenAI's older `function_call` in two fields. */
function listedCalls(body: Fields): ToolCall[] {
  const name = textOf(body.function_call_name);
  const older = name ? { name, arguments: body.function_call_arguments_json ?? null } : body.function_call;
  // LlamaIndex and older releases of LangChain list them only among the provider's own fields.
  const calls = body.tool_calls ?? body.toolCalls ?? fieldsOf(body.additional_kwargs).tool_calls;
  const listed = listOf(capture(calls).content).concat(listOf(older));
  // LangChain also keeps `function_call` in `additional_kwargs`, where it may repeat a listed call.
  if (listed.length === 0) listed.push(...listOf(fieldsOf(body.additional_kwargs).function_call));
  return listed.map((call) => toCall(fieldsOf(call))).filter((call) => call !== undefined);
}

/** Gives a result to its call in the same answer, which means that the provider ran the tool. False if no call fits. */
export function giveResult(calls: ToolCall[], result: ResultMessage): boolean {
  const { id, tool, outcome, content, partial, mark } = result;
  const at = calls.findIndex((call) => {
    if ((call.providerResult?.content ?? call.providerResult?.partial) !== undefined) return false;
    if (id !== undefined && call.id !== undefined) return id === call.id;
    return tool === undefined ? call.providerResult !== undefined : tool === call.tool;
  });
  const call = calls[at];
  if (call) calls[at] = { ...call, providerResult: { outcome, content, partial, mark } };
  return call !== undefined;
}
