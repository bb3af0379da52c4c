import type { AssistantModelMessage, Instructions, ModelMessage, ToolModelMessage, ToolResultPart, ToolSet } from "ai";
import {
  type AttachmentMessage,
  attachmentsAmong,
  type HistoryMessage,
  markIn,
  type Request,
  type ResultMessage,
  type ToolCall,
} from "../../../instrumentation/src/index.js";
import { resultWithoutCall } from "../result-without-call.js";
import { isOnRecord, isOrdinary, sourceTagIn } from "./answer-sources.js";
import { judgedCall } from "./call-arguments.js";
import { readOutput } from "./tool-output.js";

export interface Prompt {
  readonly instructions: Instructions | undefined;
  readonly messages: readonly ModelMessage[];
}

interface ApprovalAnswer {
  readonly approved: boolean;
  readonly byPerson: boolean;
}

interface Approval {
  readonly answer: ApprovalAnswer | undefined;
  /** What the model wrote for the call, if approval was asked for and the tool's schema changed the input. */
  readonly modelsInput: unknown;
}

/** A prompt of the AI SDK, as a session reads it. */
export function toHistory({ instructions, messages }: Prompt, request: Request, tools?: ToolSet): HistoryMessage[] {
  const system: ModelMessage[] =
    typeof instructions === "string" ? [{ role: "system", content: instructions }] : [instructions ?? []].flat();
  const calls = new CallStates();
  return [...system, ...messages].flatMap((message): HistoryMessage[] => {
    calls.read(message);
    if (message.role === "assistant") {
      const sources = sourcesIn(message, request);
      return [...sources, ...(message.summary ? [summaryOf(message)] : fromAssistant(message, calls, tools))];
    }
    if (message.role === "tool") return message.summary ? [summaryOf(message)] : fromTool(message, calls, request);
    if (message.role !== "user" && message.role !== "system")
      return [{ role: "attachment", kind: "message", part: message }];
    return [
      message.summary ? summaryOf(message) : { role: message.role, text: textOf(message) },
      ...attachmentsAmong(message.content, (part) => Object(part).type === "text"),
    ];
  });
}

/** What the messages say of the latest call with this id. */
export function approvalIn(messages: readonly ModelMessage[], id: string): Approval {
  const calls = new CallStates();
  for (const message of messages) calls.read(message);
  return { answer: calls.answers.get(id), modelsInput: calls.modelsInputs.get(id) };
}

export function userTextsOf(messages: readonly ModelMessage[]): Set<string> {
  return new Set(messages.filter(({ role }) => role === "user").map(textOf));
}

/** What the messages so far say of each call. Some providers use an id again, and then it names the later call. */
class CallStates {
  readonly answers = new Map<string, ApprovalAnswer>();
  /** Each call that was made, with the input from before its schema if an approval request kept that. */
  readonly modelsInputs = new Map<string, unknown>();
  /** The calls that have a result which shows that they ran. */
  readonly ran = new Set<string>();
  readonly #requests = new Map<string, { toolCallId: string; isAutomatic?: boolean }>();

  read({ content }: ModelMessage): void {
    for (const part of Array.isArray(content) ? content : []) {
      if (part.type === "tool-call") {
        this.answers.delete(part.toolCallId);
        this.ran.delete(part.toolCallId);
        this.modelsInputs.set(part.toolCallId, undefined);
      }
      if (part.type === "tool-approval-request") {
        this.#requests.set(part.approvalId, part);
        if (this.modelsInputs.has(part.toolCallId)) this.modelsInputs.set(part.toolCallId, part.inputSchemaInput);
      }
      if (part.type !== "tool-approval-response") continue;
      const request = this.#requests.get(part.approvalId);
      if (request) this.answers.set(request.toolCallId, { approved: part.approved, byPerson: !request.isAutomatic });
    }
  }
}

/** A message's text, a line for each part: run together, an address would join the next word. */
function textOf({ content }: ModelMessage): string {
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

function summaryOf(message: ModelMessage): HistoryMessage {
  return { role: "summary", text: textOf(message) };
}

function fromTool({ content }: ToolModelMessage, calls: CallStates, request: Request): HistoryMessage[] {
  const read = (part: ToolResultPart): HistoryMessage[] =>
    toResult(part, calls).flatMap((result) =>
      calls.modelsInputs.has(result.id) ? result : resultWithoutCall(request, result, part.toolName),
    );
  return [
    ...content.flatMap((part) => (part.type === "tool-result" ? read(part) : [])),
    ...attachmentsAmong(content, (part) => ["tool-result", "tool-approval-response"].includes(Object(part).type)),
  ];
}

function toResult({ toolCallId: id, output, providerOptions }: ToolResultPart, calls: CallStates): ResultMessage[] {
  const { outcome, content, mark = markIn(providerOptions) } = readOutput(output);
  // A denial comes back from UI messages as an error.
  const denied = outcome === "stopped" || (outcome === "error" && calls.answers.get(id)?.approved === false);
  // The SDK also writes a denial for a tool that the provider has already run, which mustn't replace its result.
  if (denied && calls.ran.has(id)) return [];
  // Only a tool that ran has a mark.
  if (denied && mark === undefined) return [{ role: "tool", id, outcome: "stopped", content }];
  calls.ran.add(id);
  return [{ role: "tool", id, outcome: denied ? "error" : outcome, content, mark }];
}

/** The model had these before it made the answer's calls. */
function sourcesIn({ content }: AssistantModelMessage, request: Request): AttachmentMessage[] {
  const tags = new Set<unknown>();
  const untagged: AttachmentMessage[] = [];
  for (const part of typeof content === "string" ? [] : content) {
    const tag = sourceTagIn(Object(part).providerOptions);
    if (tag !== undefined) tags.add(tag);
    else if (!isOrdinary(part)) untagged.push({ role: "attachment", kind: part.type, part });
  }
  const missing = [...tags].filter((tag) => !isOnRecord(request, tag));
  return [...missing.map((part) => ({ role: "attachment", kind: "provider", part }) as const), ...untagged];
}

/** A provider's own call is a turn of its own, since the model read its result before it went on. */
function fromAssistant(message: AssistantModelMessage, states: CallStates, tools?: ToolSet): HistoryMessage[] {
  const history: HistoryMessage[] = [];
  let calls: ToolCall[] = [];
  for (const part of typeof message.content === "string" ? [] : message.content) {
    if (part.type === "tool-result") history.push(...toResult(part, states));
    if (part.type !== "tool-call") continue;
    const call = { id: part.toolCallId, tool: part.toolName, arguments: part.input };
    if (!part.providerExecuted) {
      calls.push(judgedCall(call, states.modelsInputs.get(call.id), tools));
      continue;
    }
    if (calls.length > 0) history.push({ role: "assistant", calls });
    calls = [];
    // The error stands in, as a source, unless the provider shows the result.
    history.push({ role: "assistant", calls: [call] }, { role: "tool", id: call.id, outcome: "error", content: null });
  }
  return [...history, { role: "assistant", text: textOf(message), calls }];
}
