import { type InputStep, type ResultStep, readContent } from "../../../core/src/index.js";
import { buildFromMessages, type Message, type ResultMessage, type ToolResult } from "../../../transcript/src/index.js";
import { GatedCall } from "../call/gated-call.js";
import { isOnlyRefusal } from "../call/refusal.js";
import type { ModelCall, Request } from "../request/request.js";
import { UNSEEN } from "../request/unseen.js";
import type { ConversationState } from "../state/conversation-state.js";
import { type CallName, keyOf } from "../state/seen-history.js";
import { HistoryInputs, isUsers } from "./history-inputs.js";
import { Sources } from "./sources.js";

// A history is the list of messages that a model is about to see. It repeats what the gate has on record, and a client
// may have cut or forged it. The builder turns it into steps. This file decides which of those are new, and how far to
// believe them.

type Result = ToolResult<unknown> & Pick<ResultStep, "hearsay" | "tainted">;

/** The steps from one model turn to the next. */
interface Inputs {
  readonly messages: Message<unknown>[];
  /** Text that is neither the user's nor a call's result, such as a program's notice, or a result with no call. */
  readonly others: { readonly step: InputStep; readonly from: Partial<ResultMessage<unknown>> }[];
}

interface HistoryTurn {
  readonly before: Inputs;
  readonly calls: (ModelCall & { result?: Result })[];
  text: string | undefined;
  /** The provider ran its last call, so the answer went on after that result. */
  goesOn?: boolean;
}

export interface HistoryOptions {
  /**
   * The gate sees only the agent's requests to its model, as a proxy does. Each turn was then a request of its own, and
   * the gate has no other record of a result, so one that changes is new to it even if the history is trusted.
   */
  readonly fromModelRequests?: boolean;
}

/** Brings a conversation up to date with the messages that its model is about to see. */
export function readHistory(
  request: Request,
  messages: readonly Message<unknown>[],
  options: HistoryOptions = {},
): void {
  for (const _ of historySteps(request, messages, options));
}

/** `readHistory` in steps of one model turn. Nothing else may use the conversation until the last is taken. */
export function* historySteps(
  request: Request,
  messages: readonly Message<unknown>[],
  options: HistoryOptions = {},
): Iterable<void> {
  const { state, release } = request.hold();
  try {
    if (state.full) state.overflow(request);
    else yield* new HistoryReader(request, state, options).read(messages);
  } finally {
    release();
  }
}

/** The builder's steps, by model turn: a turn is known or new as a whole. */
function turnsOf(messages: readonly Message<unknown>[]): { turns: HistoryTurn[]; trailing: Inputs } {
  const { steps, messageOf } = buildFromMessages(messages);
  const turns: HistoryTurn[] = [];
  const calls: HistoryTurn["calls"] = [];
  let inputs: Inputs = { messages: [], others: [] };
  for (const step of steps) {
    const from = messageOf.get(step);
    const last = turns.at(-1);
    if (step.kind === "call") {
      const call = { id: step.id ?? "", tool: step.tool, arguments: step.arguments };
      calls.push(call);
      last?.calls.push(call);
    } else if (!from) continue;
    else if (step.kind === "model") {
      const text = "text" in from ? from.text : undefined;
      turns.push({ before: inputs, calls: [], text: text ?? (last?.goesOn ? last.text : undefined) });
      inputs = { messages: [], others: [] };
    } else if (step.kind === "result" && "outcome" in from) {
      const { hearsay, tainted } = step;
      Object.assign(calls[step.call] ?? {}, { result: { ...from, hearsay, tainted } });
      if (last && !("role" in from)) last.goesOn = true;
    } else if (step.kind === "input") {
      if ("outcome" in from) inputs.others.push({ step, from });
      else if (from.role === "program") inputs.others.push({ step, from: {} });
      else inputs.messages.push(from);
    }
  }
  return { turns, trailing: inputs };
}

class HistoryReader {
  readonly #request: Request;
  readonly #state: ConversationState;
  readonly #sources: Sources;
  readonly #fromModelRequests: boolean;
  /** The calls whose result this history has shown. A second result for one of them is a source. */
  readonly #answered = new Set<string>();

  constructor(request: Request, state: ConversationState, { fromModelRequests = false }: HistoryOptions) {
    this.#fromModelRequests = fromModelRequests;
    this.#request = request;
    this.#state = state;
    this.#sources = new Sources(request);
  }

