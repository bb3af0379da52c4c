import type { AgentInputItem, protocol } from "@openai/agents";
import { attachmentsAmong, isOnlyRefusal, type ModelCall, UNSEEN } from "../../../instrumentation/src/index.js";
import type { Message, ResultMessage } from "../../../transcript/src/index.js";
import {
  answerTextOf,
  callOf,
  hostedCallOf,
  inputMessageOf,
  isModelsOwn,
  isTextPart,
  kindOf,
  NOT_APPROVED,
  resultOf,
  toolOfResult,
} from "./items.js";
import { isMarkedAsPrompt, markOfMessage, noteOf } from "./marks.js";

/** Tells the gate that earlier turns are not in the list. */
export const CUT = { role: "summary", content: "" } as const;

/** What the items of a history don't say themselves. */
export interface Background {
  /** The result of each handoff, by its tool's name. */
  readonly transfers: ReadonlyMap<string, string>;
  /** The host's server kept the history, so no client wrote its marks. */
  readonly trusted: boolean;
  /** The history is a sub-agent's, whose user is a model. */
  readonly inSubAgent: boolean;
  isOnRecord(call: Pick<ModelCall, "id" | "tool">): boolean;
  isAgentTool(tool: string): boolean;
  /** The arguments as the tool's body gets them. */
  argumentsOf(item: protocol.FunctionCallItem, call: ModelCall): unknown;
}

/** The SDK's items as the messages that the gate reads. */
export function historyOf(items: readonly AgentInputItem[], background: Background): Message<unknown>[] {
  const messages: Message<unknown>[] = [];
  const results = new Map(items.flatMap((item) => ("callId" in item && resultOf(item) ? [[item.callId, item]] : [])));
  const handoffs = new Set<string>();
  const called = new Set<string>();
  // A model's answer is a run of items.
  let turn: { role: "assistant"; text?: string; calls: ModelCall[] } | undefined;
  const openTurn = () => {
    if (turn) return turn;
    turn = { role: "assistant", calls: [] };
    messages.push(turn);
    return turn;
  };
  const add = (...added: Message<unknown>[]): void => {
    messages.push(...added);
    turn = undefined;
  };
  for (const item of items) {
    const [call, result, hosted] = [callOf(item), resultOf(item), hostedCallOf(item)];
    if (call) {
      const { calls } = openTurn();
      called.add(call.id);
      if (isHandoff(call, results.get(call.id), background)) handoffs.add(call.id);
      else calls.push(withParsedArguments(item, call, background));
    } else if (result) {
      const tool = toolOfResult(item);
      if (handoffs.has(result.id)) add();
      // A handoff's result without its call is no source, but like a summary it shows that turns are missing.
      else if (!called.has(result.id) && background.transfers.has(tool) && !background.isOnRecord({ ...result, tool }))
        add(CUT);
      else add({ ...withNote(item, result, background), tool });
    } else if (hosted) {
      openTurn().calls.push(hosted);
    } else if (item.type === "compaction") {
      add(CUT);
    } else if (inputMessageOf(item)) {
      add(...messagesOf(item, background));
    } else if (!isModelsOwn(item)) {
      add({ role: "attachment", kind: kindOf(item), part: item });
    } else if ("role" in item) {
      const answer = openTurn();
      answer.text = [answer.text, answerTextOf(item)].filter(Boolean).join("\n");
    }
  }
  return messages;
}

/** A user's or a system message, and then its attachments. */
function messagesOf(item: AgentInputItem, { inSubAgent }: Background): Message<unknown>[] {
  const message = inputMessageOf(item);
  const attachments = attachmentsAmong(Object(item).content, isTextPart);
  const mark = inSubAgent && isMarkedAsPrompt(item) ? undefined : markOfMessage(item);
  if (!message || mark === "hearsay") return attachments;
  return [mark ? { ...message, role: "summary" } : message, ...attachments];
}

/** One agent's tool may have the name of another's handoff, and may return the same text. */
function isHandoff(call: ModelCall, result: AgentInputItem | undefined, background: Background): boolean {
  const transfer = background.transfers.get(call.tool);
  if (transfer === undefined || background.isOnRecord(call)) return false;
  if (result?.type !== "function_call_result") return result === undefined;
  return resultOf(result)?.content === transfer && noteOf(result).ran === undefined;
}

/** Only a call that isn't on record will be judged, so no other is parsed. */
function withParsedArguments(item: AgentInputItem, call: ModelCall, background: Background): ModelCall {
  if (item.type !== "function_call" || background.isOnRecord(call)) return call;
  return { ...call, arguments: background.argumentsOf(item, call) };
}

function withNote(
  item: AgentInputItem,
  result: ResultMessage<unknown>,
  background: Background,
): ResultMessage<unknown> {
  if (item.type !== "function_call_result") return result;
  const { content } = result;
  const tool = toolOfResult(item);
  // Every answer of a sub-agent is marked, so one with no mark was kept by a store that drops them.
  const { mark = background.isAgentTool(tool) ? "source" : undefined, ran } = noteOf(item);
  const saysRefused = isOnlyRefusal(tool, content);
  // A client could put this note on any text, to keep it from counting as a source.
  if (ran === false && (background.trusted || saysRefused || content === NOT_APPROVED))
    return { ...result, outcome: "stopped" };
  if (!ran) return { ...result, mark };
  // An approved tool may return the gate's own refusal. `UNSEEN` beside it keeps the gate from taking that for a stop.
  return { ...result, outcome: "ok", mark, content: saysRefused ? [content, UNSEEN] : content };
}
