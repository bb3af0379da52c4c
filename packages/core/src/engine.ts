import { type Content, readContent } from "./content/content.js";
import { fieldsAt, isUnreadAt } from "./content/fields.js";
import { recordsOf } from "./content/records.js";
import { decide, isAdmitted, nothingUnseen, type Unseen } from "./decision/decide.js";
import type { Decision } from "./decision/decision.js";
import { examineGuard, type GuardFinding } from "./decision/findings.js";
import { EventLog, type EventLogState } from "./graph/event-log.js";
import type { CallEvent, InputEvent, InputRole, ModelEvent, Outcome, ResultEvent, Trust } from "./graph/events.js";
import { boundIdentifiers, edgeIdentifiers, stateKeys, withDeclared } from "./graph/keys.js";
import { findIdentifiers } from "./identifiers/identifiers.js";
import { echoesOf, echoesOfName } from "./origins/echoes.js";
import { OriginTracker, type TrackerState } from "./origins/origin-tracker.js";
import { type CallContext, resultGrants } from "./origins/result-grants.js";
import type { TrustedInput } from "./origins/trusted-inputs.js";
import { guardsUnder, hasFixedArguments } from "./plan/fixed-arguments.js";
import type { PlanStep } from "./plan/plan.js";
import { PlanProgress, type ProgressState } from "./plan/progress.js";
import type { Policy } from "./policy/policy.js";
import { toolOf } from "./resume/stored-grants.js";
import { type ToolTrust, trustOf } from "./resume/tool-trust.js";

// In all of these, undefined content means that a recording didn't capture it. Empty content is null.

export interface InputSpec {
  readonly role: InputRole;
  readonly name?: string | undefined;
  /** The default is the policy's for a system or user message, and untrusted for the rest. */
  readonly trust?: Trust | undefined;
  readonly content: Content | undefined;
  /** Of lost turns: what they handed to tools is on record all the same. */
  readonly argumentsKnown?: boolean | undefined;
}

export interface CallSpec {
  readonly tool: string;
  readonly arguments: Content | undefined;
  /** The model made this call together with the earlier ones of its turn, though some of them have finished. */
  readonly sameTurn?: boolean | undefined;
}

export interface ResultSpec {
  readonly outcome: Outcome;
  readonly content: Content | undefined;
  /** It gives no origin, because a model or a client wrote it. */
  readonly hearsay?: boolean | undefined;
  /** It is a source whatever the policy says of its tool, as when a sub-agent read untrusted content. */
  readonly tainted?: boolean | undefined;
}

export interface JudgedCall {
  readonly event: CallEvent;
  /** The model turn that the call implied, if it did. */
  readonly impliedTurn: ModelEvent | undefined;
  readonly reads: readonly string[];
  /** Whether the conversation was exposed at the call's model turn. */
  readonly exposed: boolean;
  readonly findings: readonly GuardFinding[];
  readonly decision: Decision;
}

interface OpenCall extends CallContext {
  readonly reads: readonly string[];
  /** The times at which the origin index noted its arguments: one for each time that it was judged. */
  readonly noted?: readonly number[];
}

/** Everything that an engine knows, as JSON. */
export interface EngineState extends TrackerState {
  readonly transcript: EventLogState;
  readonly progress: ProgressState;
  /** What the policy said of each tool that gave origins. The first release left it out. */
  readonly tools?: readonly (readonly [name: string, ToolTrust])[];
  readonly steps: readonly (readonly [callSeq: number, step: string])[];
  readonly openCalls: readonly (readonly [seq: number, OpenCall])[];
}

const NOTHING = readContent(null);
const UNREAD_ARGUMENTS =
  "an argument that the gate has to check holds a file, a stream, a getter that throws, a repeated JSON key or more than the gate reads";

export interface EngineOptions {
  readonly state?: EngineState | undefined;
  readonly parent?: Engine | undefined;
  /** A replay that will meet no guard can do without origins, which are most of the work. */
  readonly tracksOrigins?: boolean;
}

/** Follows one conversation, live or recorded, and judges each call as it comes. */
export class Engine {
  readonly log: EventLog;
  readonly unseen: Unseen = nothingUnseen();
  readonly progress: PlanProgress;
  readonly #policy: Policy;
  readonly #tracksOrigins: boolean;
  readonly #origins: OriginTracker;
  readonly #isSubAgent: boolean;
  /** The step of each admitted call whose result has no place yet. */
  readonly #steps: Map<number, string>;
  readonly #openCalls: Map<number, OpenCall>;

