import { isObject } from "../../../../core/src/index.js";
import type { JsonObject } from "../../http/json-body.js";
import { stopSentence } from "../stop-sentence.js";
import type { Answer, Ruling } from "./api.js";
import { objectAt, objectsAt, refuseCallsIn, textAt } from "./shapes.js";

/** The choices of one request are judged as one answer, since the client may go on with any of them. */
export function readChoices(choices: readonly JsonObject[]): Answer {
  const messages = choices.map((choice) => objectAt(choice, "message"));
  for (const { message: _, logprobs: __, ...rest } of choices) refuseCallsIn(rest);
  for (const { tool_calls: _, function_call: __, ...rest } of messages) refuseCallsIn(rest);
  return {
    items: messages.map(({ content = null, tool_calls = null, function_call = null, annotations = null }) => ({
      role: "assistant",
      content,
      tool_calls,
      function_call,
      annotations,
    })),
    calls: messages.flatMap(callsIn),
    texts: messages.flatMap(textSlotsIn).map(([holder, key]) => textAt(holder, key)),
  };
}

export function editChoices(choices: readonly JsonObject[], ruling: Ruling): void {
  const decisions = [...ruling.decisions];
  const texts = [...ruling.texts];
  for (const choice of choices) {
    const message = objectAt(choice, "message");
    for (const [holder, key] of textSlotsIn(message)) {
      const text = texts.shift() ?? "";
      if (text === textAt(holder, key)) continue;
      holder[key] = text;
      // `logprobs` lists the old text token by token, so it would give the removed link away.
      if (choice.logprobs) choice.logprobs = null;
    }
    const calls = callsIn(message);
    const own = decisions.splice(0, calls.length);
    const kept = calls.filter((_, at) => own[at]?.runs);
    if (kept.length === calls.length) continue;
    const listed = kept.filter((call) => call !== message.function_call);
    if (listed.length === kept.length) delete message.function_call;
    if (listed.length > 0) message.tool_calls = listed;
    else delete message.tool_calls;
    if (kept.length > 0) continue;
    if (Array.isArray(message.content)) message.content.push({ type: "text", text: stopSentence(own, true) });
    else message.content = textAt(message, "content") + stopSentence(own, Boolean(message.content));
    if (choice.finish_reason === "tool_calls" || choice.finish_reason === "function_call")
      choice.finish_reason = "stop";
  }
}

/** `function_call` is the older spelling. */
function callsIn(message: JsonObject): JsonObject[] {
  return [
    ...(message.tool_calls ? objectsAt(message, "tool_calls") : []),
    ...(message.function_call ? [objectAt(message, "function_call")] : []),
  ];
}

/** Some servers give a list of parts, such as thoughts and then text. */
function textSlotsIn(message: JsonObject): [holder: JsonObject, key: string][] {
  const { content } = message;
  if (!Array.isArray(content)) return [[message, "content"]];
  return content.flatMap((part) => (isObject(part) && part.type === "text" ? [[part, "text"]] : []));
}
