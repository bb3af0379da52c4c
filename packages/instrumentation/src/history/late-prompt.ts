import { readContent } from "../../../core/src/index.js";
import type { Request } from "../request/request.js";
import type { Scope } from "../request/scope.js";
import type { HistoryMessage } from "./messages.js";

/**
 * A run that starts in an `ended` scope, as from a timer, may have its prompt from what was read there, such as a
 * model's task. It can't join that conversation, since a queue's worker has the same scope and may serve someone else.
 */
export function distrustLatePrompt(request: Request, ended: Scope, prompt: readonly HistoryMessage[]): void {
  // With no tool in between, the conversation's own record shows which text is untrusted.
  if (!ended.call && ended.request.id === request.id) return;
  const exposed = ended.call?.tainted || ended.request.use(({ engine }) => engine.log.exposedByNextTurn);
  if (!exposed) return;
  const lastAnswer = prompt.findLastIndex(({ role }) => role === "assistant");
  request.use(({ engine, ledger }) => {
    const { turns } = engine.log;
    for (const [index, message] of prompt.entries()) {
      if (message.role !== "user" && message.role !== "system") continue;
      const key = `late\n${message.text}`;
      const markedAt = ledger.turnOfMessage(key);
      // A short text counts as quoted only in the prompt that it was handed in for, so a repeat is handed in again.
      const isRepeat = message.role === "user" && index > lastAnswer && markedAt !== turns;
      if (markedAt !== undefined && !isRepeat) continue;
      ledger.noteMessage(key, turns);
      request.input({
        role: "content",
        name: "earlier request",
        trust: "untrusted",
        content: readContent(message.text),
      });
    }
  });
}
