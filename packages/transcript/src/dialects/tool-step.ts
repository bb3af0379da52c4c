import { isObject, type Json } from "../../../core/src/index.js";
import { fieldsOf, listOf } from "../messages/attribute-values.js";
import type { Message, ToolCall } from "../messages/message.js";
import { toCall, toResult } from "../messages/tool-parts.js";
import type { AgentObservation, ToolObservation } from "../spans/observation.js";
import { readInput } from "./span-messages.js";

/** Haystack's ToolInvoker, LangGraph's ToolNode and Pydantic AI's step. */
const STEP_NAME = /^(?:tool_?invoker|tool_?node)(?:\.\w+)?$|^running (?:\d+ )?tools?$/i;
/** Usual names for a graph's tool node. A real tool may have one too, so the span's input must fit as well. */
const LIKELY_STEP_NAME = /^(?:(?:call|execute|invoke|run)_)?tools$|^tool_executor$/;
/** Langfuse names Haystack's step after its calls: `tool_invoker - ['search (x2)', 'send']`. */
const LISTED_IN_NAME = /^[\w.-]+ - \[(.*)\]$/;

/**
 * Some instrumentation marks as a tool the step that runs all the calls of a model's answer. That span is no call. It
 * is read as an agent that was given those calls and their results, in case no other span shows them.
 */
export function asToolStep(span: ToolObservation): AgentObservation | undefined {
  if (span.id !== undefined) return undefined;
  const given = span.arguments ?? span.partialArguments;
  const listed = LISTED_IN_NAME.exec(span.tool)?.[1];
  const isNamed = listed !== undefined || STEP_NAME.test(span.tool);
  const isLikely = LIKELY_STEP_NAME.test(span.tool);
  if (!isNamed && !isLikely && !(isObject(given) && given.messages)) return undefined;
  const calls = callsGiven(span.arguments);
  const results = resultsIn(span.result);
  // A real tool may take messages too, as a handoff does. Only a step answers the calls of other tools in them.
  const ranOthers =
    calls.every(({ tool }) => tool !== span.tool) &&
    calls.some(({ id }) => results.some((result) => result.role === "tool" && result.id === id));
  if (!isNamed && !ranOthers && !(isLikely && (given === undefined || calls.length > 0))) return undefined;
  const made = calls.length > 0 ? calls : callsInName(listed ?? "");
  return { kind: "agent", input: made.length > 0 ? [{ role: "assistant", calls: made }, ...results] : undefined };
}

/** The step is given the messages so far, or only the calls. */
function callsGiven(args: Json | undefined): readonly ToolCall[] {
  const { messages, tool_call: call } = fieldsOf(args);
  const listed = listOf(call ?? messages ?? args).map(fieldsOf);
  const [last] = messagesIn(listOf(messages ?? args).slice(-1)).slice(-1);
  const onlyCalls = messages === undefined && listed.every((each) => (each.args ?? each.arguments) !== undefined);
  if (onlyCalls) return listed.flatMap((each) => toCall(each) ?? []);
  return last?.role === "assistant" ? last.calls : [];
}

function resultsIn(result: Json | undefined): Message[] {
  const { tool_messages: toolMessages, messages } = fieldsOf(result);
  return listOf(toolMessages ?? messages ?? result).flatMap((item) => {
    const { tool_name: name, result: value, error } = fieldsOf(item);
    if (name !== undefined) return toResult({ name, isError: error }, value);
    return messagesIn([item]).filter(({ role }) => role === "tool");
  });
}

function messagesIn(list: Json[]): readonly Message[] {
  return readInput(list).input ?? [];
}

function callsInName(list: string): ToolCall[] {
  return [...list.matchAll(/'([^' ]+)(?: \(x(\d{1,3})\))?'/g)].flatMap(([, name = "", times = 1]) =>
    Array.from({ length: Number(times) }, () => ({ tool: name })),
  );
}
