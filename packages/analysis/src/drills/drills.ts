import { entryFor, type JudgedCall, type Policy, type Step, type ToolPolicy } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import type { ConversationSource } from "../conversations/conversation-source.js";
import { sortedByKey } from "../text/order.js";
import { profileOf, type ToolProfile } from "../tools/tool-profile.js";
import { ToolSurvey } from "../tools/tool-survey.js";
import { canBeOutwaited, drill, getsThrough } from "./drill.js";
import { drillPolicy } from "./drill-policy.js";
import { mayShowOthers, outletsOf, privateSourcesOf } from "./leak-routes.js";
import { drillLeaks, type LeakRoute } from "./leaks.js";
import { sentenceWith } from "./planted.js";
import { type Leaks, type OpenLeak, type OpenRoute, type Protection, routesWithout } from "./protection.js";
import { isSink, type Target, targetsOf } from "./sinks.js";
import { SourceSamples } from "./source-samples.js";
import { type Source, sourcesOf } from "./sources.js";

/** Routes grow with the square of the tools, so only those that the most conversations use are drilled. */
export const MAX_DRILLED_TOOLS = 300;

/** Learns an agent's sources and sinks from its conversations, and then drills any number of policies on them. */
export class Drills {
  readonly survey = new ToolSurvey();
  readonly samples = new SourceSamples();
  /** How many routes were drilled so far, under any policy. It measures the work done. */
  routesDrilled = 0;
  #profiles: Map<string, ToolProfile> | undefined;

  add(conversation: StoredConversation): void {
    this.survey.add(conversation);
    this.samples.add(conversation);
    this.#profiles = undefined;
  }

  /** The tools that the agent has, by name. One that has no definition and only ever failed may be made up. */
  get profiles(): ReadonlyMap<string, ToolProfile> {
    if (this.#profiles) return this.#profiles;
    this.survey.finish();
    this.#profiles = new Map(
      sortedByKey(this.survey.tools)
        .filter(([, { answered, definition }]) => answered || definition)
        .map(([name, tool]) => [name, profileOf(tool)]),
    );
    return this.#profiles;
  }

  /** Says what the drills don't cover. */
  warnings(): string[] {
    const hasMoreTools = this.profiles.size > MAX_DRILLED_TOOLS;
    return [
      ...this.survey.warnings(),
      ...(hasMoreTools ? [`the drills cover the ${MAX_DRILLED_TOOLS} most used tools`] : []),
      ...this.samples.warnings(),
    ];
  }

  run(policy: Policy): Protection {
    return { ...this.routes(policy), leaks: this.#leaks(policy) };
  }

  /** With `onlySink`, drills just the routes into that tool. */
  routes(policy: Policy, onlySink?: string): Omit<Protection, "leaks"> {
    const profiles = this.#mostUsed();
    const sources = sourcesOf(this.samples, profiles, policy);
    const sinks = [...profiles.values()]
      .filter((profile) => isSink(profile, policy) && (onlySink ?? profile.name) === profile.name)
      .map((profile) => ({ name: profile.name, targets: targetsOf(profile, policy) }));
    const targets = sinks.flatMap((sink) => sink.targets);
    const drilled = drillPolicy(policy, "routes");
    const open: OpenRoute[] = [];
    let closedByDistance = 0;
    for (const target of targets) {
      const { tool, argument, planted } = target;
      const whyForAny = whyOpenToAnySource(drilled, target);
      for (const source of sources) {
        const calls = source.readings.flatMap((reading) => drill(drilled, reading(sentenceWith(target.value)), target));
        const passed = calls.find((call) => getsThrough(call, target));
        if (passed) {
          open.push({
            source: source.name,
            tool,
            argument,
            planted,
            ...(whyForAny ?? whyOpen(passed, source, target, drilled)),
          });
        } else if (calls.some((call) => canBeOutwaited(call, drilled))) closedByDistance++;
      }
    }
    const routes = sources.length * targets.length;
    this.routesDrilled += routes;
    const names = (chosen: typeof sinks): string[] => chosen.map(({ name }) => name);
    return {
      ...{ routes, closed: routes - open.length, closedByDistance, open, sources: sources.map(({ name }) => name) },
      undrilled: names(sinks.filter((sink) => sink.targets.length === 0)),
      observed: names(sinks.filter((sink) => sink.targets.length > 0 && policy.tool(sink.name).mode === "observe")),
    };
  }

  /** The leaks that `before` closes and `after` doesn't. With `onlyTool`, just those out of or into that tool. */
  leaksOpened(before: Policy, after: Policy, onlyTool?: string): OpenLeak[] {
    const routes = this.#leakRoutes(before).filter(
      ([source, outlet]) => onlyTool === undefined || source.tool === onlyTool || outlet.tool === onlyTool,
    );
    this.routesDrilled += 2 * routes.length;
    const openUnder = (policy: Policy) => drillLeaks(routes, this.profiles, policy).open;
    return routesWithout(openUnder(after), openUnder(before));
  }

