import { checkGuardPaths, checkStepPaths } from "../../../core/src/index.js";
import { Conversation } from "../conversation.js";
import { Gate } from "../gate.js";
import { type CallState, LiveCall } from "../live-call.js";
import type { ConversationOptions } from "../options.js";
import { currentRequest, type Request } from "../request.js";
import { checkConversationOptions, type Settings } from "../settings.js";
import { GatedCall } from "./gated-call.js";
import { HistoryReader } from "./history.js";
import type { HistoryMessage, ToolCall } from "./messages.js";

/** What an adapter protects with: one request of a conversation, or a gate, which stands for its current request. */
export type Target = Conversation | Gate;

export interface OfferedTool {
  readonly name: string;
  /** The JSON Schema of its arguments. */
  readonly schema?: unknown;
  /** The provider or a client runs it, so the gate can't stop it. */
  readonly unstoppable?: boolean | undefined;
}

/** Stands for a result that the provider didn't show, which may have carried any identifier. */
export const UNSEEN = { [Symbol.toStringTag]: "unseen" };
const warned = new WeakMap<Settings, Set<string>>();

export function settingsOf(target: Target): Settings {
  if (target instanceof Conversation) return target.request.settings;
  if (target instanceof Gate) return target.processor.settings;
  throw new TypeError("Give the adapter what createGate returned, or the conversation that gate.conversation passes.");
}

/**
 * Checks guard paths against the tools' schemas, and warns once of each sensitive tool that can't be stopped.
 *
 * @throws ConfigError
 */
export function checkTools(target: Target, tools: readonly OfferedTool[]): void {
  const settings = settingsOf(target);
  const request = target instanceof Conversation ? target.request : currentRequest(settings);
  const plan = request?.use(({ engine }) => engine.progress.plan);
  const known = warned.get(settings) ?? new Set<string>();
  warned.set(settings, known);
  for (const { name, schema, unstoppable } of tools) {
    checkGuardPaths(settings.policy, name, schema);
    if (plan) checkStepPaths(plan, name, schema);
    if (!unstoppable || known.has(name) || !settings.policy.tool(name).sensitive) continue;
    known.add(name);
    process.emitWarning(
      `spangate can't stop ${JSON.stringify(name)}, which runs outside this process. Its results still count. ` +
        "Give it a policy entry that isn't sensitive to accept that.",
      { code: "SPANGATE_UNSTOPPABLE_TOOL" },
    );
  }
}

/** What every adapter drives: it tells the session what the model sees and asks for, and lets it run each tool. */
export class Session {
  readonly request: Request;
  readonly #ownsRequest: boolean;

  /**
   * Joins the target's request. With a gate and no open request it opens one with `options`, which the adapter must
   * `close`.
   */
  constructor(target: Target, options: ConversationOptions = {}) {
    const settings = settingsOf(target);
    if (target instanceof Conversation) {
      this.request = target.request.innermost();
      this.#ownsRequest = false;
      return;
    }
    checkConversationOptions(options);
    const current = currentRequest(settings);
    this.#ownsRequest = current === undefined;
    this.request = current ?? target.processor.openRequest(options);
  }

  /** Call it with all that the model is about to see, instructions first. It is safe to repeat. */
  prompt(messages: readonly HistoryMessage[]): void {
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
      const wake = (state: CallState): LiveCall => new LiveCall(live, request.span, state);
      const open = live.ledger.open(call, wake);
      if (open?.phase === "waiting") open.meet(request.span, call.arguments);
      if (open && (open.phase === "waiting" || open.decision.verdict !== "allow")) return new GatedCall(request, open);
      const stopped = live.ledger.stoppedState(call);
      if (!stopped) return new GatedCall(request, this.#judge(call, {}));
      return new GatedCall(request, Object.assign(wake(stopped), { phase: "finished" }));
    });
  }

  /**
   * Records a tool that the provider ran while the model answered. Call it before the `modelTurn` or `add` of any call
   * that came after it, since the model had read its result by then. Leave `result` out if the provider hides it.
   */
  ranByProvider(call: ToolCall & { readonly result?: unknown; readonly failed?: boolean }): void {
    this.#judge(call, { unstoppable: true }).finish(call.failed ? "error" : "ok", call.result ?? UNSEEN);
  }

  close(failure?: { error: unknown }): void {
    if (this.#ownsRequest) this.request.close(failure);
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
