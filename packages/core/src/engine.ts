import { answerGuardOf } from "./answers/answer-decision.js";
import { type CheckedAnswer, checkAnswer } from "./answers/checked-answer.js";
import { type AwaitedCall, Bookkeeper, type BookkeeperState } from "./bookkeeper.js";
import { Checker, type ChosenEntry } from "./checks/checker.js";
import { type CheckerState, checksIn } from "./checks/checker-state.js";
import { type Content, readContent } from "./content/content.js";
import { fieldsOfResult } from "./content/records.js";
import { decide } from "./decision/decide.js";
import { type Decision, isStopped } from "./decision/decision.js";
import type { Unseen } from "./decision/evidence.js";
import { Examiner, type GuardedCall, type StoppedValue } from "./decision/examiner.js";
import type { Explanation } from "./decision/explanation.js";
import type { JudgedCall } from "./decision/judged-call.js";
import { leakReason } from "./decision/rules/leak.js";
import type { CallSpec, InputSpec, ResultSpec } from "./event-specs.js";
import type { EventLog } from "./graph/event-log.js";
import type { InputEvent, ModelEvent, ResultEvent } from "./graph/events.js";
import { boundIdentifiers, edgeIdentifiers, stateKeys, withDeclared } from "./graph/keys.js";
import { findIdentifiers } from "./identifiers/identifiers.js";
import { type KeptResult, keepResult } from "./origins/kept-result.js";
import { OriginTracker, type TrackerState } from "./origins/origin-tracker.js";
import type { CallProvenance } from "./origins/result-grants.js";
import { scanResult } from "./origins/scan-result.js";
import type { TrustedInput } from "./origins/trusted-inputs.js";
import { fitsStep } from "./plan/fixed-arguments.js";
import type { PlanProgress } from "./plan/progress.js";
import { entryFor } from "./policy/cases.js";
import { needsFields } from "./policy/guard.js";
import type { Policy } from "./policy/policy.js";
import { type ToolTrust, toolTrustIn } from "./resume/tool-trust.js";
import { plainText } from "./text/plain-text.js";

/** Everything that an engine knows, as JSON. Snapshots store it, so its keys can't change. */
export interface EngineState extends BookkeeperState, TrackerState {
  /** What the policy said of each tool that gave origins. The first release left it out. */
  readonly tools?: readonly (readonly [name: string, ToolTrust])[];
  /** The first release left this out too. */
  readonly checks?: CheckerState;
  readonly openCalls: readonly (readonly [seq: number, AwaitedCall & CallProvenance])[];
}

const NOTHING = readContent(null);

interface EngineOptions {
  readonly state?: EngineState | undefined;
  readonly parent?: Engine | undefined;
  /** A replay that will meet no guard can do without origins, which are most of the work. */
  readonly tracksOrigins?: boolean;
  /** Keeps what `explain` needs to name a value's field. A policy that asks a person always does. */
  readonly explains?: boolean;
}

/**
 * Follows one conversation, live or recorded, and judges each call as it comes. It reads each event's content, tells the
 * origin tracker which values stood where, has the examiner look up each call's values and the checker its limits,
 * audience and acts, and hands what they found to the bookkeeper.
 */
export class Engine {
  readonly log: EventLog;
  readonly unseen: Unseen;
  readonly progress: PlanProgress;
  readonly #policy: Policy;
  readonly #books: Bookkeeper;
  readonly #origins: OriginTracker;
  readonly #examiner: Examiner;
  readonly #checker: Checker;
  readonly #explains: boolean;
  readonly #inSubAgent: boolean;

