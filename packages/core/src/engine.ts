import { type AwaitedCall, Bookkeeper, type BookkeeperState } from "./bookkeeper.js";
import { type Content, readContent } from "./content/content.js";
import { fieldsOfResult } from "./content/records.js";
import { decide } from "./decision/decide.js";
import type { Decision } from "./decision/decision.js";
import type { Unseen } from "./decision/evidence.js";
import { type Explanation, explainValues } from "./decision/explanation.js";
import {
  examineGuard,
  examineValue,
  type GuardedValue,
  type GuardFinding,
  type GuardScope,
  guardedValues,
  passes,
  type RequestFinding,
} from "./decision/findings.js";
import type { EventLog } from "./graph/event-log.js";
import type { CallEvent, InputEvent, InputRole, ModelEvent, Outcome, ResultEvent, Trust } from "./graph/events.js";
import { boundIdentifiers, edgeIdentifiers, stateKeys, withDeclared } from "./graph/keys.js";
import { findIdentifiers } from "./identifiers/identifiers.js";
import { OriginTracker, type TrackerState } from "./origins/origin-tracker.js";
import type { CallProvenance } from "./origins/result-grants.js";
import type { TrustedInput } from "./origins/trusted-inputs.js";
import { fitsStep, guardsUnder } from "./plan/fixed-arguments.js";
import type { PlanStep } from "./plan/plan.js";
import type { PlanProgress } from "./plan/progress.js";
import { hidesGuardedValue } from "./policy/argument-glob.js";
import { type Guard, needsFields } from "./policy/guard.js";
import type { Policy } from "./policy/policy.js";
import { type ToolTrust, toolTrustIn } from "./resume/tool-trust.js";

// In all of these, undefined content means that a recording didn't capture it. Empty content is null.

export interface InputSpec {
  readonly role: InputRole;
  readonly name?: string | undefined;
  /** The default is the policy's for a system or user message, and untrusted for the rest. */
  readonly trust?: Trust | undefined;
  readonly content: Content | undefined;
  /** For the role `lost`: the arguments of the lost turns' calls are in the origin index all the same. */
  readonly argumentsKnown?: boolean | undefined;
}

interface CallSpec {
  readonly tool: string;
  readonly arguments: Content | undefined;
  /** The model made this call together with the earlier ones of its turn, though some of them have finished. */
  readonly sameTurn?: boolean | undefined;
}

export interface ResultSpec {
  readonly outcome: Outcome;
  readonly content: Content | undefined;
  /** A model or a client wrote it, and not the tool, so no value gets an origin from it. */
  readonly hearsay?: boolean | undefined;
  /** It is untrusted whatever the policy says of its tool, as when it comes from a sub-agent that was exposed. */
  readonly tainted?: boolean | undefined;
}

export interface JudgedCall {
  readonly event: CallEvent;
  /** The model turn that was added to the log before the call, because none had been recorded. */
  readonly impliedTurn: ModelEvent | undefined;
  readonly reads: readonly string[];
  /** Whether the conversation was exposed at the call's model turn. */
  readonly exposed: boolean;
  readonly findings: readonly GuardFinding[];
  readonly request?: RequestFinding | undefined;
  readonly decision: Decision;
}

/** Everything that an engine knows, as JSON. Snapshots store it, so its keys can't change. */
export interface EngineState extends BookkeeperState, TrackerState {
  /** What the policy said of each tool that gave origins. The first release left it out. */
  readonly tools?: readonly (readonly [name: string, ToolTrust])[];
  readonly openCalls: readonly (readonly [seq: number, AwaitedCall & CallProvenance])[];
}

const NOTHING = readContent(null);
const UNREAD_ARGUMENTS =
  "an argument that the gate has to check holds a file, a stream, a getter that throws, a repeated JSON key or more than the gate reads";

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
 * origin tracker which values stood where, and hands what it found to the bookkeeper.
 */
export class Engine {
  readonly log: EventLog;
  readonly unseen: Unseen;
  readonly progress: PlanProgress;
  readonly #policy: Policy;
  readonly #books: Bookkeeper;
  readonly #origins: OriginTracker;
  readonly #explains: boolean;
  readonly #isSubAgent: boolean;

