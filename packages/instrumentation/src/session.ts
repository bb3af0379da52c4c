import { LiveCall } from "./call/call.js";
import { GatedCall } from "./call/gated-call.js";
import { openCall } from "./call/open-call.js";
import { Conversation } from "./conversation/conversation.js";
import { Gate } from "./gate.js";
import { HistoryReader } from "./history/history.js";
import { distrustLatePrompt } from "./history/late-prompt.js";
import { type HistoryMessage, type ToolCall, UNSEEN } from "./history/messages.js";
import { Request } from "./request/request.js";
import { currentRequest, hasEnded, type Scope, scopeOf } from "./request/scope.js";
import type { ConversationOptions } from "./settings/options.js";
import { checkConversationOptions, type Settings } from "./settings/settings.js";

/** What an adapter protects with: one request of a conversation, or a gate, which stands for its current request. */
export type Target = Conversation | Gate;

export function settingsOf(target: Target): Settings {
  if (target instanceof Conversation) return target.request.settings;
  if (target instanceof Gate) return target.processor.settings;
  throw new TypeError("Give the adapter what createGate returned, or the conversation that gate.conversation passes.");
}

/** The open request that the running code belongs to. */
export function requestOf(target: Target): Request | undefined {
  return target instanceof Conversation ? target.request.innermost() : currentRequest(settingsOf(target));
}

/** What every adapter drives: it tells the session what the model sees and asks for, and lets it run each tool. */
export class Session {
  readonly request: Request;
  /** Whether the session opened its request, which the adapter must then `close`. */
  readonly ownsRequest: boolean;
  /** The request or the call in whose async context the run started, if that had ended by then. */
  #ended: Scope | undefined;

  /** Joins the target's request. With a gate and no open request it opens one with `options`. */
  constructor(target: Target, options: ConversationOptions = {}) {
    const settings = settingsOf(target);
    const scope = scopeOf(settings);
    if (target instanceof Conversation) {
      this.request = target.request.innermost();
      this.ownsRequest = false;
      // A run in one of the conversation's own tools is a sub-agent, however late it starts.
      // Another conversation's tool is only where a shared queue's worker happened to start.
      const inOtherRequest = scope?.request !== this.request && scope?.request.rootId === this.request.rootId;
      if (inOtherRequest && scope?.call && hasEnded(scope)) this.#ended = scope;
      return;
    }
    checkConversationOptions(options);
    const current = currentRequest(settings);
    this.ownsRequest = current === undefined;
    this.request = current ?? target.processor.openRequest(options);
    if (!current) this.#ended = scope;
  }

  /** Joins a request that someone else closes. */
  static on(request: Request): Session {
    return new Session(new Conversation(request));
  }

  /** Opens the request of an agent that runs inside `parent`. */
  static ofSubAgent(parent: Scope, options: ConversationOptions = {}): Session {
    const { settings, store } = parent.request;
    const session = Session.on(new Request({ ...options, settings, store, parent }));
    session.#ended = undefined;
    return Object.assign(session, { ownsRequest: true });
  }

  /** Call it with all that the model is about to see, instructions first. It is safe to repeat. */
  prompt(messages: readonly HistoryMessage[]): void {
    if (this.#ended) distrustLatePrompt(this.request, this.#ended, messages);
    this.request.use((live) => {
      if (live.full) live.overflow(this.request.span);
      else new HistoryReader(this.request, live).read(messages);
    });
  }

  /**
   * Records the model's answer and judges its calls, in order. If the calls stream in, give none here and pass each to
   * `add`. With a `key`, repeating the same turn does nothing.
   */
  modelTurn({ model, calls = [], key }: { model?: string; calls?: readonly ToolCall[]; key?: string }): void {
    this.request.use((live) => {
      if (key !== undefined && key === live.ledger.turnKey) return;
      live.ledger.turnKey = key;
      live.modelTurn(this.request.span, { model });
      for (const call of calls) this.add(call);
    });
  }

  /**
   * Notes the text of the model's answer, after its `modelTurn`. If a host hands those words to a later run as a user
   * message, they give no origin.
   */
  modelSaid(text: string): void {
    this.request.use((live) => live.modelSaid(text));
  }

  /** Judges one more call of the open model turn. A client runs an `unstoppable` one, whatever the verdict. */
  add(call: ToolCall & { readonly unstoppable?: boolean }): void {
    this.#judge(call, { sameTurn: true, unstoppable: call.unstoppable });
  }

  /**
   * The call that the framework is about to approve or run, with the arguments that its tool would get. One that no
   * model turn listed is judged now.
   */
  call(call: ToolCall): GatedCall {
    const { request } = this;
    return request.use((live) => {
      const open = openCall(live, request, call);
      if (open?.phase === "waiting") open.meet(request.span, call.arguments);
      if (open && (open.phase === "waiting" || open.decision.verdict !== "allow")) return new GatedCall(request, open);
      const stopped = live.ledger.stoppedState(call);
      if (!stopped) return new GatedCall(request, this.#judge(call, {}));
      return new GatedCall(request, Object.assign(new LiveCall(live, request.span, stopped), { phase: "finished" }));
    });
  }

  /** Judges a call that has no id, so that no history or later hook can name it again. */
  callWithoutId(call: Omit<ToolCall, "id">): GatedCall {
    const { request } = this;
    request.gatedTools.add(call.tool);
    return request.use((live) => new GatedCall(request, LiveCall.judge(live, request.span, call)));
  }

  /**
   * Records a tool that the provider ran while the model answered. Call it before the `modelTurn` or `add` of any call
   * that came after it, since the model had read its result by then. Leave `result` out if the provider hides it.
   */
  ranByProvider(call: ToolCall & { readonly result?: unknown; readonly failed?: boolean }): void {
    this.#judge(call, { unstoppable: true }).finish(call.failed ? "error" : "ok", call.result ?? UNSEEN);
  }

  close(failure?: { error: unknown }): void {
    if (this.ownsRequest) this.request.close(failure);
  }

  #judge({ id, tool, arguments: args }: ToolCall, options: { sameTurn?: boolean; unstoppable?: boolean }): LiveCall {
    return this.request.use((live) => {
      const { full } = live;
      const call = LiveCall.judge(live, this.request.span, { id, tool, arguments: args ?? null, ...options });
      if (!full) live.ledger.add({ id, tool }, call);
      this.request.gatedTools.add(tool);
      return call;
    });
  }
}
