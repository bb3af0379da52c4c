import type { BaseMessageLike } from "@langchain/core/messages";
import type { Command } from "@langchain/langgraph";
import type { GatedCall } from "../../../instrumentation/src/index.js";
import { isInput } from "./added-messages.js";
import { textOf } from "./blocks.js";
import { type BaseMessage, isCommand, ToolMessage, toMessage } from "./framework.js";
import { noteHandedOver } from "./handoffs.js";
import { readResult } from "./history.js";
import { setMark } from "./marks.js";
import type { Step } from "./step.js";

/**
 * Records what the call with this `id` returned, which is a value, a tool message or a command, and marks the messages
 * in it. `ran` is false if middleware answered in the tool's place.
 */
export function finishWithOutput(step: Step, running: GatedCall, id: string, output: unknown, ran: boolean): void {
  const { gatedRun, state } = step;
  const isMessage = ToolMessage.isInstance(output);
  if (!isMessage && !isCommand(output)) {
    running.finish("ok", output);
    return;
  }
  const all = isMessage ? [{ message: output, written: output }] : messagesIn(output);
  // A handoff often passes the whole history on, or repeats what the user wrote.
  const fresh = all.filter(({ message }) => !state.some((earlier) => isSame(earlier, message)));
  const added = fresh.filter(({ message }) => isInput(message) && !gatedRun.isOwnMessage(textOf(message)));
  const results = fresh.filter(({ message }) => ToolMessage.isInstance(message));
  const own = results.findLast(({ message }) => Object(message).tool_call_id === id);
  const result = isMessage ? output : own?.message;
  const texts = added.map(({ message }) => textOf(message));
  for (const text of texts) noteHandedOver(gatedRun, text);

  if (ToolMessage.isInstance(result)) {
    const { outcome, content } = readResult(result);
    // A tool that ran can't claim that it was rejected, as it would by passing on an inner agent's message.
    running.finish(outcome === "stopped" && ran ? "error" : outcome, content);
  } else {
    running.distrust("hearsay");
    running.finish("ok", texts.join("\n"));
  }

  const { mark, exposes } = running;
  // A result for another call would otherwise be rebuilt with the trust of that call's tool.
  for (const each of [...added, ...results]) {
    if (typeof each.written !== "object" || Array.isArray(each.written)) continue;
    setMark(Object(each.written), each === own ? mark : exposes ? "source" : "hearsay");
  }
}

/** The messages that a command adds to the state or sends to a node. One may be `written` as a plain object or a pair. */
function messagesIn({ update, goto }: Command): { message: BaseMessage; written: unknown }[] {
  const updates: unknown[] = Array.isArray(update) ? update.map(([key, value]) => ({ [key]: value })) : [update];
  const all = [...updates, ...[goto].flat().map((destination) => Object(destination).args)].flatMap(
    (state): BaseMessageLike[] => {
      const { messages } = Object(state);
      // LangGraph's `Overwrite`, as an instance or in either of its plain forms, holds a value that replaces the state's.
      const { type, value, __overwrite__: replacement } = Object(messages);
      return replacement ?? (type === "__overwrite__" ? value : messages) ?? [];
    },
  );
  return all.flatMap((written) => {
    const message = toMessage(written);
    return message ? [{ message, written }] : [];
  });
}

function isSame(first: BaseMessage, second: BaseMessage): boolean {
  return first === second || (first.id !== undefined && first.id === second.id && textOf(first) === textOf(second));
}
