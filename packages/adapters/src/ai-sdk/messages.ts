import type { AssistantModelMessage, Instructions, ModelMessage, ToolModelMessage, ToolResultPart, ToolSet } from "ai";
import { attachmentsAmong, type GatedRun, markIn } from "../../../instrumentation/src/index.js";
import type { AttachmentMessage, Message, ResultMessage, ToolCall } from "../../../transcript/src/index.js";
import { isOnRecord, isOrdinary, sourceTagIn } from "./answer-sources.js";
import { judgedCall } from "./call-arguments.js";
import { readOutput } from "./tool-output.js";

export interface Prompt {
  readonly instructions: Instructions | undefined;
  readonly messages: readonly ModelMessage[];
}

/** Stands for the result of a provider's call until the answer shows it. As an error, it is a source. */
const HIDDEN = { outcome: "error", content: null } as const;

interface ApprovalAnswer {
  readonly approved: boolean;
  readonly byPerson: boolean;
}

interface Approval {
  readonly answer: ApprovalAnswer | undefined;
  /** What the model wrote for the call, if approval was asked for and the tool's schema changed the input. */
  readonly modelsInput: unknown;
}

/** A prompt of the AI SDK, as the gate reads it. */
export function toHistory({ instructions, messages }: Prompt, gatedRun: GatedRun, tools?: ToolSet): Message<unknown>[] {
  const system: ModelMessage[] =
    typeof instructions === "string" ? [{ role: "system", content: instructions }] : [instructions ?? []].flat();
  const calls = new CallStates();
  return [...system, ...messages].flatMap((message): Message<unknown>[] => {
    calls.read(message);
    if (message.role === "assistant") {
      const sources = sourcesIn(message, gatedRun);
      return [...sources, ...(message.summary ? [summaryOf(message)] : fromAssistant(message, calls, tools))];
    }
    if (message.role === "tool") return message.summary ? [summaryOf(message)] : fromTool(message, calls);
    if (message.role !== "user" && message.role !== "system")
      return [{ role: "attachment", kind: "message", part: message }];
    return [
      message.summary ? summaryOf(message) : { role: message.role, content: textOf(message) },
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

function summaryOf(message: ModelMessage): Message<unknown> {
  return { role: "summary", content: textOf(message) };
}

function fromTool({ content }: ToolModelMessage, calls: CallStates): Message<unknown>[] {
  return [
    ...content.flatMap((part) => (part.type === "tool-result" ? toResult(part, calls) : [])),
    ...attachmentsAmong(content, (part) => ["tool-result", "tool-approval-response"].includes(Object(part).type)),
  ];
}

function toResult(
  { toolCallId: id, toolName: tool, output, providerOptions }: ToolResultPart,
  calls: CallStates,
): ResultMessage<unknown>[] {
  const { outcome, content, mark = markIn(providerOptions) } = readOutput(output);
  // A denial comes back from UI messages as an error.
  const denied = outcome === "stopped" || (outcome === "error" && calls.answers.get(id)?.approved === false);
  // The SDK also writes a denial for a tool that the provider has already run, which mustn't replace its result.
  if (denied && calls.ran.has(id)) return [];
  // Only a tool that ran has a mark.
  if (denied && mark === undefined) return [{ role: "tool", id, tool, outcome: "stopped", content }];
  calls.ran.add(id);
  return [{ role: "tool", id, tool, outcome: denied ? "error" : outcome, content, mark }];
}

/** The model had these before it made the answer's calls. */
function sourcesIn({ content }: AssistantModelMessage, gatedRun: GatedRun): AttachmentMessage<unknown>[] {
  const tags = new Set<unknown>();
  const untagged: AttachmentMessage<unknown>[] = [];
  for (const part of typeof content === "string" ? [] : content) {
    const tag = sourceTagIn(Object(part).providerOptions);
    if (tag !== undefined) tags.add(tag);
    else if (!isOrdinary(part)) untagged.push({ role: "attachment", kind: part.type, part });
  }
  const missing = [...tags].filter((tag) => !isOnRecord(gatedRun, tag));
  return [...missing.map((part) => ({ role: "attachment", kind: "provider", part }) as const), ...untagged];
}

function fromAssistant(message: AssistantModelMessage, states: CallStates, tools?: ToolSet): Message<unknown>[] {
  const calls: ToolCall<unknown>[] = [];
  /** Of the provider's calls in earlier answers. */
  const results: ResultMessage<unknown>[] = [];
  for (const part of typeof message.content === "string" ? [] : message.content) {
    if (part.type === "tool-call") {
      const call = { id: part.toolCallId, tool: part.toolName, arguments: part.input };
      calls.push(
        part.providerExecuted
          ? { ...call, providerResult: HIDDEN }
          : judgedCall(call, states.modelsInputs.get(call.id), tools),
      );
    }
    for (const result of part.type === "tool-result" ? toResult(part, states) : []) {
      const { role, id, tool, ...providerResult } = result;
      const at = calls.findLastIndex((call) => call.id === id && call.providerResult);
      const call = calls[at];
      if (call) calls[at] = { ...call, providerResult };
      else results.push(result);
    }
  }
  return [...results, { role: "assistant", text: textOf(message), calls }];
}
