import type { AgentInputItem } from "@openai/agents";
import type { HistoryMessage, ToolCall } from "../../../instrumentation/src/session/messages.js";
import { callOf, hostedCallOf, resultOf } from "./items.js";

interface Prompt {
  readonly instructions?: string | undefined;
  readonly input: readonly AgentInputItem[];
  /** The provider keeps the earlier turns, so `input` has only what is new. */
  readonly serverManaged: boolean;
  /** Whether its user messages come from the host. Later in a run, a filter may have put a model's words there. */
  readonly fromHost: boolean;
  /** The result of each handoff, by its tool's name. */
  readonly transfers: ReadonlyMap<string, string>;
}

export function historyOf({ instructions, input, serverManaged, fromHost, transfers }: Prompt): HistoryMessage[] {
  const messages: HistoryMessage[] = instructions ? [{ role: "system", text: instructions }] : [];
  if (serverManaged) messages.push({ role: "summary", text: "" });
  const results = new Map(input.flatMap((item) => resultOf(item) ?? []).map(({ id, content }) => [id, content]));
  const handoffs = new Set<string>();
  // A model's answer is a run of items.
  let turn: ToolCall[] | undefined;
  const openTurn = (): ToolCall[] => {
    if (turn) return turn;
    turn = [];
    messages.push({ role: "assistant", calls: turn });
    return turn;
  };
  const add = (message: HistoryMessage): void => {
    messages.push(message);
    turn = undefined;
  };
  for (const item of input) {
    const [call, result, hosted] = [callOf(item), resultOf(item), hostedCallOf(item)];
    if (call) {
      const transfer = transfers.get(call.tool);
      const calls = openTurn();
      if (transfer !== undefined && (results.get(call.id) ?? transfer) === transfer) handoffs.add(call.id);
      else calls.push(call);
    } else if (result) {
      if (handoffs.has(result.id)) turn = undefined;
      else add(result);
    } else if (hosted) {
      openTurn().push(hosted);
      add({ role: "tool", id: hosted.id, outcome: hosted.failed ? "error" : "ok", content: hosted.result });
    } else if (item.type === "compaction") {
      add({ role: "summary", text: "" });
    } else if ("role" in item) {
      if (item.role === "assistant") openTurn();
      else add({ role: item.role === "user" && !fromHost ? "summary" : item.role, text: textOf(item.content) });
    }
  }
  return messages;
}

function textOf(content: string | readonly object[]): string {
  return typeof content === "string"
    ? content
    : content.flatMap((part) => ("text" in part ? part.text : [])).join("\n");
}
