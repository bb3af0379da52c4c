import { type InputSpec, readContent, TEXT_SEPARATOR } from "../../../core/src/index.js";
import type { BlockedError } from "../call/blocked-error.js";
import { LiveCall } from "../call/call.js";
import { argumentsOf } from "../call/tool-arguments.js";
import type { WrappedCall } from "../call/wrap-tool.js";
import type { ConversationOptions } from "../settings/options.js";
import type { Settings } from "../settings/settings.js";
import { RequestSpan } from "../spans/request-span.js";
import type { LiveConversation } from "../state/conversation-state.js";
import type { ConversationStore } from "../state/conversation-store.js";
import { currentScope, runInScope, type Scope } from "./scope.js";
import { type KeyedInput, standingInputs } from "./standing-inputs.js";
import { openSubAgent } from "./sub-agent.js";

export interface RequestOptions extends ConversationOptions {
  readonly settings: Settings;
  readonly store: ConversationStore;
  /** Makes it a sub-agent's request. */
  readonly parent?: Scope | undefined;
}

/** One stretch of work on a conversation, such as an HTTP request, under one span. */
export class Request {
  readonly id: string;
  readonly settings: Settings;
  readonly store: ConversationStore;
  /** Why earlier turns couldn't be accounted for when it opened, if they couldn't. */
  readonly lost: string | undefined;
  /** The tools that it has judged, whose spans from other instrumentation need no second verdict. */
  readonly gatedTools = new Set<string>();
  /** The messages and results of a framework's history that it has already looked at. */
  readonly checked = new Set<string>();
  readonly span: RequestSpan;
  readonly history: NonNullable<ConversationOptions["history"]>;
  readonly #live: LiveConversation;
  readonly #parent: Scope | undefined;
  #open = true;

  constructor({ settings, store, parent, ...options }: RequestOptions) {
    const { live, lost, argumentsKnown } = parent
      ? openSubAgent(settings, store, parent, options)
      : store.open(options);
    this.id = live.id;
    this.settings = settings;
    this.store = store;
    this.history = options.history ?? "partial";
    this.lost = lost;
    this.#live = live;
    this.#parent = parent;
    this.span = new RequestSpan(settings, live.recorder.common, options);
    // A whole history can account for the earlier turns, if an adapter shows it before the first model turn.
    if (lost && this.history !== "partial" && live.engine.log.length === 0) live.owed = lost;
    else if (lost) live.lose(this.span, lost, argumentsKnown);
    if (parent) this.input({ role: "user", content: readContent(null) });
    else for (const input of [...standingInputs(settings).values()].flat()) this.inputOnce(input);
  }

  get open(): boolean {
    return this.#open;
  }

  get belongsToSubAgent(): boolean {
    return this.#parent !== undefined;
  }

  /** The id of the outermost conversation, which for a sub-agent is not its own. */
  get rootId(): string {
    return this.#parent?.request.rootId ?? this.id;
  }

  /** This request, or the sub-agent of it whose code is running. */
  innermost(): Request {
    const current = currentScope()?.request;
    for (let at = current; current && at; at = at.#parent?.request) if (at === this) return current;
    return this;
  }

  /** Runs `work` as part of this request. */
  enter<Result>(work: () => Result): Result {
    return runInScope(this, undefined, () => this.span.run(work));
  }

  input(spec: InputSpec): void {
    this.use((live) => {
      const call = this.#parent?.call;
      // Until its first turn, a sub-agent's own sources are what the host handed in, such as a page for its prompt.
      const followsReader = call?.tainted && !(live.engine.log.turns === 0 && call.isTaintedOnlyBy(live));
      if (followsReader && (spec.role === "user" || spec.role === "system")) call.showSource();
      // A sub-agent's user is its parent's model, whose words give no origin and carry the parent's exposure.
      // So may its system message be. Only a call's arguments show which part, and not what its other agents read.
      const exposed = live.parent?.live.engine.log.exposedByNextTurn;
      const byParent =
        spec.role === "user" || (spec.role === "system" && exposed && (!call || call.finished || followsReader));
      if (!live.parent && spec.role === "user") return this.#userMessage(live, spec);
      if (!live.parent || !byParent) return live.input(this.span, spec);
      const trust = exposed ? "untrusted" : "trusted";
      live.input(this.span, { role: "agent", name: "parent", trust, content: spec.content }, true);
    });
  }

  /** Records the user's own words as theirs, and what the message copies from the model's answers as the model's. */
  #userMessage(live: LiveConversation, spec: InputSpec): void {
    const text = spec.content?.text ?? "";
    const own = live.modelWords.removeFrom(text);
    if (own === text) {
      live.input(this.span, spec);
      return;
    }
    const hasOwnWords = /[^\s\0]/.test(own);
    if (hasOwnWords) live.input(this.span, { ...spec, content: readContent(own.split(TEXT_SEPARATOR)) });
    // A word or two in common loses its origin, but is too little to count as a new source.
    if (!hasOwnWords || text.length - own.length >= 20)
      live.input(this.span, { role: "agent", name: "model", trust: "untrusted", content: spec.content });
    live.ledger.noteMessage(text, live.engine.log.turns);
  }