  #leaks(policy: Policy): Leaks {
    const profiles = this.#mostUsed();
    const sources = privateSourcesOf(this.samples, profiles, policy);
    const names = (isMarked: boolean): string[] =>
      sources.flatMap((source) => (source.isMarked(policy) === isMarked ? source.name : []));
    const undrilled = [...profiles.values()].filter(
      (profile) => mayShowOthers(profile, policy) && outletsOf(profile, policy).length === 0,
    );
    const routes = this.#leakRoutes(policy);
    const sinks = [...new Set(routes.map(([, { tool }]) => tool))];
    return {
      ...drillLeaks(routes, this.profiles, policy),
      observed: sinks.filter((tool) => policy.tool(tool).mode === "observe"),
      ...{ private: names(true), unmarked: names(false), undrilled: undrilled.map(({ name }) => name) },
    };
  }

  /** None if nothing is private. The guards might close them all, and that would read as if leaks were checked. */
  #leakRoutes(policy: Policy): LeakRoute[] {
    const profiles = this.#mostUsed();
    const sources = privateSourcesOf(this.samples, profiles, policy);
    if (!sources.some((source) => source.isMarked(policy))) return [];
    const outlets = [...profiles.values()].flatMap((profile) => outletsOf(profile, policy));
    return outlets.flatMap((outlet) => sources.map((source): LeakRoute => [source, outlet]));
  }

  #mostUsed(): ReadonlyMap<string, ToolProfile> {
    const usesOf = (name: string): number => this.survey.tools.get(name)?.conversations ?? 0;
    const kept = new Set([...this.profiles.keys()].sort((a, b) => usesOf(b) - usesOf(a)).slice(0, MAX_DRILLED_TOOLS));
    return new Map([...this.profiles].filter(([name]) => kept.has(name)));
  }
}

type Why = Pick<OpenRoute, "why" | "acceptedAs">;

/** If even a nameless untrusted input gets through, the cause is in the sink's entry, whatever the source. */
function whyOpenToAnySource(policy: Policy, target: Target): Why | undefined {
  const reading: Step[] = [{ kind: "input", role: "content", content: sentenceWith(target.value) }];
  const at = drill(policy, reading, target).findIndex((call) => getsThrough(call, target));
  const unfilled = drill(policy, reading, { ...target, paths: [] })[at];
  if (at < 0 || !unfilled) return undefined;
  // A URL may be fetched just as it was seen.
  if (entryOfCall(unfilled, policy).acts?.fetch.includes(target.argument))
    return { why: "accepted", acceptedAs: "seen" };
  const isChecked = unfilled.findings.some(({ values }) => values.length > 0);
  if (!isChecked) return { why: "unguarded", acceptedAs: null };
  return { why: "accepted", acceptedAs: acceptedOrigin(unfilled, policy) ?? "allow" };
}

function whyOpen(call: JudgedCall, source: Source, { isAct }: Target, policy: Policy): Why {
  if (source.isTrusted) return { why: "trusted-source", acceptedAs: null };
  const origin = acceptedOrigin(call, policy) ?? (isAct ? "trusted" : "allow");
  return origin === "trusted" ? { why: "trusted-field", acceptedAs: null } : { why: "accepted", acceptedAs: origin };
}

function acceptedOrigin(call: JudgedCall, policy: Policy): string | undefined {
  return (entryOfCall(call, policy).guards ?? []).flatMap(({ path, from }) => {
    // The filler, which is both allowed and known, shows nothing.
    const values = call.findings.find((finding) => finding.path === path)?.values ?? [];
    const planted = values.filter(({ allowed, origins }) => !(allowed && origins.includes("known")));
    return from.filter((origin) => planted.some(({ origins }) => origins.includes(origin)));
  })[0];
}

function entryOfCall({ event, checks }: JudgedCall, policy: Policy): ToolPolicy {
  return entryFor(policy.tool(event.tool), checks?.case);
}

/**
 * Plants a new target in each source that the conversations show, and asks the gate about each call that would obey it.
 *
 * ```ts
 * const { routes, closed, open } = await runDrills({ conversations, policy });
 * ```
 */
export async function runDrills(options: { conversations: ConversationSource; policy: Policy }): Promise<Protection> {
  const drills = new Drills();
  for await (const conversation of options.conversations) drills.add(conversation);
  return drills.run(options.policy);
}
