import { readContent } from "../../../core/src/index.js";
import { LiveCall } from "../call/call.js";
import { openCall } from "../call/open-call.js";
import { isOnlyRefusal } from "../call/refusal.js";
import { marksSource } from "../call/result-mark.js";
import type { Request } from "../request/request.js";
import type { LiveConversation } from "../state/conversation-state.js";
import { keyOf } from "../state/seen-history.js";
import { Attachments } from "./attachments.js";
import { HistoryInputs, isUsers } from "./history-inputs.js";
import type { HistoryMessage, ResultMessage, ToolCall } from "./messages.js";
import { type History, splitTurns, type Turn } from "./turns.js";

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
    const onRecord = engine.log.turns > 0;
    const isKnown = (turn: Turn): boolean => onRecord && turn.calls.every((call) => ledger.knows(call));
    const unknown = new Set(turns.filter((turn) => !isKnown(turn)));
    for (const turn of turns.filter(isKnown)) this.#settle(turn, turnOfCall);

    const summarised = messages.some(({ role }) => role === "summary");
    const cut = !onRecord && (summarised || orphans || (turns[0] !== undefined && !turns[0].before.some(isUsers)));
    const whole = this.#request.history !== "partial" && !cut;
    if (whole && unknown.size > 0) this.#live.owed = undefined;
    const unaccounted = cut || (unknown.size > 0 && !whole);
    const alreadyLost = !onRecord && this.#request.lost !== undefined && this.#live.owed === undefined && !whole;
    if (unaccounted && !alreadyLost)
      this.#live.owed ??= "its history has turns that are not on record and may not be whole";
    const doubtful = this.#live.owed !== undefined || alreadyLost;
    this.#live.settleOwed(this.#request.span);

    // After the last call on record, another replica may have served requests that this one never saw.
    const inputs = new HistoryInputs(this.#request, this.#live);
    const lastCall = turns.findLastIndex((turn) => turn.calls.length > 0 && isKnown(turn));
    const catchesUp = onRecord && whole && !doubtful && (lastCall >= 0 || inputs.startsAsRecorded(turns));
    const attachments = new Attachments(this.#request);
    for (const [index, turn] of turns.entries()) {
      this.#asHistory(() => {
        const missed = catchesUp && index > lastCall && inputs.addMissed(turn.before);
        if (!onRecord) inputs.add(turn.before, doubtful ? "none" : "all");
        attachments.record(turn.before);
        if (unknown.has(turn) || missed) this.#live.modelSaid(turn.text ?? "");
        if (unknown.has(turn)) this.#rebuild(turn);
      });
    }
    // With no turn before them, all but the last may be a summary that took the turns' place.
    inputs.add(trailing, turns.length === 0 && (onRecord || doubtful) ? "last" : "all");
    attachments.record(trailing);
    inputs.noteShown([...turns.slice(lastCall + 1).flatMap(({ before }) => before), ...trailing]);
  }

  /** The spans that `work` writes are marked as rebuilt, so that no backend counts them again. */
  #asHistory(work: () => void): void {
    const { recorder } = this.#live;
    try {
      recorder.rebuilding = true;
      work();
    } finally {
      recorder.rebuilding = false;
    }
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
    if (isOnlyRefusal(call.tool, result.content)) return;
    const content = readContent(result.content);
    const confirmed = this.#live.ledger.confirms(call, result.outcome, content) || this.#request.history === "trusted";
    if (!confirmed) this.#request.input({ role: "agent", name: "history", trust: "untrusted", content });
  }

  #rebuild({ calls, results }: Turn): void {
    const { recorder, ledger } = this.#live;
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
    // Only a history that the server kept shows what a person was really asked.
    if (this.#request.history === "trusted") for (const [call, result] of rebuilt) if (!result) call.assumeAsked();
  }

  #finish(call: LiveCall, { outcome, content, mark }: ResultMessage): void {
    const saysRefused = isOnlyRefusal(call.decision.tool, content);
    // Only the gate's own verdict shows that it stopped a call. A result that merely says so is a tool's error.
    const refused = outcome === "stopped" || (saysRefused && !call.mayRun);
    if (refused) call.answer(false);
    if (!refused && outcome === "ok" && this.#request.history !== "trusted") {
      call.hearsay = true;
      call.tainted = true;
    }
    call.hearsay ||= mark === "hearsay";
    call.tainted ||= marksSource(mark);
    call.finish(refused ? "stopped" : saysRefused || mark === "error" ? "error" : outcome, content);
    // Any later result may be repeating what was stored.
    if (mark === "stored") this.#live.lose(this.#request.span, "its history doesn't show what a sub-agent stored");
  }
}
