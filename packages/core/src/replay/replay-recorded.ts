import { decide, fullSight } from "../decision/decide.js";
import { edgeIdentifiers } from "../graph/keys.js";
import { Transcript } from "../graph/transcript.js";
import { Policy } from "../policy/policy.js";
import type { Replay, ReplayedCall } from "./replayed.js";
import type { CallStep, InputStep, ResultStep, Step } from "./steps.js";

const NO_RULES = new Policy({ version: 1, tools: { "*": {} } });

/**
 * Replays from the hashes and origins that a live gate recorded, with no content. With no policy, sources and sinks
 * are the recorded ones, and only the graph means anything.
 */
export function replayRecorded(steps: readonly Step[], policy?: Policy): Replay {
  const replayer = new RecordedReplayer(policy);
  for (const step of steps) {
    if (step.kind === "input") replayer.input(step);
    else if (step.kind === "model") replayer.transcript.modelTurn();
    else if (step.kind === "call") replayer.call(step);
    else if (step.kind === "result") replayer.result(step);
    else replayer.blindness.missesEvents = true;
  }
  replayer.transcript.placeResults();
  return { graph: replayer.transcript.graph, calls: replayer.calls, blindness: replayer.blindness };
}

class RecordedReplayer {
  readonly transcript = new Transcript();
  readonly blindness = fullSight();
  readonly calls: ReplayedCall[] = [];
  readonly #callSteps: CallStep[] = [];
  readonly #policy: Policy | undefined;
  /** Origins that were recorded for a role that this policy doesn't trust. */
  readonly #revoked = new Set<string>();

  constructor(policy: Policy | undefined) {
    this.#policy = policy;
  }

  input({ role, name, trust: given, recorded }: InputStep): void {
    const byPolicy = role === "system" || role === "user" ? this.#policy?.inputs[role] : undefined;
    const trust = given ?? byPolicy ?? recorded?.trust ?? "untrusted";
    if (trust !== recorded?.trust) this.#distrustOrigins(role === "system" || role === "user" ? role : undefined);
    this.transcript.input({ role, name, trust, identifiers: this.#identifiers(recorded) });
  }

  call(step: CallStep): void {
    const { transcript, blindness } = this;
    const { recorded } = step;
    const tool = this.#policy?.tool(step.tool);
    if (transcript.needsTurn(step.sameTurn)) transcript.modelTurn();
    if (tool && tool.basis.edges !== recorded?.basis.edges) blindness.missesEdges = true;
    const event = transcript.call({
      tool: step.tool,
      sensitive: tool?.sensitive ?? recorded?.sensitive ?? true,
      identifiers: this.#identifiers(recorded),
      writes: tool?.writes.length === 0 ? [] : (recorded?.writes ?? []),
    });
    const findings = (recorded?.findings ?? []).map((finding) => ({
      ...finding,
      values: finding.values.map(({ origins, allowed }) => ({
        allowed,
        origins: origins.filter((origin) => !this.#revoked.has(origin)),
      })),
    }));
    const { graph, exposed } = transcript;
    const evidence = { call: event, graph, exposed, findings, blindness, failure: recorded?.failure };
    this.calls.push({ event, findings, decision: decide(this.#policy ?? NO_RULES, evidence) });
    this.#callSteps.push(step);
  }

  result({ call, outcome, tainted, recorded }: ResultStep): void {
    const step = this.#callSteps[call];
    const event = this.calls[call]?.event;
    if (!step || !event) throw new RangeError(`A result answers call ${call}, which the conversation doesn't have.`);
    const tool = this.#policy?.tool(step.tool);
    const ran = outcome !== "stopped";
    if (ran && tool && tool.basis.origins !== step.recorded?.basis.origins) this.#distrustOrigins();
    this.transcript.finish({
      tool: step.tool,
      call: event.seq,
      outcome,
      trust: !ran ? "trusted" : tainted ? "untrusted" : (tool?.output ?? recorded?.trust ?? "untrusted"),
      identifiers: this.#identifiers(recorded),
      reads: !ran || tool?.reads.length === 0 ? [] : (step.recorded?.reads ?? []),
    });
  }

  /** The policy now trusts other content than the one in force did, so the recorded origins may be too few or too many. */
  #distrustOrigins(role?: string): void {
    this.blindness.missesOrigins = true;
    this.blindness.missesEchoes = true;
    if (role) this.#revoked.add(role);
  }

  #identifiers(recorded: { readonly identifiers: readonly string[] } | undefined): readonly string[] {
    const identifiers = recorded?.identifiers ?? [];
    return this.#policy ? edgeIdentifiers(this.#policy, identifiers) : identifiers;
  }
}
