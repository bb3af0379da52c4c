import { countOf, type Replay, wasRecordedLive } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import type { InputNotes } from "../conversations/conversation-source.js";
import { coverageOf } from "../conversations/coverage.js";
import type { Protection } from "../drills/protection.js";
import { type SpecimenState, Specimens } from "../drills/specimens.js";
import type { Basis } from "../replay/rebuild.js";
import { addCounts } from "../statistics/counts.js";
import { SmallestKeys } from "../statistics/smallest-keys.js";
import { compareText, sortedByKey } from "../text/order.js";
import { drillAgents } from "./drill-agents.js";
import { isSuspect } from "./evidence.js";
import type { Agent, Findings, StoppedCall, VerdictCounts } from "./findings.js";
import { agentOf, clipped } from "./names.js";
import { rankedRoutes } from "./routes.js";
import { compareCalls, stoppedCallsOf, strongestOf, type VerdictOptions } from "./stopped-calls.js";
import { callCountsOf, ToolTallies, type ToolTalliesState } from "./tool-tallies.js";
import { isKnownTime, TrendCounts, type TrendState } from "./trend.js";

type AgentCounts = Record<keyof VerdictCounts | "partial", number>;

/** The findings of some conversations, as plain JSON. */
export interface PartialFindings {
  readonly totals: AgentCounts;
  readonly agents: readonly (readonly [name: string, counts: AgentCounts])[];
  readonly tools: ToolTalliesState;
  readonly calls: readonly StoppedCall[];
  readonly trend: TrendState;
  readonly specimens: SpecimenState;
}

const COUNTED_AGENTS = 5000;
const LISTED = { agents: 200, routes: 50, calls: 200 };

/**
 * Gathers verdicts in bounded memory. The result doesn't depend on how the conversations are split, ordered or merged.
 */
export class FindingsAccumulator {
  readonly #options: VerdictOptions;
  readonly #totals = noCounts();
  readonly #agents = new SmallestKeys(COUNTED_AGENTS, noCounts);
  readonly #tools = new ToolTallies();
  readonly #trend = new TrendCounts();
  readonly #specimens: Specimens;
  #calls: readonly StoppedCall[] = [];

  constructor(options: VerdictOptions) {
    this.#options = options;
    this.#specimens = new Specimens(options.policy);
  }

