import { type InputSpec, readContent } from "../../core/src/index.js";
import type { Message, ToolResult } from "../../transcript/src/index.js";
import { checkAnswer, mayHaveReadMore } from "./answer/check-answer.js";
import { warnOfStreamedAnswer } from "./answer/unchecked-answers.js";
import { type CallOptions, GatedCall } from "./call/gated-call.js";
import { Conversation } from "./conversation/conversation.js";
import { type Asked, showReadMessages } from "./conversation/messages.js";
import type { Gate } from "./gate.js";
import { type HistoryOptions, historySteps } from "./history/history.js";
import { distrustLatePrompt } from "./history/late-prompt.js";
import { attachmentInput, Sources } from "./history/sources.js";
import type { KeyedInput } from "./request/inputs.js";
import { currentScope, hasEnded, type ModelCall, type Request, type Scope } from "./request/request.js";
import { scopeOf } from "./request/scope.js";
import { openSubAgent } from "./request/sub-agent.js";
import type { ConversationOptions } from "./settings/options.js";
import { checkConversationOptions } from "./settings/settings.js";
import type { CallName } from "./state/seen-history.js";
import { conversationOf, gateOf, requestOf, type Target } from "./target.js";

/**
 * An adapter's way to the gate, for one run of a framework's agent. The adapter shows it each `prompt`, tells it of
 * each `modelTurn`, and gets a `call` for each tool that is about to run.
 */
export class GatedRun {
  /** Whether the run opened its request, which `close` then ends. */
  readonly ownsRequest: boolean;
  readonly #request: Request;
  /** The request or the call in whose async context the run started, if that had ended by then. */
  readonly #ended: Scope | undefined;

  private constructor(request: Request, ownsRequest: boolean, ended?: Scope) {
    this.#request = request;
    this.ownsRequest = ownsRequest;
    this.#ended = ended;
  }

  /** Joins the target's request, if the running code has one. */
  static current(target: Target): GatedRun | undefined {
    const request = requestOf(target);
    if (!request) return undefined;
    const scope = scopeOf(request.gate);
    // A run in one of the conversation's own tools is a sub-agent, however late it starts.
    // A tool of another conversation doesn't count: a shared queue's worker may just have been started there.
    const inOtherRequest = scope?.request !== request && scope?.request.rootId === request.rootId;
    return new GatedRun(request, false, inOtherRequest && scope?.call && hasEnded(scope) ? scope : undefined);
  }

  /** Joins the target's request. With a gate and no open request, it opens one with `options`. */
  static join(target: Target, options: ConversationOptions = {}): GatedRun {
    const gate = gateOf(target);
    if (!(target instanceof Conversation)) checkConversationOptions(options);
    return GatedRun.current(target) ?? new GatedRun(gate.openRequest(options), true, scopeOf(gate));
  }

  /** Opens a request for an agent that starts here, inside another agent's run or tool. */
  static subAgent(target: Target, options: ConversationOptions = {}): GatedRun {
    const gate = gateOf(target);
    const scope = scopeOf(gate);
    return scope ? new GatedRun(openSubAgent(gate, scope, options), true) : GatedRun.join(target, options);
  }