  /** A sub-agent's engine shares the origins, the private records, the counts of calls and the plan of its `parent`. */
  constructor(policy: Policy, { state, parent, tracksOrigins = true, explains = policy.asks }: EngineOptions = {}) {
    this.#policy = policy;
    this.#explains = explains;
    this.#inSubAgent = parent !== undefined;
    this.#origins = new OriginTracker(policy, tracksOrigins, state, parent ? parent.#origins : undefined);
    this.#examiner = new Examiner(policy, this.#origins.index, this.#inSubAgent);
    this.#checker = new Checker(
      policy,
      this.#origins.index,
      state && checksIn(state),
      parent ? parent.#checker : undefined,
    );
    this.#books = new Bookkeeper(policy, {
      state,
      parent: parent ? parent.#books : undefined,
      onResult: (result) => {
        this.#origins.resultPlaced(result);
        this.#checker.resultPlaced(result);
      },
    });
    ({ log: this.log, unseen: this.unseen, progress: this.progress } = this.#books);
  }

  input({ role, name, trust, content, argumentsKnown, private: privacy }: InputSpec): InputEvent {
    const seen = content ?? this.#missingContent();
    const found = this.#find(seen.text);
    // The gate can't read lost turns or an attachment, so they may have carried any identifier.
    const readWhole = seen.complete && role !== "lost" && role !== "attachment";
    const identifiers = boundIdentifiers(edgeIdentifiers(this.#policy, found), readWhole);
    const event = this.#books.input({ role, name, trust, identifiers });
    if (!privacy) this.#origins.input(event, seen, found);
    this.#checker.input(event, content, privacy?.readers);
    // What lost turns handed to tools is unknown, and any later result may be repeating it.
    if (role === "lost" && !argumentsKnown) this.#origins.index.noteArguments(undefined);
    return event;
  }

  modelTurn(): ModelEvent {
    const event = this.log.modelTurn();
    this.#origins.modelTurn();
    return event;
  }

  call({ tool: name, arguments: args, sameTurn, workspace }: CallSpec): JudgedCall {
    if (workspace) this.#checker.history.workspace.name(workspace);
    const chosen = this.#checker.entryOf(name, args);
    const tool = chosen.entry;
    const { value, text, complete } = args ?? NOTHING;
    const found = this.#find(text);
    const identifiers = boundIdentifiers(withDeclared(edgeIdentifiers(this.#policy, found), tool, value), complete);
    const writes = args ? stateKeys(tool.writes, args) : [];
    const facts = { tool: name, sensitive: tool.sensitive, identifiers, writes };
    const { event, impliedTurn } = this.#books.call(facts, sameTurn);
    if (impliedTurn) this.#origins.modelTurn();
    if (!args) this.unseen.edges = true;
    const reads = args ? stateKeys(tool.reads, args) : [];
    const { exposed } = this.log;
    const { findings, request, checks, decision } = this.#judge({ event, reads, exposed }, chosen, args, found);
    return { event, impliedTurn, reads, exposed, findings, request, checks, decision };
  }

  /** Judges an open call again, because a schema's defaults or a person changed its arguments. A stop stands. */
  reconsider(call: JudgedCall, args: Content): JudgedCall {
    this.#books.settleStep(call.event.seq, "stopped");
    const chosen = this.#checker.entryOf(call.event.tool, args);
    // The new arguments may fit a case that is sensitive.
    const event = { ...call.event, sensitive: call.event.sensitive || chosen.entry.sensitive };
    const again = this.#judge({ ...call, event }, chosen, args, findIdentifiers(args.text));
    // A stop that is only observed lets the call run, so it ranks below any that is enforced.
    const severity = (decision: Decision): number =>
      isStopped(decision) ? (decision.enforced ? 3 : 1) + Number(decision.verdict === "block") : 0;
    if (severity(again.decision) >= severity(call.decision)) return { ...call, ...again };
    // The new arguments may have spent another step, and the record must name that one.
    const { plan } = again.decision;
    return plan && call.decision.plan?.step ? { ...call, decision: { ...call.decision, plan } } : call;
  }

  /** A person approved the call, so its guarded values have the origin `approved` for this tool from now on. */
  approve(call: JudgedCall, args: Content): void {
    const guarded = this.#guarded(call);
    if (call.checks) this.#checker.again(guarded, args).approve();
    this.#examiner.approve(guarded, args);
  }

  /** A waiting `ask` as allowed, if approvals that were given since it was judged cover it. Otherwise the same object. */
  afterApprovals(call: JudgedCall, args: Content): JudgedCall {
    const { event, exposed, request, decision } = call;
    const { plan, previousHash } = this.progress;
    if (decision.verdict !== "ask" || !decision.origins || plan?.hash !== decision.plan?.hash) return call;
    const guarded = this.#guarded(call);
    const { findings, failure } = this.#examiner.examine(guarded, args);
    const now = call.checks && this.#checker.again(guarded, args);
    // The call is among those counted by now, so its limits stay as they were found.
    const checks = call.checks && { ...call.checks, leak: now?.leak, act: now?.act };
    const hasApproved = findings.some(({ values }) => values.some(({ origins }) => origins.includes("approved")));
    if (!hasApproved && !(call.checks?.leak ?? call.checks?.act)) return call;
    // The call holds its step already, so the plan isn't asked again.
    const match = plan && { plan, previousHash, step: guarded.step, open: [], uncertain: false };
    const { log, unseen } = this;
    const again = decide(this.#policy, {
      call: event,
      graph: log.graph,
      exposed,
      findings,
      request,
      checks,
      failure,
      unseen,
      match,
    });
    return again.verdict === "allow" ? { ...call, findings, checks, decision: again } : call;
  }

  /** The values of a call that fail a guard which applies. */
  stoppedValues(call: JudgedCall, args: Content): StoppedValue[] {
    return this.#examiner.stoppedValues(this.#guarded(call), args);
  }

  /** Shows those values and where each of them stood, for a person. */
  explain(call: JudgedCall, args: Content): Explanation {
    const guarded = this.#guarded(call);
    const others = call.checks ? this.#checker.again(guarded, args).values : [];
    const explanation = this.#examiner.explain(guarded, args, call.decision.reason, others);
    // An approval lets the whole call run, so the person must hear of a leak that another rule came before.
    const leak = call.decision.rule === "leak" ? undefined : call.checks?.leak;
    return leak ? { ...explanation, text: `${explanation.text}\nalso, ${plainText(leakReason(leak))}` } : explanation;
  }

  /** Whether an open call reads a secret, which its result would then show. */
  revealsSecret(seq: number): boolean {
    return this.#checker.revealsSecret(seq);
  }

  /** The agent's program says that its next command starts in this folder, wherever the last one seemed to lead. */
  mayStartIn(folder: string): void {
    this.#checker.history.workspace.mayStartIn(folder);
  }

  /** A tool ran in part and was interrupted, so it may have stored its arguments even if it is stopped later. */
  interrupted(): void {
    this.#origins.index.keepArguments();
  }

  /** Records the result of the call at `seq`. */
  finish(
    seq: number,
    { outcome, content, hearsay, tainted, rebuilt }: ResultSpec,
  ): Pick<ResultEvent, "trust" | "identifiers"> {
    const name = this.#books.openCall(seq).tool;
    if (rebuilt && outcome !== "stopped") this.#checker.admit(seq, name);
    const tool = this.#checker.resultArrived(seq, name, outcome, content, hearsay === true);
    const seen = outcome === "stopped" ? NOTHING : (content ?? this.#missingContent());
    const { passage, forEdges } = scanResult(seen.text, this.#policy, this.#origins.enabled);
    const namesFields = tool.ids.length + tool.trustedFields.length + tool.verifies.length > 0;
    const records = namesFields && outcome === "ok" ? fieldsOfResult(seen, tool.format) : null;
    const carried = withDeclared(forEdges, tool, records);
    const identifiers = boundIdentifiers(carried, seen.complete);
    const givesOrigins = outcome === "ok" && !hearsay && !tainted;
    const given = givesOrigins ? { passage, records, kept: this.#keep(name, seen) } : undefined;
    this.#origins.resultArrived(seq, outcome, tool, given);
    return { trust: this.#books.finish(seq, { outcome, tainted, output: tool.output, identifiers }), identifiers };
  }

  /**
   * Judges the links of an answer, given as its blocks of text, and changes nothing. Undefined if the policy has no
   * `answer`, the conversation isn't exposed, or there is no link.
   *
   * @param readUnrecorded The model may have read a source that isn't in the log yet.
   */
  answer(blocks: readonly string[], readUnrecorded = false): CheckedAnswer | undefined {
    const policy = this.#policy;
    const guard = answerGuardOf(policy);
    if (!guard || !(readUnrecorded || this.log.exposedByNextTurn)) return undefined;
    const { index } = this.#origins;
    const nextIndex = () => this.#origins.nextIndex(policy);
    return checkAnswer(blocks, { policy, guard, index, nextIndex, unseen: this.unseen, inSubAgent: this.#inSubAgent });
  }

  /** How many texts gave no origin for lack of room. */
  get droppedOrigins(): number {
    return this.#origins.dropped;
  }

  /** Roughly the bytes that its indexes take. */
  get indexWeight(): number {
    return this.#origins.weight + this.#checker.history.weight;
  }

  trustedInputs(): TrustedInput[] {
    return this.#origins.trustedInputs();
  }

  state(): EngineState {
    const { transcript, progress, steps, openCalls } = this.#books.state();
    const tracked = this.#origins.state();
    return {
      transcript,
      ...tracked,
      tools: toolTrustIn(tracked, this.#policy),
      checks: this.#checker.state(),
      progress,
      steps,
      openCalls: openCalls.map(([seq, call]) => [seq, { ...call, ...this.#origins.contextOf(seq) }]),
    };
  }

  #judge(
    { event, reads, exposed }: Pick<JudgedCall, "event" | "reads" | "exposed">,
    chosen: ChosenEntry,
    args: Content | undefined,
    found: readonly string[],
  ): Pick<JudgedCall, "findings" | "request" | "checks" | "decision"> {
    const { tool } = event;
    const match = this.progress.plan && this.progress.match(tool, (step) => fitsStep(step, args));
    const { entry } = chosen;
    const request = this.#examiner.requestFor(entry);
    const guarded = { tool, entry, step: match?.step, exposed, request };
    const examined = this.#examiner.examine(guarded, args);
    const { checks, failure = examined.failure } = this.#checker.call(event.seq, guarded, chosen, args);
    const { findings } = examined;
    const decision = this.#books.judge({ call: event, exposed, findings, request, checks, failure, match }, reads);
    if (decision.verdict !== "block") this.#checker.admit(event.seq, tool);
    const step = this.#books.stepOf(event.seq);
    const readsFields = this.#policy.trustsFields || this.#usesFields;
    this.#origins.call(event, { tool: entry, args: args ?? NOTHING, identifiers: found, exposed, step, readsFields });
    if (exposed && !args) this.unseen.echoes = true;
    // The arguments decide whether its result is trusted or private.
    if (!args && (entry.hasCases || entry.acts)) this.unseen.origins = true;
    return { findings, request, checks, decision };
  }

  get #usesFields(): boolean {
    return (
      this.#policy.usesFields || (this.progress.plan?.steps.some(({ guards }) => guards.some(needsFields)) ?? false)
    );
  }

  /** A result's structure, if a guard or an explanation may need it. */
  #keep(tool: string, { value, repeatsKeys }: Content): KeptResult | undefined {
    const usesFields = this.#usesFields;
    if (!this.#origins.enabled || !(usesFields || this.#explains)) return undefined;
    if (repeatsKeys || this.#policy.tool(tool).format === "text") return undefined;
    return keepResult(tool, value, !usesFields);
  }

  #guarded({ event, exposed, request, checks, decision }: JudgedCall): GuardedCall {
    const step = this.progress.plan?.steps.find(({ name }) => name === decision.plan?.step);
    const entry = entryFor(this.#policy.tool(event.tool), checks?.case);
    return { tool: event.tool, entry, step, exposed, request };
  }

  /** Origins use every built-in type of identifier, and edges only the policy's. */
  #find(text: string): string[] {
    return findIdentifiers(text, this.#origins.enabled ? undefined : this.#policy.identifiers);
  }

  /** Notes that the recording lacks an input's or a result's content, and returns what stands in for it. */
  #missingContent(): Content {
    this.unseen.origins = true;
    this.unseen.edges = true;
    return NOTHING;
  }
}