  /** A sub-agent's engine shares the origins and the plan of its `parent`. */
  constructor(policy: Policy, { state, parent, tracksOrigins = true, explains = policy.asks }: EngineOptions = {}) {
    this.#policy = policy;
    this.#explains = explains;
    this.#isSubAgent = parent !== undefined;
    this.#origins = new OriginTracker(policy, tracksOrigins, state, parent ? parent.#origins : undefined);
    this.#books = new Bookkeeper(policy, {
      state,
      parent: parent ? parent.#books : undefined,
      onResult: (result) => this.#origins.resultPlaced(result),
    });
    ({ log: this.log, unseen: this.unseen, progress: this.progress } = this.#books);
  }

  input({ role, name, trust, content, argumentsKnown }: InputSpec): InputEvent {
    const seen = content ?? this.#missingContent();
    const found = this.#find(seen.text);
    // The gate can't read lost turns or an attachment, so they may have carried any identifier.
    const readWhole = seen.complete && role !== "lost" && role !== "attachment";
    const identifiers = boundIdentifiers(edgeIdentifiers(this.#policy, found), readWhole);
    const event = this.#books.input({ role, name, trust, identifiers });
    this.#origins.input(event, seen, found);
    // What lost turns handed to tools is unknown, and any later result may be repeating it.
    if (role === "lost" && !argumentsKnown) this.#origins.index.noteArguments(undefined);
    return event;
  }

  modelTurn(): ModelEvent {
    const event = this.log.modelTurn();
    this.#origins.modelTurn();
    return event;
  }

  call({ tool: name, arguments: args, sameTurn }: CallSpec): JudgedCall {
    const tool = this.#policy.tool(name);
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
    const { findings, request, decision } = this.#judge({ event, reads, exposed }, args, found);
    return { event, impliedTurn, reads, exposed, findings, request, decision };
  }

  /** Judges an open call again, because a schema's defaults or a person changed its arguments. A stop stands. */
  reconsider(call: JudgedCall, args: Content): JudgedCall {
    this.#books.settleStep(call.event.seq, "stopped");
    const again = this.#judge(call, args, findIdentifiers(args.text));
    const severity = ({ verdict }: Decision): number => ["ask", "block"].indexOf(verdict);
    if (severity(again.decision) >= severity(call.decision)) return { ...call, ...again };
    // The new arguments may have spent another step, and the record must name that one.
    const { plan } = again.decision;
    return plan && call.decision.plan?.step ? { ...call, decision: { ...call.decision, plan } } : call;
  }

  /** A person approved the call, so its guarded values have the origin `approved` for this tool from now on. */
  approve(call: JudgedCall, args: Content): void {
    for (const guard of this.#guardsOf(call).filter(({ from }) => from.includes("approved"))) {
      for (const value of guardedValues(guard, args.value).values)
        this.#origins.index.approvals.add(call.event.tool, value);
    }
  }

  /** A waiting `ask` as allowed, if approvals that were given since it was judged cover it. Otherwise the same object. */
  afterApprovals(call: JudgedCall, args: Content): JudgedCall {
    const { event, exposed, request, decision } = call;
    if (decision.verdict !== "ask" || decision.rule !== "origin") return call;
    const [guards, scope] = [this.#guardsOf(call), this.#scopeOf(event.tool, request)];
    const findings = guards.map((guard) => examineGuard(guard, args.value, this.#origins.index, scope));
    if (!findings.some(({ values }) => values.some(({ origins }) => origins.includes("approved")))) return call;
    const { plan, previousHash } = this.progress;
    if (plan?.hash !== decision.plan?.hash) return call;
    const match = plan && { plan, previousHash, step: this.#stepOf(call), open: [], uncertain: false };
    const evidence = { call: event, graph: this.log.graph, exposed, findings, request, unseen: this.unseen, match };
    const again = decide(this.#policy, evidence);
    return again.verdict === "allow" ? { ...call, findings, decision: again } : call;
  }

  /** The values of a call that fail a guard which applies. */
  stoppedValues(call: JudgedCall, args: Content): (GuardedValue & { readonly guard: Guard })[] {
    const scope = this.#scopeOf(call.event.tool, call.request);
    return this.#guardsOf(call)
      .filter(({ always }) => always || call.exposed)
      .flatMap((guard) =>
        guardedValues(guard, args.value)
          .values.filter(
            (value) => !passes(examineValue(guard, value, this.#origins.index, scope), guard, scope.requested),
          )
          .map((value) => ({ ...value, guard })),
      );
  }

  explain(call: JudgedCall, args: Content): Explanation {
    return explainValues(call.decision.reason, this.stoppedValues(call, args), this.#origins.index, this.#isSubAgent);
  }

  /** A tool ran in part and was interrupted, so it may have stored its arguments even if it is stopped later. */
  interrupted(): void {
    this.#origins.index.keepArguments();
  }

  /** Records the result of the call at `seq`. */
  finish(seq: number, { outcome, content, hearsay, tainted }: ResultSpec): Pick<ResultEvent, "trust" | "identifiers"> {
    const tool = this.#policy.tool(this.#books.openCall(seq).tool);
    const seen = outcome === "stopped" ? NOTHING : (content ?? this.#missingContent());
    const found = this.#find(seen.text);
    const namesFields = tool.ids.length + tool.trustedFields.length + tool.verifies.length > 0;
    const records = namesFields && outcome === "ok" ? fieldsOfResult(seen, tool.format) : null;
    const carried = withDeclared(edgeIdentifiers(this.#policy, found), tool, records);
    const identifiers = boundIdentifiers(carried, seen.complete);
    const givesOrigins = outcome === "ok" && !hearsay && !tainted;
    const hasFields = givesOrigins && this.#origins.enabled && tool.format !== "text" && !seen.repeatsKeys;
    const json = hasFields && (this.#explains || this.#usesFields) ? JSON.stringify(seen.value) : undefined;
    this.#origins.resultArrived(
      seq,
      outcome,
      givesOrigins ? { text: seen.text, identifiers: found, records, json } : undefined,
    );
    return { trust: this.#books.finish(seq, { outcome, tainted, identifiers }), identifiers };
  }

  /** The paths that the policy and the plan in force look at in a tool's arguments. */
  argumentPaths(name: string): readonly string[] {
    const { argumentPaths } = this.#policy.tool(name);
    const steps = this.progress.plan?.steps.filter(({ tool }) => tool === name);
    if (!steps) return argumentPaths;
    return [
      ...argumentPaths,
      ...steps.flatMap((step) => [...Object.keys(step.arguments), ...step.guards.map(({ path }) => path)]),
    ];
  }

  /** How many texts gave no origin for lack of room. */
  get droppedOrigins(): number {
    return this.#origins.dropped;
  }

  /** Roughly the bytes that its indexes take. */
  get indexWeight(): number {
    return this.#origins.weight;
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
      progress,
      steps,
      openCalls: openCalls.map(([seq, call]) => [seq, { ...call, ...this.#origins.contextOf(seq) }]),
    };
  }

  #judge(
    { event, reads, exposed }: Pick<JudgedCall, "event" | "reads" | "exposed">,
    args: Content | undefined,
    found: readonly string[],
  ): Pick<JudgedCall, "findings" | "request" | "decision"> {
    const tool = this.#policy.tool(event.tool);
    const seen = args ?? NOTHING;
    const match = this.progress.match(event.tool, (step) => fitsStep(step, args));
    const guards = guardsUnder(tool, match?.step);
    const { index } = this.#origins;
    const request = tool.requestedBy && {
      made: index.userSaid(tool.requestedBy.words),
      basis: tool.requestedBy.digest,
    };
    const scope = this.#scopeOf(event.tool, request);
    const findings = args ? guards.map((guard) => examineGuard(guard, args.value, index, scope)) : [];
    const hidesValue = guards.some((guard) => (exposed || guard.always) && hidesGuardedValue(seen, guard));
    const failure = seen.broken || hidesValue ? UNREAD_ARGUMENTS : undefined;
    const decision = this.#books.judge({ call: event, exposed, findings, request, failure, match }, reads);
    const [step, readsFields] = [this.#books.stepOf(event.seq), this.#policy.trustsFields || this.#usesFields];
    this.#origins.call(event, { args: seen, identifiers: found, exposed, step, readsFields });
    if (exposed && !args) this.unseen.echoes = true;
    return { findings, request, decision };
  }

  get #usesFields(): boolean {
    return (
      this.#policy.usesFields || (this.progress.plan?.steps.some(({ guards }) => guards.some(needsFields)) ?? false)
    );
  }

  #scopeOf(tool: string, request: RequestFinding | undefined): GuardScope {
    return { tool, known: this.#policy.known, requested: request?.made ?? true, inSubAgent: this.#isSubAgent };
  }

  #stepOf({ decision }: JudgedCall): PlanStep | undefined {
    return this.progress.plan?.steps.find(({ name }) => name === decision.plan?.step);
  }

  #guardsOf(call: JudgedCall): readonly Guard[] {
    return guardsUnder(this.#policy.tool(call.event.tool), this.#stepOf(call));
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
