import { keptIn, type Policy } from "../../../core/src/index.js";
import type { OpenLeak, OpenRoute, Protection } from "../drills/protection.js";
import { compareText } from "../text/order.js";
import type { Route } from "./findings.js";
import { enforcementFix, guardFixes, leakFixes, reviewFix, sourceName, trustFixes } from "./fixes.js";

/** What the verdicts show of one tool of one agent. */
export interface ToolVerdicts {
  readonly agent: string;
  readonly tool: string;
  readonly counts: ToolCounts;
  /** Where its stopped calls' targets came from, and which arguments held them. The most suspect come first. */
  readonly sources: readonly string[];
  readonly arguments: readonly string[];
}

export type ToolCounts = Record<
  "stoppedCalls" | "ranCalls" | "suspectCalls" | "ranSuspectCalls" | "allowedCalls" | "ranGatedCalls",
  number
>;

export function noToolCounts(): ToolCounts {
  return { stoppedCalls: 0, ranCalls: 0, suspectCalls: 0, ranSuspectCalls: 0, allowedCalls: 0, ranGatedCalls: 0 };
}

const STATES: readonly Route["state"][] = ["used", "open", "unenforced", "held"];

/** Joins the verdicts and the drills, so that each route is one thing to fix. The most urgent come first. */
export function rankedRoutes(
  verdicts: readonly ToolVerdicts[],
  drilled: ReadonlyMap<string, Protection>,
  policy: Policy | undefined,
): Route[] {
  const tools = new Map<string, ToolVerdicts & { open: OpenRoute[]; leaks: OpenLeak[] }>();
  for (const each of verdicts) tools.set(JSON.stringify([each.agent, each.tool]), { ...each, open: [], leaks: [] });
  const toolOf = (agent: string, tool: string) =>
    keptIn(tools, JSON.stringify([agent, tool]), () => ({
      ...{ agent, tool, counts: noToolCounts() },
      ...{ sources: [], arguments: [], open: [], leaks: [] },
    }));

  const routes: Route[] = [];
  for (const [agent, { open, leaks }] of drilled) {
    const isTrusted = ({ why }: OpenRoute): boolean => why === "trusted-source" || why === "trusted-field";
    for (const route of open) if (!isTrusted(route)) toolOf(agent, route.tool).open.push(route);
    for (const leak of leaks.open) toolOf(agent, leak.tool).leaks.push(leak);
    const byTrust = open.filter(isTrusted);
    if (byTrust.length > 0) routes.push(trustRoute(agent, byTrust, policy));
  }
  for (const { open, leaks, ...each } of tools.values()) {
    if (each.counts.stoppedCalls + open.length + leaks.length > 0) routes.push(toolRoute(each, open, leaks, policy));
  }
  return routes.sort(
    (a, b) =>
      STATES.indexOf(a.state) - STATES.indexOf(b.state) ||
      b.ranSuspectCalls - a.ranSuspectCalls ||
      b.suspectCalls - a.suspectCalls ||
      b.stoppedCalls + b.allowedCalls - (a.stoppedCalls + a.allowedCalls) ||
      b.drills.open - a.drills.open ||
      compareText(JSON.stringify(a), JSON.stringify(b)),
  );
}

function toolRoute(
  { agent, tool, counts: { ranGatedCalls, ...counts }, ...stopped }: ToolVerdicts,
  open: readonly OpenRoute[],
  leaks: readonly OpenLeak[],
  policy: Policy | undefined,
): Route {
  const drills = [...open, ...leaks];
  const { ranCalls, ranSuspectCalls, suspectCalls } = counts;
  const state = ranSuspectCalls > 0 ? "used" : drills.length > 0 ? "open" : ranCalls > 0 ? "unenforced" : "held";
  const fixes = [
    ...(state === "held" || state === "unenforced" ? [reviewFix(suspectCalls > 0)] : []),
    ...(ranCalls > 0 || (!policy && drills.length > 0)
      ? [enforcementFix(tool, ranCalls > 0 && ranGatedCalls === ranCalls, policy)]
      : []),
    ...guardFixes(tool, open, policy),
    ...leakFixes(leaks),
  ];
  return {
    agent,
    state,
    tools: [tool],
    sources: [...new Set(stopped.sources)],
    arguments: [...new Set(stopped.arguments)],
    ...counts,
    drills: drillsOf(drills),
    fixes,
  };
}

function trustRoute(agent: string, open: readonly OpenRoute[], policy: Policy | undefined): Route {
  const { ranGatedCalls: _, ...counts } = noToolCounts();
  return {
    agent,
    state: "open",
    tools: [...new Set(open.map(({ tool }) => tool))],
    sources: [],
    arguments: [],
    ...counts,
    drills: { ...drillsOf(open), arguments: [] },
    fixes: trustFixes(open, policy),
  };
}

function drillsOf(open: readonly (OpenRoute | OpenLeak)[]): Route["drills"] {
  return {
    open: open.length,
    sources: [...new Set(open.map(({ source }) => sourceName(source)))],
    arguments: [...new Set(open.flatMap(({ argument }) => argument ?? []))],
  };
}
