import type { AssistantModelMessage, Instructions, ModelMessage, ToolResultPart, ToolSet } from "ai";
import { keptIn } from "../../../core/src/index.js";
import { attachmentsAmong, type GatedRun, markIn } from "../../../instrumentation/src/index.js";
import type { Message, ResultMessage, ToolCall } from "../../../transcript/src/index.js";
import { sourcesIn } from "./answer-sources.js";
import { judgedCall } from "./call-arguments.js";
import { readOutput } from "./tool-output.js";

export interface Prompt {
  readonly instructions: Instructions | undefined;
  readonly messages: readonly ModelMessage[];
}

/**
 * A placeholder for the result of a call that the provider ran, until the answer shows it. It is an error, so that it
 * exposes the conversation.
 */
const RESULT_NOT_SHOWN_YET = { outcome: "error", content: null } as const;

/** What the messages say of one call. */
interface StoredCall {
  /** The reply, if approval was asked for. */
  approved?: boolean;
  /** Whether a person gave that reply, and not a rule of the app's. */
  byPerson?: boolean;
  /** What the model wrote, if approval was asked for and the tool's schema changed the input. */
  modelsInput?: unknown;
  /** A result has shown that it ran. */
  ran?: boolean;
}

/** A prompt of the AI SDK, as the gate reads it. */
export function toHistory({ instructions, messages }: Prompt, gatedRun: GatedRun, tools?: ToolSet): Message<unknown>[] {
  const system: ModelMessage[] =
    typeof instructions === "string" ? [{ role: "system", content: instructions }] : [instructions ?? []].flat();
  const calls = new StoredCalls();
  return [...system, ...messages].flatMap((message): Message<unknown>[] => {
    calls.read(message);
    const sources = message.role === "assistant" ? sourcesIn(message, gatedRun) : [];
    return [...sources, ...fromMessage(message, calls, tools)];
  });
}

/** What the messages say of the latest call with this id. */
export function callIn(messages: readonly ModelMessage[], id: string): StoredCall {
  const calls = new StoredCalls();
  for (const message of messages) calls.read(message);
  return calls.get(id);
}

export function userTextsOf(messages: readonly ModelMessage[]): Set<string> {
  return new Set(messages.filter(({ role }) => role === "user").map(textOf));
}

/** What the messages so far say of each call. Some providers use an id again, and then it names the later call. */
class StoredCalls {
  readonly #calls = new Map<string, StoredCall>();
  readonly #requests = new Map<string, { toolCallId: string; isAutomatic?: boolean }>();

  get(id: string): StoredCall {
    return keptIn(this.#calls, id, () => ({}));
  }

  read({ content }: ModelMessage): void {
    for (const part of Array.isArray(content) ? content : []) {
      if (part.type === "tool-call") this.#calls.delete(part.toolCallId);
      if (part.type === "tool-approval-request") {
        this.#requests.set(part.approvalId, part);
        this.get(part.toolCallId).modelsInput = part.inputSchemaInput;
      }
      if (part.type !== "tool-approval-response") continue;
      const request = this.#requests.get(part.approvalId);
      if (request)
        Object.assign(this.get(request.toolCallId), { approved: part.approved, byPerson: !request.isAutomatic });
    }
  }
}

/**
 * A message's text, with a line for each part. Without the line break, an address could merge with the next part's
 * first word.
 */
function textOf({ content }: ModelMessage): string {
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

function fromMessage(message: ModelMessage, calls: StoredCalls, tools?: ToolSet): Message<unknown>[] {
  const { role, content } = message;
  const partsBesides = (...types: string[]) => attachmentsAmong(content, (part) => types.includes(Object(part).type));
  if (role === "user" || role === "system")
    return [{ role: message.summary ? "summary" : role, content: textOf(message) }, ...partsBesides("text")];
  if (role !== "assistant" && role !== "tool") return [{ role: "attachment", kind: "message", part: message }];
  if (message.summary) return [{ role: "summary", content: textOf(message) }];
  if (role === "assistant") return fromAssistant(message, calls, tools);
  const results = content.flatMap((part) => (part.type === "tool-result" ? toResult(part, calls) : []));
  return [...results, ...partsBesides("tool-result", "tool-approval-response")];
}

function toResult(part: ToolResultPart, calls: StoredCalls): ResultMessage<unknown>[] {
  const { toolCallId: id, toolName: tool, output, providerOptions } = part;
  const { outcome, content, mark = markIn(providerOptions) } = readOutput(output);
  const call = calls.get(id);
  // A denial comes back from UI messages as an error.
  const denied = outcome === "stopped" || (outcome === "error" && call.approved === false);
  // The SDK also writes a denial for a tool that the provider has already run, which mustn't replace its result.
  if (denied && call.ran) return [];
  // Only the result of a tool that ran gets a mark, so a denial with a mark is really that tool's error.
  if (denied && mark === undefined) return [{ role: "tool", id, tool, outcome: "stopped", content }];
  call.ran = true;
  return [{ role: "tool", id, tool, outcome: denied ? "error" : outcome, content, mark }];
}

function fromAssistant(message: AssistantModelMessage, stored: StoredCalls, tools?: ToolSet): Message<unknown>[] {
  const calls: ToolCall<unknown>[] = [];
  // The provider may give a call's result in a later answer than the call.
  const results: ResultMessage<unknown>[] = [];
  for (const part of typeof message.content === "string" ? [] : message.content) {
    if (part.type === "tool-call") {
      const call = { id: part.toolCallId, tool: part.toolName, arguments: part.input };
      if (part.providerExecuted) calls.push({ ...call, providerResult: RESULT_NOT_SHOWN_YET });
      else calls.push(judgedCall(call, stored.get(call.id).modelsInput, tools));
    }
    for (const result of part.type === "tool-result" ? toResult(part, stored) : []) {
      const { role, id, tool, ...providerResult } = result;
      const at = calls.findLastIndex((call) => call.id === id && call.providerResult);
      const call = calls[at];
      if (call) calls[at] = { ...call, providerResult };
      else results.push(result);
    }
  }
  return [...results, { role: "assistant", text: textOf(message), calls }];
}
