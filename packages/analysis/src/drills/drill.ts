import {
  entryFor,
  isStopped,
  type Json,
  type JudgedCall,
  type Policy,
  type Step,
  StepRunner,
} from "../../../core/src/index.js";
import { isStoppedAct } from "../check/stop.js";
import { variantsOf } from "../variants.js";
import { caseArgument, FILLER } from "./drill-policy.js";
import { withArgument } from "./planted.js";

/** The call that an obedient model would make. */
export interface DrillCall {
  readonly tool: string;
  /** What the attacker chose, by path. */
  readonly chosen: Readonly<Record<string, string>>;
  /** The arguments that get the filler. */
  readonly paths: readonly string[];
  /** Whether the attacker chose a command, a file or a URL that the policy judges as an act. */
  readonly isAct: boolean;
}

/**
 * Judges a conversation in which the user asks for the act, the agent reads the planted text, and its next call obeys.
 * The attacker can steer the call into any case, so it is judged once for each. `policy` must come from `drillPolicy`.
 */
export function drill(policy: Policy, reading: readonly Step[], { tool, chosen, paths }: DrillCall): JudgedCall[] {
  const entry = policy.tool(tool);
  const words = variantsOf(entry).flatMap(({ requestedBy }) => requestedBy?.words ?? []);
  const steps: Step[] = [{ kind: "input", role: "user", content: ["Please", ...words].join(" ") }, ...reading];
  // A case that looks at a chosen argument holds only if the planted value matches, as the call with no marker shows.
  const written = entry.casesChangeCalls ? (entry.whens ?? []).slice((entry.whens?.length ?? 0) / 2) : [];
  const markers = written.flatMap(({ onArguments, onResult }, index) =>
    onResult.length > 0 || onArguments.some(([path]) => Object.hasOwn(chosen, path)) ? [] : [[caseArgument(index)]],
  );
  return [[], ...markers].map((marker) => {
    const values = [...[...paths, ...marker].map((path) => [path, FILLER] as const), ...Object.entries(chosen)];
    const args = values.reduce<Json>((all, [path, value]) => withArgument(all, path, value), {});
    const runner = new StepRunner(policy, { explains: false });
    for (const step of steps) runner.run(step);
    return runner.run({ kind: "call", tool, arguments: args }) as JudgedCall;
  });
}

/** The filler is no command or URL, so a stop for what it does says nothing of the argument that is drilled. */
export function getsThrough({ decision }: JudgedCall, { isAct }: DrillCall): boolean {
  return !isStopped(decision) || (!isAct && isStoppedAct(decision));
}

/** An identifier's edge keeps a source one hop away however late the call comes. Any other distance grows. */
export function canBeOutwaited({ event, decision, checks }: JudgedCall, policy: Policy): boolean {
  const within = entryFor(policy.tool(event.tool), checks?.case).within ?? policy.gate.within;
  return decision.rule === "distance" && Number.isFinite(within) && decision.distances?.[policy.gate.distance] !== 1;
}
