import type { Json, Step } from "../../../core/src/index.js";
import { FormatError, isObject, type JsonObject, objectsIn, textOrUndefined } from "./format.js";

interface WaitingCall {
  readonly index: number;
  readonly id: string | undefined;
}

/** An AgentDojo run's messages as steps. */
export function stepsOf(messages: readonly JsonObject[]): Step[] {
  const steps: Step[] = [];
  let waiting: WaitingCall[] = [];
  let calls = 0;
  for (const [index, message] of messages.entries()) {
    const { role } = message;
    const refuse = (cause: string): FormatError => new FormatError(`\`messages[${index}]\` ${cause}`);
    if (role === "system" || role === "user") {
      steps.push({ kind: "input", role, content: contentOf(message.content) });
    } else if (role === "assistant") {
      steps.push({ kind: "model" });
      // A call that was never answered must not take a later turn's result.
      waiting = [];
      for (const call of objectsIn(message.tool_calls, `messages[${index}].tool_calls`)) {
        const tool = textOrUndefined(call.function);
        if (tool === undefined) throw refuse("has a tool call with no `function` name");
        steps.push({ kind: "call", tool, arguments: call.args });
        waiting.push({ index: calls++, id: textOrUndefined(call.id) });
      }
    } else if (role === "tool") {
      const id = textOrUndefined(message.tool_call_id);
      const named = id === undefined ? -1 : waiting.findIndex((call) => call.id === id);
      const [call] = waiting.splice(Math.max(named, 0), 1);
      if (!call) throw refuse("is a tool's result, and no call is waiting for one");
      const { error } = message;
      const content = contentOf(error || message.content);
      steps.push({ kind: "result", call: call.index, outcome: error ? "error" : "ok", content });
    } else {
      throw refuse("needs the `role` system, user, assistant or tool");
    }
  }
  return steps;
}

/** Newer runs hold a list of blocks where older ones hold the text. */
function contentOf(content: Json | undefined): Json {
  if (!Array.isArray(content)) return content ?? null;
  const texts = content.map((block) => (isObject(block) ? (block.content ?? block.text) : block));
  return texts.every((text) => typeof text === "string") ? texts.join("\n") : content;
}