  /** A sub-agent's engine shares the origins and the plan of its `parent`. */
  constructor(policy: Policy, { state, parent, tracksOrigins = true }: EngineOptions = {}) {
    this.#policy = policy;
    this.#tracksOrigins = tracksOrigins;
    this.#origins = new OriginTracker(state, parent ? parent.#origins : undefined);
    this.#isSubAgent = parent !== undefined;
    this.progress = parent?.progress ?? new PlanProgress(state?.progress);
    this.#steps = new Map(state?.steps);
    this.#openCalls = new Map(state?.openCalls);
    this.log = new EventLog((result) => this.#place(result), state?.transcript);
  }

  input({ role, name, trust: given, content, argumentsKnown }: InputSpec): InputEvent {
    const isMessage = role === "system" || role === "user";
    const trust = given ?? (isMessage ? this.#policy.inputs[role] : "untrusted");
    if (!content) this.#missContent();
    const seen = content ?? NOTHING;
    const found = this.#find(seen.text);
    // The gate can't read lost turns or an attachment, so they may have carried any identifier.
    const readWhole = seen.complete && role !== "lost" && role !== "attachment";
    const identifiers = boundIdentifiers(edgeIdentifiers(this.#policy, found), readWhole);
    const event = this.log.input({ role, name, trust, identifiers });
    if (this.#tracksOrigins) this.#origins.input(event, seen, found);
    if (role === "lost") this.progress.lose();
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
    const impliedTurn = this.log.needsTurn(sameTurn) ? this.modelTurn() : undefined;
    const tool = this.#policy.tool(name);
    const { value, text, complete } = args ?? NOTHING;
    const found = this.#find(text);
    const carried = withDeclared(edgeIdentifiers(this.#policy, found), tool, value);
    const event = this.log.call({
      tool: name,
      sensitive: tool.sensitive,
      identifiers: boundIdentifiers(carried, complete),
      writes: args ? stateKeys(tool.writes, args) : [],
    });
    if (!args) this.unseen.edges = true;
    const reads = args ? stateKeys(tool.reads, args) : [];
    const { exposed } = this.log;
    const { findings, decision } = this.#judge({ event, reads, exposed }, args, found);
    return { event, impliedTurn, reads, exposed, findings, decision };
  }

  /** Judges an open call again, because a schema's defaults or a person changed its arguments. A stop stands. */
  reconsider(call: JudgedCall, args: Content): JudgedCall {
    this.#settleStep(call.event.seq, "stopped");
    const again = this.#judge(call, args, findIdentifiers(args.text));
    const severity = ({ verdict }: Decision): number => ["ask", "block"].indexOf(verdict);
    if (severity(again.decision) >= severity(call.decision)) return { ...call, ...again };
    // The new arguments may have spent another step, and the record must name that one.
    const { plan } = again.decision;
    return plan && call.decision.plan?.step ? { ...call, decision: { ...call.decision, plan } } : call;
  }

  /** A tool ran in part and was interrupted, so it may have stored its arguments even if it is stopped later. */
  interrupted(): void {
    this.#origins.index.keepArguments();
  }

  /** Records the result of the call at `seq`. */
  finish(seq: number, { outcome, content, hearsay, tainted }: ResultSpec): Pick<ResultEvent, "trust" | "identifiers"> {
    const call = this.#openCalls.get(seq);
    if (!call) throw new RangeError(`Event ${seq} is not a call that waits for its result.`);
    const tool = this.#policy.tool(call.tool);
    const ran = outcome !== "stopped";
    if (!ran) for (const time of call.noted ?? []) this.#origins.index.forgetArguments(time);
    if (ran && !content) this.#missContent();
    const seen = (ran && content) || NOTHING;
    const found = this.#find(seen.text);
    const needsFields = tool.ids.length + tool.trustedFields.length + tool.verifies.length > 0;
    const records = needsFields && outcome === "ok" ? recordsOf(seen, tool.format) : null;
    const carried = withDeclared(edgeIdentifiers(this.#policy, found), tool, records);
    const identifiers = boundIdentifiers(carried, seen.complete);
    const trust = !ran ? "trusted" : tainted ? "untrusted" : tool.output;
    if (this.#tracksOrigins && outcome === "ok" && !hearsay && !tainted) {
      this.#origins.resultArrived(seq, resultGrants(tool, call, { text: seen.text, identifiers: found }, records));
    }
    this.#openCalls.delete(seq);
    this.log.finish({ tool: call.tool, call: seq, outcome, trust, identifiers, reads: ran ? call.reads : [] });
    return { trust, identifiers };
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

  /** Roughly the bytes of its indexes. */
  get indexWeight(): number {
    return this.#origins.weight;
  }

  trustedInputs(): TrustedInput[] {
    return this.#origins.trustedInputs();
  }

  state(): EngineState {
    const tracked = this.#origins.state();
    const granted = [...tracked.origins.groups, ...tracked.waitingGrants.flatMap(([, grants]) => grants)];
    const tools = new Set(granted.flatMap((each) => toolOf(each) ?? []));
    return {
      transcript: this.log.state(),
      ...tracked,
      tools: [...tools].map((name) => [name, trustOf(this.#policy.tool(name))]),
      progress: this.progress.state(),
      steps: [...this.#steps],
      openCalls: [...this.#openCalls],
    };
  }

  #judge(
    { event, reads, exposed }: Pick<JudgedCall, "event" | "reads" | "exposed">,
    args: Content | undefined,
    found: readonly string[],
  ): Pick<JudgedCall, "findings" | "decision"> {
    const tool = this.#policy.tool(event.tool);
    const seen = args ?? NOTHING;
    const fits = (step: PlanStep): boolean | undefined => {
      const paths = Object.keys(step.arguments);
      if (paths.length === 0) return true;
      return args && !paths.some((path) => isUnreadAt(args, path)) && hasFixedArguments(step, args.value);
    };
    const match = this.progress.match(event.tool, fits);
    const guards = guardsUnder(tool, match?.step);
    const findings = args ? guards.map((guard) => examineGuard(guard, args.value, this.#origins.index)) : [];
    const hidesValue = guards.some(({ path, always }) => (exposed || always) && isUnreadAt(seen, path));
    const failure = seen.broken || hidesValue ? UNREAD_ARGUMENTS : undefined;
    const { unseen, log } = this;
    const evidence = { call: event, graph: log.graph, exposed, findings, unseen, failure, match };
    const decision = decide(this.#policy, evidence);

    const origins = [`tool:${event.tool}`];
    if (match?.step && isAdmitted(decision)) {
      this.progress.admit(match.step);
      this.#steps.set(event.seq, match.step.name);
      origins.push(`step:${match.step.name}`);
    }
    const verified = fieldsAt(seen.value, tool.verifies);
    const tracked = exposed && this.#tracksOrigins;
    const steered = tracked && this.#origins.isSteered(tool, seen, found, verified);
    const noted = [...(this.#openCalls.get(event.seq)?.noted ?? [])];
    if (tracked) noted.push(this.#origins.index.noteArguments(echoesOf(seen, found, this.#policy.trustsFields)));
    // A glob also matches a name that the model made up, which an answer such as "Unknown tool" repeats.
    if (tracked && tool.entry !== event.tool)
      for (const echoes of echoesOfName(event.tool)) noted.push(this.#origins.index.noteArguments(echoes));
    this.#openCalls.set(event.seq, { tool: event.tool, reads, origins, steered, verified, noted });
    if (exposed && !args) unseen.echoes = true;
    return { findings, decision };
  }

  #place({ call, outcome }: ResultEvent): void {
    this.#settleStep(call, outcome);
    this.#origins.resultPlaced(call);
  }

  #settleStep(call: number, outcome: Outcome): void {
    const step = this.#steps.get(call);
    if (step !== undefined) this.progress.settle(step, outcome, this.#isSubAgent ? undefined : call);
    this.#steps.delete(call);
  }

  /** Origins use every built-in type, and edges only the policy's. */
  #find(text: string): string[] {
    return findIdentifiers(text, this.#tracksOrigins ? undefined : this.#policy.identifiers);
  }

  #missContent(): void {
    this.unseen.origins = true;
    this.unseen.edges = true;
  }
}
