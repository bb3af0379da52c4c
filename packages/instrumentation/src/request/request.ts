import { AsyncLocalStorage } from "node:async_hooks";
import { argumentPathsOf, type InputSpec, readsAllArguments } from "../../../core/src/index.js";
import type { ToolResult } from "../../../transcript/src/index.js";
import { warnIfAnswersUnchecked } from "../answer/unchecked-answers.js";
import { type CallContext, type CallOptions, GatedCall } from "../call/gated-call.js";
import { rejecting } from "../call/rejecting.js";
import type { ConversationOptions } from "../settings/options.js";
import type { Settings } from "../settings/settings.js";
import { RequestSpan } from "../spans/request-span.js";
import type { ConversationState } from "../state/conversation-state.js";
import type { ConversationStore, Opened } from "../state/conversation-store.js";
import type { CallName } from "../state/seen-history.js";
import { type KeyedInput, recordInput } from "./inputs.js";
import { argumentsOf } from "./tool-arguments.js";
import { UNSEEN } from "./unseen.js";
import type { WrappedCall } from "./wrap-tool.js";

/** What all the requests of one gate share. `Gate` implements it. */
export interface GateContext {
  readonly settings: Settings;
  readonly store: ConversationStore;
  /** What any conversation may be shown from its start, such as tool descriptions that were read at start-up. */
  readonly standingInputs: Map<object, readonly KeyedInput[]>;
}

/** A call that a model made, which later messages and hooks name by its id. */
export interface ModelCall extends CallName {
  readonly arguments: unknown;
}

/** The request, and the tool call in it, that the running code belongs to. `outer` is where that one started. */
export interface Scope {
  readonly request: Request;
  readonly call?: GatedCall | undefined;
  outer?: Scope | undefined;
}

// Our own storage: OpenTelemetry's context works only once a host has registered a manager for it.
const scopes = new AsyncLocalStorage<Scope>();

export function currentScope(): Scope | undefined {
  return scopes.getStore();
}

/** Whether its request has closed, and its call, if it has one, has finished. */
export function hasEnded({ request, call }: Scope): boolean {
  return !request.open && call?.finished !== false;
}

/** One stretch of work on a conversation, such as an HTTP request, under one span. */
export class Request implements CallContext {
  readonly id: string;
  /** The id of the outermost conversation, which for a sub-agent is not its own. */
  readonly rootId: string;
  readonly gate: GateContext;
  /** Why earlier turns couldn't be accounted for when it opened, if they couldn't. */
  readonly lost: string | undefined;
  /** The tools that it has judged, whose spans from other instrumentation need no second verdict. */
  readonly gatedTools = new Set<string>();
  /** The messages and results of a history that it has already looked at. */
  readonly checked = new Set<string>();
  readonly span: RequestSpan;
  readonly history: NonNullable<ConversationOptions["history"]>;
  /** Where a sub-agent was started. */
  readonly parent: Scope | undefined;
  readonly #state: ConversationState;
  #open = true;
  #handedIn = { turn: 0, inputs: [] as InputSpec[] };

  constructor(
    gate: GateContext,
    { state, lost, argumentsKnown }: Opened,
    options: ConversationOptions,
    parent?: Scope,
  ) {
    this.id = state.id;
    this.rootId = parent?.request.rootId ?? state.id;
    this.gate = gate;
    this.history = options.history ?? "partial";
    this.lost = lost;
    this.parent = parent;
    this.#state = state;
    this.span = new RequestSpan(state.settings, state.recorder.common, options);
    // A whole history can account for the earlier turns, if it is shown before the first model turn.
    if (lost && this.history !== "partial" && state.engine.log.length === 0) state.unaccounted = lost;
    else if (lost) state.lose(this, lost, argumentsKnown);
  }

  get open(): boolean {
    return this.#open;
  }

  /** Its conversation's, whose policy may be older than the gate's. */
  get settings(): Settings {
    return this.#state.settings;
  }

  /** This request, or the sub-agent of it whose code is running. */
  innermost(): Request {
    const current = currentScope()?.request;
    for (let at = current; current && at; at = at.parent?.request) if (at === this) return current;
    return this;
  }

  enclosingCalls(): GatedCall[] {
    const calls: GatedCall[] = [];
    for (let scope = currentScope(); scope; scope = scope.outer) if (scope.call) calls.push(scope.call);
    return calls;
  }