  /** The same object for all the runs of one request. */
  get conversation(): Conversation {
    return conversationOf(this.#request);
  }

  get gate(): Gate {
    return gateOf(this.conversation);
  }

  get history(): Request["history"] {
    return this.#request.history;
  }

  get hasApprover(): boolean {
    return Boolean(this.#request.gate.settings.approver);
  }

  get isSubAgent(): boolean {
    return this.#request.parent !== undefined;
  }

  /** The call of this request in whose tool the running code is. */
  get enclosingCall(): GatedCall | undefined {
    const scope = currentScope();
    return scope?.request === this.#request ? scope.call : undefined;
  }

  /** Whether the running code is a tool's, or a sub-agent's that one of this run's tools started and may have left. */
  get isInTool(): boolean {
    let scope = currentScope();
    if (!scope || hasEnded(scope)) return false;
    if (scope.call) return true;
    if (this.#request.innermost() !== scope.request) return false;
    while (scope && scope.request !== this.#request) scope = scope.outer;
    return scope?.call !== undefined;
  }

  /** Runs `work` as part of the request. */
  enter<Result>(work: () => Result): Result {
    return this.#request.enter(work);
  }

  close(failure?: { error: unknown }): void {
    if (this.ownsRequest) this.#request.close(failure);
  }

  // What the model sees

  /** Call it with all that the model is about to see, instructions first. It is safe to repeat. */
  prompt(messages: readonly Message<unknown>[], options?: HistoryOptions): void {
    for (const _ of this.promptSteps(messages, options));
  }

  /** @internal `prompt` in steps, between which a server can answer others. None of them may use this conversation. */
  *promptSteps(messages: readonly Message<unknown>[], options?: HistoryOptions): Iterable<void> {
    if (this.#ended) distrustLatePrompt(this.#request, this.#ended, messages);
    yield* historySteps(this.#request, messages, options);
  }

  input(spec: InputSpec): void {
    this.#request.input(spec);
  }

  inputOnce(spec: KeyedInput): void {
    this.#request.inputOnce(spec);
  }

  /** Records a part of an answer that the gate can't read. */
  attach(kind: string): void {
    this.input(attachmentInput(kind));
  }

  /** The same for parts that later prompts will show again, which then don't count twice. */
  attachOnce(parts: readonly Message<unknown>[]): void {
    new Sources(this.#request).record(parts);
  }

  /** Records, as a source, that the model read something which the gate didn't see. */
  lose(why: string): void {
    this.#request.use((state) => state.lose(this.#request, why));
  }

  // What the model does

  /**
   * Records the model's answer and judges its calls, in order. If the calls stream in, give none here and pass each to
   * `add`. With a `key`, repeating the same turn does nothing.
   */
  modelTurn({ model, calls = [], key }: { model?: string; calls?: readonly ModelCall[]; key?: string }): void {
    this.#request.use((state) => {
      if (key !== undefined && key === state.seen.turnKey) return;
      state.seen.turnKey = key;
      state.modelTurn(this.#request, { model });
      for (const call of calls) this.add(call);
    });
  }

  /**
   * Records a whole answer as `conversation.messages` does, after `prompt` was given what came before it. An answer may
   * be shown again as it grows.
   */
  modelAnswered(answer: readonly Message[], asked: Asked): void {
    showReadMessages(this.#request, answer, asked);
  }

  /**
   * Notes an answer's text, after its `modelTurn`. If a host hands it to a later run as the user's, it gives no origin.
   */
  modelSaid(text: string): void {
    this.#request.use((state) => state.modelSaid(text));
  }

  /** What the policy does with the links of answers: nothing, or what its mode says. */
  get answerMode(): "enforce" | "observe" | undefined {
    const { answerLinks, mode } = this.#request.settings.policy;
    return answerLinks && mode;
  }

  /**
   * An answer's blocks of text without the links that fail. Call it after `modelTurn`.
   *
   * @param readUnrecorded The provider showed the model something that the gate hasn't been told of yet.
   */
  checkAnswer(blocks: readonly string[], readUnrecorded = false): string[] {
    const checked = checkAnswer(this.#request, blocks, readUnrecorded);
    // The host gets this form, so it is the one that may come back as a user's message.
    for (const text of new Set([...checked, checked.join("")]))
      if (!blocks.includes(text) && text !== blocks.join("")) this.modelSaid(text);
    return checked;
  }

  /** Warns once, if the policy removes links, that `what` reaches the app before `checkAnswer` can. */
  streamsUnchecked(what: string): void {
    if (this.answerMode === "enforce") warnOfStreamedAnswer(this.#request.gate, this.#request.settings.policy, what);
  }

  /** Tells the gate the folder that the next shell command starts in, if the agent's program says so. */
  startsIn(folder: string): void {
    this.#request.use(({ engine }) => engine.mayStartIn(folder));
  }

  /** Judges one more call of the open model turn. A client runs an `unstoppable` one, whatever the verdict. */
  add(call: ModelCall & Pick<CallOptions, "unstoppable">): GatedCall {
    return this.#request.judge({ ...call, sameTurn: true });
  }

  /** The call that the framework is about to approve or run, with the arguments that its tool would get. */
  call(call: ModelCall): GatedCall {
    return this.#request.callFor(call);
  }

  /** Judges a call that no history or later hook can name again. `alias` is the tool's name in other spans. */
  callWithoutId(call: Omit<ModelCall, "id">, alias: string): GatedCall {
    this.#request.gatedTools.add(alias);
    return this.#request.judge(call);
  }

  /** Call it before the `modelTurn` or `add` of any later call, since the model had read this result by then. */
  ranByProvider(call: ModelCall, result: ToolResult<unknown>): void {
    this.#request.ranByProvider(call, result);
  }

  // What is on record

  /** Whether the model has read a source, or will have by its next turn. */
  get exposed(): boolean {
    return this.#request.use(({ engine }) => engine.log.exposedByNextTurn);
  }

  /** Like `exposed`, and also if the next turn will record a source, such as a result that was never reported. */
  get mayBeExposed(): boolean {
    return this.exposed || this.#request.use(mayHaveReadMore);
  }

  /** Whether the app has handed in untrusted content since the latest model turn, in this request or an earlier one. */
  get hasUnreadContent(): boolean {
    const { graph, turns } = this.#request.use(({ engine }) => engine.log);
    const unread = graph.events.slice(graph.events.findLastIndex(({ turn }) => turn < turns) + 1);
    return unread.some((event) => event.kind === "input" && event.role === "content" && event.trust === "untrusted");
  }

  get isEmpty(): boolean {
    return this.#request.use(({ engine }) => engine.log.length === 0);
  }

  get hasTurns(): boolean {
    return this.#request.use(({ engine }) => engine.log.turns > 0);
  }

  /** Whether a model has answered in this conversation, on record or in turns that were lost. */
  get modelHasAnswered(): boolean {
    return this.#request.lost !== undefined || this.hasTurns;
  }

  /** The `key` of the latest `modelTurn`. */
  get turnKey(): string | undefined {
    return this.#request.use(({ seen }) => seen.turnKey);
  }

  knows(call: CallName): boolean {
    return this.#request.use(({ seen }) => seen.knows(call));
  }

  /** For a stopped call that the agent was never shown. If a history names its id, that is another call. */
  forget(call: CallName): void {
    this.#request.use(({ seen }) => seen.forget(call));
  }

  /** Roughly the bytes that the conversation holds. */
  get weight(): number {
    return this.#request.use(({ weight }) => weight);
  }

  hasResultOf(call: CallName): boolean {
    return this.#request.use((state) => state.seen.knows(call) && !GatedCall.find(state, this.#request, call));
  }

  /** The calls that wait for an approval or a result, in this request or from an earlier one. */
  waitingCalls(): [CallName, GatedCall][] {
    return this.#request.use((state) =>
      state.seen.waitingNames().flatMap((name): [CallName, GatedCall][] => {
        const call = GatedCall.find(state, this.#request, name);
        return call ? [[name, call]] : [];
      }),
    );
  }

  /** Notes the form in which the framework stored a result, so that a later request doesn't take it for altered. */
  confirm(call: CallName, { outcome, content }: ToolResult<unknown>): void {
    this.#request.use(({ seen }) => seen.confirms(call, outcome, readContent(content)));
  }

  /** Whether the text is on record as the user's or the host's own message. */
  isOwnMessage(text: string): boolean {
    return this.#request.use(({ seen }) => seen.isOwnMessage(text));
  }

  /** Keeps a key of the adapter's choice with the conversation, snapshots included, and says whether it is new. */
  remember(key: string): boolean {
    return this.#request.use((state) => state.noteOnce(key));
  }

  remembers(key: string): boolean {
    return this.#request.use(({ seen }) => seen.turnOf(key) !== undefined);
  }
}
