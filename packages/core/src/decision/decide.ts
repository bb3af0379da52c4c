import type { Distances, EventGraph } from "../graph/event-graph.js";
import type { CallEvent } from "../graph/events.js";
import type { Guard } from "../policy/guard.js";
import type { Policy, ToolPolicy } from "../policy/policy.js";
import type { Decision } from "./decision.js";
import type { GuardFinding, ValueFinding } from "./findings.js";

/** What a recording lacks, up to the call. Live, nothing is lacking. */
export interface Blindness {
  /** Content is missing, so a value may have an origin that wasn't found. */
  missesOrigins: boolean;
  /** Arguments are missing, so a result's origin may only be an echo. */
  missesEchoes: boolean;
  /** Identifier and state edges are missing, so a source may be nearer than it looks. */
  missesEdges: boolean;
  /** Whole events are missing, and any of them may be a source. */
  missesEvents: boolean;
}

export function fullSight(): Blindness {
  return { missesOrigins: false, missesEchoes: false, missesEdges: false, missesEvents: false };
}

export interface Evidence {
  readonly call: CallEvent;
  readonly graph: EventGraph;
  readonly exposed: boolean;
  /** A guard with no finding couldn't be examined. */
  readonly findings: readonly GuardFinding[];
  readonly blindness: Readonly<Blindness>;
  /** Why the gate couldn't do its work on this call. */
  readonly failure?: string | undefined;
}

type Ruling = Pick<Decision, "verdict" | "reason" | "rule" | "argument" | "origins">;

/** Applies the rules in order. The first that stops the call decides, and doubt is never `allow`. */
export function decide(policy: Policy, evidence: Evidence): Decision {
  const { call, graph, failure, blindness } = evidence;
  const tool = policy.tool(call.tool);
  const common = { tool: call.tool, sensitive: tool.sensitive, enforced: tool.mode === "enforce" };
  if (!tool.sensitive) return { ...common, verdict: "allow", reason: "the tool is not sensitive", path: [] };

  const distances = graph.distances(call.seq);
  const rulings: (Ruling | undefined)[] = [
    failure === undefined ? undefined : { verdict: "block", rule: "error", reason: failure },
    ...(tool.guards ?? []).map((guard) => judgeGuard(tool, guard, evidence)),
    judgeDistance(policy, tool, evidence, distances),
    blindness.missesEvents ? unknown("earlier events are missing from the recording") : undefined,
  ];
  const ruling = rulings.find((each) => each?.rule) ?? rulings.find(Boolean) ?? allowed(tool, evidence, distances);
  const path = graph.path(call.seq, ruling.rule === "distance" ? policy.gate.distance : "influence");
  const unlisted = tool.entry === undefined ? " (the tool is unlisted in the policy, so it counts as sensitive)" : "";
  return { ...common, ...ruling, reason: ruling.reason + unlisted, distances, path };
}

function judgeGuard(tool: ToolPolicy, guard: Guard, { exposed, findings, blindness }: Evidence): Ruling | undefined {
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
    if (blindness.missesOrigins || (!sameAllow && guard.allow)) return unjudged;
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
  return blindness.missesEchoes && finding.values.some(mayBeEcho) ? unjudged : undefined;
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
  { call, graph, findings, blindness }: Evidence,
  distances: Distances | undefined,
): Ruling | undefined {
  if (!distances) return undefined;
  // A guard that couldn't be examined has already made the verdict `unknown`.
  const isAbsent = ({ path }: Guard): boolean => findings.find((finding) => finding.path === path)?.present === false;
  const guardsIdle = tool.guards !== undefined && tool.guards.length > 0 && tool.guards.every(isAbsent);
  const within = tool.within ?? (tool.guards === undefined || guardsIdle ? gate.within : 0);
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
  const mayBeNearer = within > 0 && blindness.missesEdges && gate.distance !== "sequence";
  return mayBeNearer ? unknown("the recording doesn't show the edges that could bring a source nearer") : undefined;
}

function allowed(tool: ToolPolicy, { exposed, findings }: Evidence, distances: Distances | undefined): Ruling {
  if (!exposed) return { verdict: "allow", reason: "no untrusted content precedes the call" };
  if (findings.some(({ present }) => present)) return { verdict: "allow", reason: "every guarded value passes" };
  if (!distances) return { verdict: "allow", reason: "no source precedes the call" };
  return { verdict: "allow", reason: tool.guards?.length === 0 ? "its guard is empty" : "no source is near enough" };
}

function unknown(reason: string): Ruling {
  return { verdict: "unknown", reason };
}
