import { digest } from "../../../core/src/index.js";
import { type Message, readMessages } from "../../../transcript/src/index.js";
import { readHistory } from "../history/history.js";
import { Sources } from "../history/sources.js";
import type { Request } from "../request/request.js";
import { closeUnreported, type RequestedCall } from "./check.js";

/** @internal Reads a provider's list of messages. If it ends with an answer, judges that answer's calls. */
export function showMessages(request: Request, list: readonly unknown[], system: unknown): RequestedCall[] {
  const messages = read(list, system);
  // One answer can be many items, with parts that the gate doesn't know among them.
  const end = messages.findLastIndex(({ role }) => role !== "assistant" && role !== "attachment");
  const start = messages.findIndex(({ role }, index) => index > end && role === "assistant");
  if (start < 0) {
    readHistory(request, messages);
    return [];
  }
  const answer = messages.slice(start).filter((message) => message.role === "assistant");
  const calls = answer
    .flatMap((message) => message.calls)
    .map(({ id = "", tool, arguments: args = null, providerResult }) => ({
      call: { id, tool, arguments: args },
      providerResult,
    }));
  const requested = calls.flatMap(({ call, providerResult }) => (providerResult ? [] : call));
  const key = digest(messages, 32);
  request.use((state) => {
    if (state.seen.turnKey === key) return;
    readHistory(request, messages.slice(0, start));
    closeUnreported(request);
    // The answer's order doesn't always show what the model had read when it wrote a call, so these come first.
    for (const { call, providerResult } of calls) if (providerResult) request.ranByProvider(call, providerResult);
    new Sources(request).record(messages);
    state.seen.turnKey = key;
    state.modelTurn(request, {});
    for (const call of requested) request.judge({ ...call, sameTurn: true });
    for (const { text = "" } of answer) state.modelSaid(text);
  });
  return requested;
}

function read(list: readonly unknown[], system: unknown): Message[] {
  if (!Array.isArray(list) || readMessages(list).every(({ role }) => role === "attachment")) {
    throw new TypeError(
      "messages takes a list with at least one message of OpenAI's Chat Completions or Responses API, or of " +
        `Anthropic's Messages API, such as [{ role: "user", content: "Hello" }].`,
    );
  }
  // A tool can return the words of a refusal, so only the gate's own verdict shows that a call didn't run.
  return readMessages(list, system).map((message) =>
    message.role === "tool" && message.outcome === "stopped" ? { ...message, outcome: "error" } : message,
  );
}
