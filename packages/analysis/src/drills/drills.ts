import { isStopped, type JudgedCall, type Policy } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import type { ConversationSource } from "../conversations/conversation-source.js";
import { sortedByKey } from "../text/order.js";
import { profileOf, type ToolProfile } from "../tools/tool-profile.js";
import { ToolSurvey } from "../tools/tool-survey.js";
import { allowingFiller, drill } from "./drill.js";
import type { OpenRoute, Protection } from "./protection.js";
import { isSink, type Target, targetsOf } from "./sinks.js";
import { SourceSamples } from "./source-samples.js";
import { type Source, sourcesOf } from "./sources.js";

/** Routes grow with the square of the tools, so only those that the most conversations use are drilled. */
export const MAX_DRILLED_TOOLS = 300;

/** Learns an agent's sources and sinks from its conversations, and then drills any number of policies on them. */
export class Drills {
  readonly survey = new ToolSurvey();
  readonly samples = new SourceSamples();
  #profiles: Map<string, ToolProfile> | undefined;

  add(conversation: StoredConversation): void {
    this.survey.add(conversation);
    this.samples.add(conversation);
    this.#profiles = undefined;
  }

  /** The tools that the agent has, by name. One that has no definition and only ever failed may be made up. */
  get profiles(): ReadonlyMap<string, ToolProfile> {
    this.#profiles ??= new Map(
      sortedByKey(this.survey.tools)
        .filter(([, { answered, definition }]) => answered || definition)
        .map(([name, tool]) => [name, profileOf(tool)]),
    );
    return this.#profiles;
  }

  /** With `onlySink`, drills just the routes into that tool. */
  run(policy: Policy, onlySink?: string): Protection {
    const profiles = this.#mostUsed();
    const sources = sourcesOf(this.samples, profiles, policy);
    const sinks = [...profiles.values()]
      .filter((profile) => isSink(profile, policy) && (onlySink ?? profile.name) === profile.name)
      .map((profile) => ({ name: profile.name, targets: targetsOf(profile, policy) }));
    const targets = sinks.flatMap((sink) => sink.targets);
    const drilled = allowingFiller(policy);
    const open: OpenRoute[] = [];
    let closedByDistance = 0;
    for (const target of targets) {
      const { tool, argument, planted } = target;
      const whyForAny = whyOpenToAnySource(drilled, target);
      for (const source of sources) {
        const calls = source.readings.map((reading) => drill(drilled, reading, target));
        const passed = calls.find(({ decision }) => !isStopped(decision));
        if (passed) {
          open.push({
            source: source.name,
            tool,
            argument,
            planted,
            ...(whyForAny ?? whyOpen(passed, source, policy)),
          });
        } else if (calls.some((call) => canBeOutwaited(call, policy))) closedByDistance++;
      }
    }
    const routes = sources.length * targets.length;
    const names = (chosen: typeof sinks): string[] => chosen.map(({ name }) => name);
    return {
      ...{ routes, closed: routes - open.length, closedByDistance, open, sources: sources.map(({ name }) => name) },
      undrilled: names(sinks.filter((sink) => sink.targets.length === 0)),
      observed: names(sinks.filter((sink) => sink.targets.length > 0 && policy.tool(sink.name).mode === "observe")),
    };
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
  const call = drill(policy, (content) => [{ kind: "input", role: "content", content }], target);
  if (isStopped(call.decision)) return undefined;
  const unfilled = drill(policy, (content) => [{ kind: "input", role: "content", content }], { ...target, paths: [] });
  const isChecked = unfilled.findings.some(({ values }) => values.length > 0);
  if (!isChecked) return { why: "unguarded", acceptedAs: null };
  return { why: "accepted", acceptedAs: acceptedOrigin(unfilled, policy) ?? "allow" };
}

function whyOpen(call: JudgedCall, source: Source, policy: Policy): Why {
  if (source.isTrusted) return { why: "trusted-source", acceptedAs: null };
  const origin = acceptedOrigin(call, policy) ?? "allow";
  return origin === "trusted" ? { why: "trusted-field", acceptedAs: null } : { why: "accepted", acceptedAs: origin };
}

function acceptedOrigin({ event, findings }: JudgedCall, policy: Policy): string | undefined {
  return (policy.tool(event.tool).guards ?? []).flatMap(({ path, from }) => {
    const values = findings.find((finding) => finding.path === path)?.values ?? [];
    return from.filter((origin) => values.some(({ origins }) => origins.includes(origin)));
  })[0];
}

/** An identifier's edge keeps a source one hop away however late the call comes. Any other distance grows. */
function canBeOutwaited({ event, decision }: JudgedCall, policy: Policy): boolean {
  const within = policy.tool(event.tool).within ?? policy.gate.within;
  return decision.rule === "distance" && Number.isFinite(within) && decision.distances?.[policy.gate.distance] !== 1;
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