  inputOnce({ key, ...spec }: KeyedInput): void {
    this.use(({ ledger, engine }) => {
      if (ledger.turnOfMessage(key) !== undefined) return;
      ledger.noteMessage(key, engine.log.turns);
      this.input(spec);
    });
  }

  modelTurn(options: { model?: string; calls?: readonly string[] }): void {
    this.use((live) => live.modelTurn(this.span, options));
  }

  /** Judges a call, and runs its tool only if it may. */
  call<Result>({ tool, parameters }: WrappedCall, run: () => Result): Promise<Awaited<Result>> {
    return rejecting(() =>
      this.use((live) => {
        const args = argumentsOf(parameters, live.engine.argumentPaths(tool));
        return this.execute(LiveCall.judge(live, this.span, { tool, arguments: args }), run);
      }),
    );
  }

  /** Runs `tool` for a judged call if it may, and records what came of it. */
  async execute<Result>(call: LiveCall, tool: () => Result): Promise<Awaited<Result>> {
    this.gatedTools.add(call.decision.tool);
    const { release } = this.hold();
    let blocked: BlockedError | undefined;
    let repeated = false;
    try {
      // An allowed call runs with no pause after its decision, so nothing can change its arguments in between.
      if (call.needsApproval) await call.askApprover();
      repeated = call.phase !== "waiting";
      blocked = call.start();
      if (blocked && repeated) throw blocked;
      // Even a refusal or a throw ends a tick later, so that calls which start together share their turn.
      const result = await (blocked ? Promise.reject(blocked) : rejecting(() => this.within(call, tool)));
      call.finish("ok", result);
      return result;
    } catch (error) {
      // A second attempt must not end the first.
      if (!repeated) call.finish(blocked ? "stopped" : "error", error);
      throw error;
    } finally {
      release();
    }
  }

  /** Runs a tool's code, so that its spans and sub-agents belong to its call. */
  within<Result>(call: LiveCall, work: () => Result): Result {
    return runInScope(this, call, () => call.run(work));
  }

  close(failure?: { error: unknown }): void {
    if (!this.#open) return;
    this.#open = false;
    const { engine, parent, ledger, modelWords } = this.#live;
    for (const call of ledger.waitingCalls()) call.suspend(this.span);
    ledger.endRequest();
    // The parent gets the origins of the sub-agent's last results.
    if (parent) engine.log.placeResults();
    else {
      modelWords.endRequest();
      this.store.release(this.#live);
    }
    this.span.end(engine.log.length, failure);
  }

  use<Result>(work: (live: LiveConversation) => Result): Result {
    const { live, release } = this.hold();
    try {
      return work(live);
    } finally {
      release();
    }
  }

  /** Keeps the conversation in memory. A tool or a stream may outlive its request, and the state may be gone by then. */
  hold(): { readonly live: LiveConversation; release(): void } {
    if (this.#live.parent) return { live: this.#live, release: () => {} };
    const { live, lost } = this.store.hold(this.id);
    if (lost) live.lose(this.span, lost);
    return { live, release: () => this.store.release(live) };
  }
}

/** What `work` returns, or a rejection with what it throws. Unlike an async function, it adds no promise of its own. */
function rejecting<Result>(work: () => Result): Result | Promise<never> {
  try {
    return work();
  } catch (error) {
    return Promise.reject(error);
  }
}