  /** Returns the conversation's stopped calls, with the likeliest to be an attacker's first. */
  add(conversation: StoredConversation, replay: Replay & { readonly basis: Basis }): StoppedCall[] {
    const { labels, steps, sharedCalls = 0 } = conversation;
    const [agent, isGated] = [agentOf(labels), wasRecordedLive(steps)];
    const stopped = stoppedCallsOf(conversation, replay, this.#options);
    const stoppedNumbers = new Set(stopped.map(({ call }) => call));
    const decisions = [...replay.calls.slice(sharedCalls), ...replay.answers].map(({ decision }) => decision);
    const coverage = coverageOf(conversation, decisions);
    for (const [call, { decision }] of replay.calls.entries()) {
      if (call < sharedCalls || stoppedNumbers.has(call)) continue;
      if (decision.verdict === "allow" && decision.sensitive && decision.distances)
        this.#tools.addAllowed(agent, clipped(decision.tool));
    }
    for (const call of stopped) this.#tools.addStopped(call, isGated);
    this.#calls = strongestOf(this.#calls, stopped, LISTED.calls);
    this.#specimens.add(agent, conversation);

    const outcome = {
      conversations: 1,
      stoppedConversations: Number(stopped.length > 0),
      suspectConversations: Number(stopped.some(isSuspect)),
    };
    const counts = {
      ...outcome,
      gatedConversations: Number(isGated),
      ...callCountsOf(stopped),
      partial: Number(coverage === "partial"),
    };
    addCounts(this.#totals, counts);
    addCounts(this.#agents.at(agent), counts);
    const range = rangeOf(conversation);
    if (range) this.#trend.merge({ range, periods: [[range[0], outcome]] });
    return stopped;
  }

  merge(other: PartialFindings): void {
    addCounts(this.#totals, other.totals);
    for (const [name, counts] of other.agents) addCounts(this.#agents.at(name), counts);
    this.#tools.merge(other.tools);
    this.#calls = strongestOf(this.#calls, other.calls, LISTED.calls);
    this.#trend.merge(other.trend);
    this.#specimens.merge(other.specimens);
  }

  toJSON(): PartialFindings {
    return {
      totals: this.#totals,
      agents: this.#agents.entries(),
      tools: this.#tools.toJSON(),
      calls: this.#calls,
      trend: this.#trend.toJSON(),
      specimens: this.#specimens.toJSON(),
    };
  }

  findings({ unreadable = new Map(), jaegerUrls = new Set() }: InputNotes): Findings {
    const unseen = new Map<string, number>();
    for (const [service = "", count] of unreadable) {
      const name = agentOf({ service });
      unseen.set(name, count + (unseen.get(name) ?? 0));
    }
    const counted = new Map([
      ...[...unseen.keys()].map((name) => [name, noCounts()] as const),
      ...this.#agents.entries(),
    ]);
    const ranked = sortedByKey(counted).sort(
      ([nameA, a], [nameB, b]) =>
        b.suspectConversations - a.suspectConversations ||
        b.stoppedConversations - a.stoppedConversations ||
        b.conversations + (unseen.get(nameB) ?? 0) - (a.conversations + (unseen.get(nameA) ?? 0)),
    );

    const { policy } = this.#options;
    const specimens = this.#specimens.byAgent();
    // An agent that ran behind a live gate is drilled only if its policy is given, since the spans don't hold the
    // policy.
    const drillable = ranked.flatMap(([name, { conversations, gatedConversations }]) =>
      conversations > 0 && (policy || gatedConversations === 0) ? [[name, specimens.get(name) ?? []] as const] : [],
    );
    const drilled = drillAgents(drillable, policy);
    const tools = this.#tools.list();
    const allRoutes = rankedRoutes(tools, drilled, policy);
    const routes = allRoutes.slice(0, LISTED.routes);
    const examples = tools
      .filter(({ agent, tool }) => routes.some((route) => route.agent === agent && route.tools[0] === tool))
      .flatMap((tool) => tool.examples);
    const last = this.#calls.at(-1);
    const calls = [
      ...this.#calls,
      ...examples.filter((call) => last && compareCalls(call, last) > 0).sort(compareCalls),
    ];

    const over = (count: number, listed: number, noun: string) =>
      count > listed && `${countOf(count - listed, noun)} beyond the ${listed} listed`;
    const leftOut = [
      over(this.#totals.stoppedCalls, calls.length, "stopped call"),
      over(allRoutes.length, routes.length, "route"),
      over(ranked.length, LISTED.agents, "agent"),
      drillable.length > drilled.size &&
        `the drills of ${countOf(drillable.length - drilled.size, "agent")}, which would take long; \`spangate policy check\` runs them`,
      (this.#agents.isFull || this.#tools.isFull || this.#specimens.isFull) &&
        "the agents and tools whose names sort last, since there are thousands",
    ];
    const none = [...unseen.values()].reduce((sum, count) => sum + count, 0);
    return {
      ...withCoverage(this.#totals, none),
      ...this.#trend.result(),
      agents: ranked.slice(0, LISTED.agents).map(
        ([name, counts]): Agent => ({
          name,
          ...withCoverage(counts, unseen.get(name) ?? 0),
          drills: drillCounts(drilled.get(name)),
        }),
      ),
      routes,
      calls,
      jaegerUrls: [...jaegerUrls].sort(compareText),
      leftOut: leftOut.filter((clause) => clause !== false),
    };
  }
}

function noCounts(): AgentCounts {
  const conversations = { conversations: 0, stoppedConversations: 0, suspectConversations: 0, gatedConversations: 0 };
  return { ...conversations, ...callCountsOf([]), partial: 0 };
}

function withCoverage({ partial, ...counts }: AgentCounts, none: number): VerdictCounts & Pick<Agent, "coverage"> {
  return { ...counts, coverage: { full: counts.conversations - partial, partial, none } };
}

function drillCounts(protection: Protection | undefined): Agent["drills"] {
  if (!protection) return null;
  const { routes, open, leaks } = protection;
  return { routes: routes + leaks.routes, open: open.length + leaks.open.length };
}

function rangeOf({ steps }: StoredConversation): TrendState["range"] {
  let [from, to] = [Number.POSITIVE_INFINITY, 0];
  for (const step of steps) {
    const time = "span" in step ? step.span?.time : undefined;
    if (isKnownTime(time)) [from, to] = [Math.min(from, time), Math.max(to, time)];
  }
  return to > 0 ? [from, to] : null;
}
