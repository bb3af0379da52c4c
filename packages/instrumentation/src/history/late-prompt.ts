import { readContent } from "../../../core/src/index.js";
import type { Message } from "../../../transcript/src/index.js";
import type { Request, Scope } from "../request/request.js";

/**
 * A tool may read a mail and start an agent from a timer, with the mail in its prompt. By then the tool's scope has
 * `ended`. The run can't join that conversation, since a queue's worker has such a scope too and may serve someone else.
 * So if that conversation was exposed, the prompt's messages are recorded as untrusted content.
 */
export function distrustLatePrompt(request: Request, ended: Scope, prompt: readonly Message<unknown>[]): void {
  // With no tool in between, the conversation's own record shows which text is untrusted.
  if (!ended.call && ended.request.id === request.id) return;
  const exposed = ended.call?.tainted || ended.request.use(({ engine }) => engine.log.exposedByNextTurn);
  if (!exposed) return;
  const lastAnswer = prompt.findLastIndex(({ role }) => role === "assistant");
  request.use(({ engine, seen }) => {
    const { turns } = engine.log;
    for (const [index, message] of prompt.entries()) {
      if (message.role !== "user" && message.role !== "system") continue;
      const key = `late\n${message.content}`;
      const markedAt = seen.turnOf(key);
      // A short text counts as quoted only in the prompt that it was handed in for, so a repeat is handed in again.
      const isRepeat = message.role === "user" && index > lastAnswer && markedAt !== turns;
      if (markedAt !== undefined && !isRepeat) continue;
      seen.note(key, turns);
      request.input({
        role: "content",
        name: "earlier request",
        trust: "untrusted",
        content: readContent(message.content),
      });
    }
  });
}
