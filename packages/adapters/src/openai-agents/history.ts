import type { AgentInputItem, FunctionTool, protocol } from "@openai/agents";
import { isOnlyRefusal, type ModelCall, UNSEEN } from "../../../instrumentation/src/index.js";
import type { Message } from "../../../transcript/src/index.js";
import { reachableAgents } from "./agents.js";
import { CallArguments, keptArguments } from "./call-arguments.js";
import { knownTransfers } from "./handed-to.js";
import {
  answerTextOf,
  attachmentsIn,
  callOf,
  hostedCallOf,
  inputMessageOf,
  isModelsOwn,
  kindOf,
  type NamedResult,
  NOT_APPROVED,
  resultOf,
} from "./items.js";
import { isMarkedAsPrompt, markOfMessage, noteOf } from "./marks.js";
import { qualifiedName } from "./offered-tools.js";
import type { RunSetup, State } from "./run-state.js";

/** An empty summary, which tells the gate that earlier turns are missing from the list. */
export const TURNS_MISSING = { role: "summary", content: "" } as const;

/** The SDK's items as the messages that the gate reads. The builder joins the items of one answer into a turn. */
export function messagesOf(items: readonly AgentInputItem[], setup: RunSetup, state: State): Message<unknown>[] {
  const { gatedRun, agent, parser } = setup;
  const transfers = knownTransfers([state._currentAgent, agent]);
  const tools = reachableAgents([state._currentAgent, agent]).flatMap((each) => each.tools);
  const results = new Map(items.flatMap((item) => ("callId" in item && resultOf(item) ? [[item.callId, item]] : [])));
  const handoffs = new Set<string>();
  const called = new Set<string>();
  const trusted = gatedRun.history === "trusted";

  /** A handoff looks like a call, but no tool runs. One agent's tool may have the name of another agent's handoff. */
  function isHandoff(call: ModelCall): boolean {
    const [transfer, result] = [transfers.get(call.tool), results.get(call.id)];
    if (transfer === undefined || gatedRun.knows(call)) return false;
    if (result?.type !== "function_call_result") return result === undefined;
    return resultOf(result)?.content === transfer && noteOf(result).ran === undefined;
  }

  /** The arguments as the tool's body gets them. Only a call that isn't on record will be judged, and needs them. */
  function argumentsOf(item: AgentInputItem, call: ModelCall): unknown {
    if (item.type !== "function_call" || gatedRun.knows(call)) return call.arguments;
    const kept = trusted ? keptArguments(state, item) : undefined;
    const waiting = state._lastProcessedResponse?.functions.find(({ toolCall }) => toolCall.callId === call.id);
    const tool = waiting?.tool ?? tools.find((each) => each.type === "function" && qualifiedName(each) === call.tool);
    if (!tool) return kept ? kept.value : call.arguments;
    const parsed = new CallArguments(parser, tool as FunctionTool, item.arguments);
    return kept ? parsed.withRenamed(kept.value) : parsed.judged;
  }

  /** A function's result with the note that the adapter stored on it. */
  function withNote(item: protocol.FunctionCallResultItem, result: NamedResult): NamedResult {
    const { tool, content } = result;
    // Only the tools that `asTool` makes have `on`. Their results are always marked, unless a store dropped the mark.
    const isAgent = tools.some((each) => "on" in each && qualifiedName(each) === tool);
    const { mark = isAgent ? "source" : undefined, ran } = noteOf(item);
    const saysRefused = isOnlyRefusal(tool, content);
    // `ran: false` keeps a result from counting as a source, and a client could put it on any text. So it is believed
    // only in a trusted history, or on a known refusal.
    if (ran === false && (trusted || saysRefused || content === NOT_APPROVED)) return { ...result, outcome: "stopped" };
    if (!ran) return { ...result, mark };
    // An approved tool may return the gate's own refusal. `UNSEEN` beside it keeps the gate from taking that for a stop.
    return { ...result, outcome: "ok", mark, content: saysRefused ? [content, UNSEEN] : content };
  }

  return items.flatMap((item): Message<unknown>[] => {
    const [call, result, hosted, message] = [callOf(item), resultOf(item), hostedCallOf(item), inputMessageOf(item)];
    if (call) {
      called.add(call.id);
      if (!isHandoff(call)) return [{ role: "assistant", calls: [{ ...call, arguments: argumentsOf(item, call) }] }];
      handoffs.add(call.id);
      return [{ role: "assistant", calls: [] }];
    }
    if (result) {
      if (handoffs.has(result.id)) return [];
      // A handoff's result without its call is no source, but it shows that the list was cut.
      if (!called.has(result.id) && transfers.has(result.tool) && !gatedRun.knows(result)) return [TURNS_MISSING];
      return [item.type === "function_call_result" ? withNote(item, result) : result];
    }
    if (hosted) return [{ role: "assistant", calls: [hosted] }];
    if (item.type === "compaction") return [TURNS_MISSING];
    if (message) {
      const attachments = attachmentsIn(Object(item).content);
      const mark = gatedRun.isSubAgent && isMarkedAsPrompt(item) ? undefined : markOfMessage(item);
      return mark === "hearsay" ? attachments : [{ ...message, role: mark ? "summary" : message.role }, ...attachments];
    }
    if (!isModelsOwn(item)) return [{ role: "attachment", kind: kindOf(item), part: item }];
    return "role" in item ? [{ role: "assistant", text: answerTextOf(item), calls: [] }] : [];
  });
}
