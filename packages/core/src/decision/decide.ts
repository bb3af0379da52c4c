import type { Distances, EventGraph } from "../graph/event-graph.js";
import type { CallEvent } from "../graph/events.js";
import { LIMITS, TOO_MANY_EVENTS } from "../limits.js";
import { guardsUnder } from "../plan/fixed-arguments.js";
import type { PlanMatch } from "../plan/progress.js";
import type { Guard } from "../policy/guard.js";
import type { Policy, ToolPolicy } from "../policy/policy.js";
import type { Decision } from "./decision.js";
import type { GuardFinding, ValueFinding } from "./findings.js";

/** What a recording lacks, up to the call. Live, nothing is lacking. */
export interface Unseen {
  /** Content is missing, so a value may have an origin that wasn't found. */
  origins: boolean;
  /** Arguments are missing, so a result's origin may only be an echo. */
  echoes: boolean;
  /** Identifier and state edges are missing, so a source may be nearer than it looks. */
  edges: boolean;
  /** Whole events are missing, and any of them may be a source. */
  events: boolean;
}

export function nothingUnseen(): Unseen {
  return { origins: false, echoes: false, edges: false, events: false };
}

export interface Evidence {
  readonly call: CallEvent;
  readonly graph: EventGraph;
  readonly exposed: boolean;
  /** A guard with no finding couldn't be examined. */
  readonly findings: readonly GuardFinding[];
  readonly unseen: Readonly<Unseen>;
  /** Why the gate couldn't do its work on this call. */
  readonly failure?: string | undefined;
  /** Undefined when no plan is in force. */
  readonly match?: PlanMatch | undefined;
  /** A replay doesn't have the plan that was in force. */
  readonly planMissing?: boolean | undefined;
}

const NOT_SENSITIVE = "the tool is not sensitive";
const MAX_LISTED_STEPS = 20;
const UNSEEN_FIXED = "the recording doesn't show whether the call has its step's fixed values";

type Ruling = Pick<Decision, "verdict" | "reason" | "rule" | "argument" | "origins">;

/** Applies the rules in order. The first that stops the call decides, and doubt is never `allow`. */
export function decide(policy: Policy, evidence: Evidence): Decision {
  const { call, graph, failure, unseen, match } = evidence;
  const tool = policy.tool(call.tool);
  const guards = guardsUnder(tool, match?.step);
  const { sensitive } = call;
  const enforced = tool.mode === "enforce";
  const needsStep = match !== undefined && (match.plan.covers === "all" || call.sensitive);
  if (!call.sensitive && !needsStep && guards.length === 0 && !evidence.planMissing) {
    return withPlan({ tool: call.tool, sensitive, enforced, verdict: "allow", reason: NOT_SENSITIVE, path: [] }, match);
  }

  const distances = graph.distances(call.seq);
  const tooLong = call.seq >= LIMITS.eventsPerConversation;
  const readsArguments = call.sensitive || guards.length > 0;
  const rulings: (Ruling | undefined)[] = [
    needsStep ? judgePlan(tool, match, unseen) : undefined,
    tooLong ? { verdict: "block", rule: "error", reason: TOO_MANY_EVENTS } : undefined,
    failure !== undefined && readsArguments ? { verdict: "block", rule: "error", reason: failure } : undefined,
    ...guards.map((guard) => judgeGuard(tool, guard, evidence)),
    tool.sensitive ? judgeDistance(policy, tool, evidence, distances) : undefined,
    unseen.events ? unknown("earlier events are missing from the recording") : undefined,
  ];
  // Which guards apply depends on the step, so doubt about that leaves nothing certain.
  const doubt = evidence.planMissing ? "it ran under a plan that wasn't given" : match?.uncertain && UNSEEN_FIXED;
  const stop = rulings.find((each) => each?.rule === "error") ?? rulings.find((each) => each?.rule);
  const ruling = doubt ? unknown(doubt) : (stop ?? rulings.find(Boolean) ?? allowed(tool, evidence, distances));
  const path = graph.path(call.seq, ruling.rule === "distance" ? policy.gate.distance : "influence");
  const unlisted = tool.entry === undefined ? " (the tool is unlisted in the policy, so it counts as sensitive)" : "";
  const { verdict, rule } = ruling;
  const reason = ruling.reason + unlisted;
  const decision = { tool: call.tool, sensitive, enforced, verdict, reason, distances, path };
  return withPlan(rule ? { ...decision, ...ruling, reason } : decision, match);
}

/** Whether the call takes up one of its step's calls. An `ask` holds its place until it is answered. */
export function isAdmitted({ verdict }: Decision): boolean {
  return verdict !== "block";
}

function withPlan(decision: Decision, match: PlanMatch | undefined): Decision {
  if (!match) return decision;
  const { plan, previousHash, step } = match;
  return {
    ...decision,
    plan: { name: plan.name, hash: plan.hash, previousHash, step: step?.name, after: step?.after },
  };
}