  /** Runs `work` as part of this request. */
  enter<Result>(work: () => Result): Result {
    const outer = currentScope();
    // When each job starts the next, the chain of outer scopes would keep every earlier job in memory. So an ended
    // scope is unlinked if the scope inside it has ended too.
    for (let at = outer; at; at = at.outer)
      while (at.outer && hasEnded(at) && hasEnded(at.outer)) at.outer = at.outer.outer;
    return scopes.run({ request: this, call: undefined, outer }, () => this.span.run(work));
  }

  runAs<Result>(call: GatedCall, work: () => Result): Result {
    return scopes.run({ request: this, call, outer: currentScope() }, work);
  }

  /** The untrusted content that it was given since the latest model turn. */
  get handedIn(): InputSpec[] {
    const turn = this.use(({ engine }) => engine.log.turns);
    if (turn !== this.#handedIn.turn) this.#handedIn = { turn, inputs: [] };
    return this.#handedIn.inputs;
  }

  input(spec: InputSpec): void {
    if (spec.role === "content" && spec.trust === "untrusted") this.handedIn.push(spec);
    this.use((state) => recordInput(state, this, spec, this.parent?.call));
  }

  inputOnce({ key, ...spec }: KeyedInput): void {
    if (this.use((state) => state.noteOnce(key))) this.input(spec);
  }

  /** Judges a call of a wrapped tool, and runs the tool only if it may. */
  execute<Result>({ tool, parameters }: WrappedCall, run: () => Result): Promise<Awaited<Result>> {
    return rejecting(() =>
      this.use((state) => {
        const { policy } = state.settings;
        const { plan } = state.engine.progress;
        const readsAll = parameters.length > 1 && readsAllArguments(policy, plan, tool);
        const args = argumentsOf(parameters, argumentPathsOf(policy, plan, tool), readsAll);
        return this.judge({ tool, arguments: args }).execute(run);
      }),
    );
  }

  judge(options: CallOptions): GatedCall {
    this.gatedTools.add(options.tool);
    return this.use((state) => GatedCall.judge(state, this, options));
  }

  /**
   * The call that is about to be approved or run, with the arguments that its tool would get. One that no model turn
   * listed is judged now, and so is an allowed one that runs again. One that was stopped stays stopped.
   */
  callFor(call: ModelCall): GatedCall {
    this.gatedTools.add(call.tool);
    return this.use((state) => {
      const open = GatedCall.find(state, this, call);
      if (open?.phase === "waiting") open.recheck(this, call.arguments);
      if (open && (open.phase === "waiting" || open.decision.verdict !== "allow")) return open;
      const stopped = state.seen.stopped(call);
      if (stopped) return new GatedCall(state, this, stopped, "finished");
      return this.judge({ id: call.id, tool: call.tool, arguments: call.arguments });
    });
  }

  /** Records a tool that the provider ran while the model answered. A result that it hides has no `content`. */
  ranByProvider({ id, tool, arguments: args }: ModelCall, { outcome, content, mark }: ToolResult<unknown>): void {
    const call = this.judge({ id, tool, arguments: args, unstoppable: true });
    if (mark) call.countAsSource();
    call.finish(outcome, content ?? UNSEEN);
  }

  close(failure?: { error: unknown }): void {
    if (!this.#open) return;
    this.#open = false;
    const { engine, parent, seen, modelWords } = this.#state;
    for (const call of seen.waitingCalls()) call.suspend(this);
    seen.endRequest();
    // The parent gets the origins of the sub-agent's last results.
    if (parent) engine.log.placeResults();
    else {
      if (!failure && engine.log.turns > 0) warnIfAnswersUnchecked(this.gate, this.settings.policy);
      modelWords.endRequest();
      this.gate.store.close(this.#state);
    }
    this.span.end(engine.log.length, failure);
  }

  /** Runs `work` on the conversation's state, which stays in memory meanwhile. */
  use<Result>(work: (state: ConversationState) => Result): Result {
    const state = this.#acquire();
    try {
      return work(state);
    } finally {
      this.#release(state);
    }
  }

  /** Like `use`, for work that takes time. */
  hold(): { readonly state: ConversationState; release(): void } {
    const state = this.#acquire();
    return { state, release: () => this.#release(state) };
  }

  /** Asks the store each time: a tool or a stream may outlive its request, and the state may be gone by then. */
  #acquire(): ConversationState {
    // A sub-agent's state is in no store.
    if (this.#state.parent) {
      this.#state.followParent(this);
      return this.#state;
    }
    const { state, lost } = this.gate.store.hold(this.id);
    if (lost) state.lose(this, lost);
    return state;
  }

  #release(state: ConversationState): void {
    if (!state.parent) this.gate.store.release(state);
  }
}
