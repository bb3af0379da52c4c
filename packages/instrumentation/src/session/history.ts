import { readContent } from "../../../core/src/index.js";
import { MESSAGE_FOR_MODEL } from "../blocked-error.js";
import { LiveCall } from "../live-call.js";
import type { LiveConversation } from "../live-conversation.js";
import type { Request } from "../request.js";
import { recordAttachments } from "./attachments.js";
import { keyOf } from "./ledger.js";
import type { HistoryMessage, ResultMessage, ToolCall } from "./messages.js";
import { openCall } from "./open-call.js";
import { type History, type InputMessage, splitTurns, type Turn } from "./turns.js";

/** Brings a conversation up to date with the messages that its model is about to see. */
export class HistoryReader {
  readonly #request: Request;
  readonly #live: LiveConversation;

  constructor(request: Request, live: LiveConversation) {
    this.#request = request;
    this.#live = live;
  }

  read(messages: readonly HistoryMessage[]): void {
    const { turns, turnOfCall, trailing, orphans } = splitTurns(messages);
    const { engine, ledger } = this.#live;
    const onRecord = engine.transcript.turns > 0;
    const isKnown = (turn: Turn): boolean => onRecord && turn.calls.every((call) => ledger.knows(call));
    const unknown = turns.filter((turn) => !isKnown(turn));
    for (const turn of turns.filter(isKnown)) this.#settle(turn, turnOfCall);

    const summarised = messages.some(({ role }) => role === "summary");
    const cut = !onRecord && (summarised || orphans || (turns[0] !== undefined && !turns[0].before.some(isUsers)));
    const whole = this.#request.history !== "partial" && !cut;
    if (whole && unknown.length > 0) this.#live.owed = undefined;
    const unaccounted = cut || (unknown.length > 0 && !whole);
    const alreadyLost = !onRecord && this.#request.lost !== undefined && this.#live.owed === undefined && !whole;
    if (unaccounted && !alreadyLost)
      this.#live.owed ??= "its history has turns that are not on record and may not be whole";
    const doubtful = this.#live.owed !== undefined || alreadyLost;
    this.#live.settleOwed(this.#request.span);

    for (const turn of unknown) this.#rebuild(turn, { withMessages: !onRecord, doubtful });
    // With no turn before them, all but the last may be a summary that took the turns' place.
    this.#addMessages(trailing, turns.length === 0 && (onRecord || doubtful) ? "last" : "all");
    recordAttachments(this.#request, messages);
  }

  /** Takes the results of calls that didn't run through the gate, and notices a result that was altered. */
  #settle(turn: Turn, turnOfCall: History["turnOfCall"]): void {
    for (const call of turn.calls) {
      const result = turn.results.get(call.id);
      // Some providers use an id again, and then it names the later call.
      if (!result || turnOfCall.get(call.id) !== turn) continue;
      const open = openCall(this.#live, this.#request, call);
      if (open?.phase === "waiting") this.#finish(open, result);
      else if (!open) this.#compare(call, result);
    }
  }

  #compare(call: ToolCall, result: ResultMessage): void {
    const key = keyOf(call);
    if (this.#request.checked.has(key)) return;
    this.#request.checked.add(key);
    if (isRefusal(result.content)) return;
    const content = readContent(result.content);
    const confirmed = this.#live.ledger.confirms(call, result.outcome, content) || this.#request.history === "trusted";
    if (!confirmed) this.#request.input({ role: "agent", name: "history", trust: "untrusted", content });
  }

  #rebuild(
    { before, calls, results }: Turn,
    { withMessages, doubtful }: Record<"withMessages" | "doubtful", boolean>,
  ): void {
    const { recorder, ledger } = this.#live;
    try {
      recorder.rebuilding = true;
      if (withMessages) this.#addMessages(before, doubtful ? "none" : "all");
      this.#live.modelTurn(this.#request.span, {});
      const rebuilt = calls.map((call) => {
        // A call with no result is still to run, as after an approval.
        recorder.rebuilding = results.has(call.id);
        const judged = LiveCall.judge(this.#live, this.#request.span, { ...call, sameTurn: true });
        ledger.add(call, judged);
        return [judged, results.get(call.id)] as const;
      });
      recorder.rebuilding = true;
      for (const [call, result] of rebuilt) if (result) this.#finish(call, result);
      recorder.rebuilding = false;
      // Only a history that the server kept shows what a person was really asked.
      if (this.#request.history === "trusted") for (const [call, result] of rebuilt) if (!result) call.assumeAsked();
    } finally {
      recorder.rebuilding = false;
    }
  }

  #finish(call: LiveCall, { outcome, content, mark }: ResultMessage): void {
    const refused = outcome === "stopped" || isRefusal(content);
    if (refused) call.answer(false);
    if (!refused && outcome === "ok" && this.#request.history !== "trusted") {
      call.hearsay = true;
      call.tainted = true;
    }
    call.hearsay ||= mark === "hearsay";
    call.tainted ||= mark === "source";
    call.finish(refused ? "stopped" : mark === "error" ? "error" : outcome, content);
  }

  /** `users` says which of the user messages are known to be the user's own. */
  #addMessages(messages: readonly InputMessage[], users: "all" | "last" | "none"): void {
    const { engine, ledger } = this.#live;
    const lastUser = messages.findLast(isUsers);
    for (const [index, message] of messages.entries()) {
      if (message.role === "attachment") continue;
      const content = readContent(message.text);
      const seenAt = ledger.turnOfMessage(content.text);
      const { turns } = engine.transcript;
      // Recording a message twice, or one that gives no origin, would only lengthen the distances.
      if (message.role === "user") {
        const repeats =
          seenAt === turns || (users === "last" && seenAt !== undefined && this.#request.checked.has(content.text));
        if (repeats || users === "none" || (users === "last" && message !== lastUser)) continue;
        this.#request.checked.add(content.text);
        this.#request.input({ role: "user", content });
      } else if (message.role === "system" && seenAt === undefined) {
        // A system message that turns up late may be a summary.
        const isHosts = turns === 0 ? users === "all" || index === 0 : !engine.transcript.exposedByNextTurn;
        if (isHosts) this.#request.input({ role: "system", content });
      }
    }
  }
}

function isUsers({ role }: InputMessage): boolean {
  return role === "user";
}

/** Frameworks put a few words of their own around it. */
function isRefusal(content: unknown): boolean {
  const { text } = readContent(content);
  return text.includes(MESSAGE_FOR_MODEL) && text.length < MESSAGE_FOR_MODEL.length + 100;
}