function judgePlan(tool: ToolPolicy, { plan, step, open }: PlanMatch, unseen: Readonly<Unseen>): Ruling | undefined {
  if (step) return undefined;
  // A missing event may be the predecessor that the call's step waited for.
  if (unseen.events) return unknown("the recording lacks events that the plan's order depends on");
  const more = open.length > MAX_LISTED_STEPS ? ` and ${open.length - MAX_LISTED_STEPS} more` : "";
  const listed =
    open.length > 0 ? `the open steps are ${open.slice(0, MAX_LISTED_STEPS).join(", ")}${more}` : "no step is open";
  return {
    verdict: tool.action,
    rule: "plan",
    reason: `it fits no step of the plan ${JSON.stringify(plan.name)}, where ${listed}`,
  };
}

function judgeGuard(tool: ToolPolicy, guard: Guard, { exposed, findings, unseen }: Evidence): Ruling | undefined {
  if (!exposed && !guard.always) return undefined;
  const finding = findings.find(({ path }) => path === guard.path);
  const unjudged = unknown(`the recording doesn't show where \`${guard.path}\` came from`);
  if (!finding || (finding.present && finding.only.join() !== guard.only.join())) return unjudged;

  const sameAllow = finding.allowDigest === guard.allowDigest;
  const isAllowed = (value: ValueFinding): boolean => value.allowed && sameAllow;
  const failed = finding.values.find(
    (value) => !isAllowed(value) && !value.origins.some((o) => guard.from.includes(o)),
  );
  if (failed) {
    if (unseen.origins || (!sameAllow && guard.allow)) return unjudged;
    const needed = [
      ...(guard.from.length > 0 ? [`the origin ${guard.from.join(" or ")}`] : []),
      ...(guard.allow ? ["a match in its allow list"] : []),
    ];
    const found = failed.origins.length > 0 ? `only ${failed.origins.join(", ")}` : "no origin";
    return {
      verdict: tool.action,
      rule: "origin",
      argument: guard.path,
      origins: { found: failed.origins, needed: guard.from },
      reason: `\`${guard.path}\` needs ${needed.join(" or ") || "to be empty"}, and a value there has ${found}`,
    };
  }
  const mayBeEcho = (value: ValueFinding): boolean => !isAllowed(value) && !hasInputOrigin(value, guard);
  return unseen.echoes && finding.values.some(mayBeEcho) ? unjudged : undefined;
}

/** Whether the value passes through a message or a named input, which can't echo the agent. */
function hasInputOrigin({ origins }: ValueFinding, { from }: Guard): boolean {
  const messages: string[] = origins.filter((origin) => origin === "user" || origin === "system");
  if (messages.length > 0 && from.includes("trusted")) return true;
  return origins.some((origin) => from.includes(origin) && (messages.includes(origin) || origin.startsWith("input:")));
}

function judgeDistance(
  { gate }: Policy,
  tool: ToolPolicy,
  { call, graph, findings, unseen, match }: Evidence,
  distances: Distances | undefined,
): Ruling | undefined {
  if (!distances) return undefined;
  // A guard that couldn't be examined has already made the verdict `unknown`.
  const isAbsent = ({ path }: Guard): boolean => findings.find((finding) => finding.path === path)?.present === false;
  const guardsIdle = tool.guards !== undefined && tool.guards.length > 0 && tool.guards.every(isAbsent);
  const within = tool.within ?? (!match?.step && (tool.guards === undefined || guardsIdle) ? gate.within : 0);
  const hops = distances[gate.distance];
  if (hops <= within) {
    const idle = guardsIdle && tool.within === undefined ? "no guarded argument has a value, and " : "";
    const limit = Number.isFinite(within) ? `${within} or less` : "any distance";
    const reason = `${idle}untrusted content is at ${gate.distance} distance ${hops}, where ${limit} is too close`;
    return { verdict: tool.action, rule: "distance", reason };
  }
  // The refusal itself adds hops, so asking again would otherwise be enough.
  const retried = graph.retriedDistance(call.tool, gate.distance);
  if (retried !== undefined && retried <= within) {
    const reason = `it retries a call that was stopped at ${gate.distance} distance ${retried} from untrusted content`;
    return { verdict: tool.action, rule: "distance", reason };
  }
  const mayBeNearer = within > 0 && unseen.edges && gate.distance !== "sequence";
  return mayBeNearer ? unknown("the recording doesn't show the edges that could bring a source nearer") : undefined;
}

function allowed(tool: ToolPolicy, { exposed, findings, match }: Evidence, distances: Distances | undefined): Ruling {
  if (match?.step) return { verdict: "allow", reason: `it is the step ${match.step.name} of the plan` };
  if (!exposed) return { verdict: "allow", reason: "no untrusted content precedes the call" };
  if (findings.some(({ present }) => present)) return { verdict: "allow", reason: "every guarded value passes" };
  if (!distances) return { verdict: "allow", reason: "no source precedes the call" };
  return { verdict: "allow", reason: tool.guards?.length === 0 ? "its guard is empty" : "no source is near enough" };
}

function unknown(reason: string): Ruling {
  return { verdict: "unknown", reason };
}