  *read(messages: readonly Message<unknown>[]): Iterable<void> {
    const { turns, trailing } = turnsOf(messages);
    const state = this.#state;
    const turnsBefore = state.engine.log.turns;
    const onRecord = turnsBefore > 0;
    const { handedIn } = this.#request;
    const known = new Set(turns.filter(({ calls }) => onRecord && calls.every((call) => state.seen.knows(call))));
    // Some providers use an id again, and then it names the later call.
    const latest = new Map(turns.flatMap((turn) => turn.calls.map((call) => [keyOf(call), { turn, call }])));
    for (const { turn, call } of latest.values()) if (call.result && known.has(turn)) this.#settle(call, call.result);

    const hasOrphan = ({ others }: Inputs): boolean => others.some(({ from }) => from.role === "tool");
    const looksCut =
      messages.some(({ role }) => role === "summary") ||
      [...turns.map(({ before }) => before), trailing].some(hasOrphan) ||
      turns[0]?.before.messages.some(isUsers) === false;
    const whole = this.#request.history !== "partial" && (onRecord || !looksCut);
    const doubtful = this.#account({ onRecord, whole, cut: !onRecord && looksCut, hasNew: known.size < turns.length });

    // After the last call on record, another replica may have served requests that this one never saw.
    const inputs = new HistoryInputs(this.#request, state);
    const lastCall = turns.findLastIndex((turn) => turn.calls.length > 0 && known.has(turn));
    const catchesUp =
      onRecord && whole && !doubtful && (lastCall >= 0 || inputs.startsAsRecorded(turns[0]?.before.messages));
    try {
      for (const [index, turn] of turns.entries()) {
        yield;
        // Its spans are marked as rebuilt, so that no backend counts them again.
        state.recorder.rebuilding = true;
        const missed = catchesUp && index > lastCall && inputs.addMissed(turn.before.messages);
        if (!onRecord) inputs.add(turn.before.messages, doubtful ? "none" : "all");
        this.#recordSources(turn.before);
        for (const call of turn.calls) if (call.result) this.#answered.add(keyOf(call));
        const isNew = !known.has(turn);
        if (isNew && turn.goesOn) this.#rebuild(turn);
        if (isNew || missed) state.modelSaid(turn.text ?? "");
        if (this.#fromModelRequests) state.modelWords.age();
        if (isNew && !turn.goesOn) this.#rebuild(turn);
      }
    } finally {
      state.recorder.rebuilding = false;
    }
    // It was meant for the new message. Behind the rebuilt turns it would look far away, and a short quote wouldn't count.
    if (state.engine.log.turns > turnsBefore && trailing.messages.some(isUsers))
      for (const input of handedIn) this.#request.input(input);
    // With no turn before them, all but the last may be a summary that took the turns' place.
    inputs.add(trailing.messages, turns.length === 0 && (onRecord || doubtful) ? "last" : "all");
    this.#recordSources(trailing);
    inputs.noteShown([...turns.slice(lastCall + 1).flatMap(({ before }) => before.messages), ...trailing.messages]);
  }

  /** Counts the earlier turns as a source unless the history accounts for them, and says whether they do count. */
  #account({ onRecord, whole, cut, hasNew }: Record<"onRecord" | "whole" | "cut" | "hasNew", boolean>): boolean {
    const state = this.#state;
    if (whole && hasNew) state.unaccounted = undefined;
    const alreadyLost = !onRecord && this.#request.lost !== undefined && state.unaccounted === undefined && !whole;
    if ((cut || (hasNew && !whole)) && !alreadyLost)
      state.unaccounted ??= "its history has turns that are not on record and may not be whole";
    const doubtful = state.unaccounted !== undefined || alreadyLost;
    state.countUnaccounted(this.#request);
    return doubtful;
  }

  #recordSources({ messages, others }: Inputs): void {
    this.#sources.record(messages);
    for (const { step, from } of others) {
      // Trimming may drop a call and keep its result, and a provider that keeps the turns is sent only the result.
      const call = from.id === undefined ? undefined : this.#state.seen.callWithId(from.id, from.tool);
      const { role, name, trust, content = UNSEEN } = step;
      if (call && !this.#answered.has(keyOf(call))) this.#settle(call, { outcome: "ok", ...from });
      else this.#sources.add({ role, name, trust, content: readContent(content) }, [from.id, content]);
      if (call) this.#answered.add(keyOf(call));
    }
  }

  /** Takes the result of a call that didn't run through the gate, and notices a result that was altered. */
  #settle(call: CallName, result: Result): void {
    const open = GatedCall.find(this.#state, this.#request, call);
    if (open?.phase === "waiting") this.#finish(open, result);
    const { checked, history } = this.#request;
    if (open || checked.has(keyOf(call))) return;
    checked.add(keyOf(call));
    if (isOnlyRefusal(call.tool, result.content)) return;
    const content = readContent(result.content);
    const isKnown = this.#state.seen.confirms(call, result.outcome, content);
    if (isKnown || (history === "trusted" && !this.#fromModelRequests)) return;
    if (this.#state.settings.policy.tool(call.tool).private)
      this.#request.input({ role: "content", name: call.tool, trust: "trusted", content, private: { readers: [] } });
    this.#request.input({ role: "agent", name: "history", trust: "untrusted", content });
  }

  #rebuild({ calls }: HistoryTurn): void {
    const { recorder } = this.#state;
    this.#state.modelTurn(this.#request, {});
    const rebuilt = calls.map(({ result, ...call }) => {
      // A call with no result is still to run, as after an approval.
      recorder.rebuilding = result !== undefined;
      return [GatedCall.judge(this.#state, this.#request, { ...call, sameTurn: true }), result] as const;
    });
    recorder.rebuilding = true;
    for (const [call, result] of rebuilt) {
      if (result) this.#finish(call, result);
      // Only a history that the server kept shows what a person was really asked.
      else if (this.#request.history === "trusted") call.assumeAsked();
    }
  }

  #finish(call: GatedCall, { outcome, content = UNSEEN, mark, hearsay, tainted }: Result): void {
    const saysRefused = isOnlyRefusal(call.decision.tool, content);
    // Only the gate's own verdict shows that it stopped a call. A result that merely says so is a tool's error.
    const refused = outcome === "stopped" || (saysRefused && !call.mayRun);
    if (refused) call.answer(false);
    const mayBeForged = !refused && outcome === "ok" && this.#request.history !== "trusted";
    if (hearsay || mayBeForged) call.distrust("hearsay");
    if (tainted || mayBeForged) call.countAsSource();
    call.finish(refused ? "stopped" : saysRefused || mark === "error" ? "error" : outcome, content);
    // Any later result may be repeating what was stored.
    if (mark === "stored")
      this.#state.lose(this.#request, "its history doesn't show what was stored, read or used up inside a tool");
  }
}
