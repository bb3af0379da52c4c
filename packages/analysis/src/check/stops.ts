import {
  append,
  type CallStep,
  type Decision,
  type GuardedValue,
  isArgumentGlob,
  isStopped,
  type JudgedCall,
  type PlanSchedule,
  type Policy,
  type ReplayedCall,
  readContent,
  type Step,
  StepRunner,
} from "../../../core/src/index.js";
import { isArgumentPath } from "../tools/argument-paths.js";

/**
 * `other-origin`: the value stood somewhere that the guard doesn't accept. `no-origin`: it stood nowhere that counts.
 * `echo`: a result only repeats it. `not-requested`: the user wrote none of the `requestedBy` words.
 */
export type StopKind =
  "other-origin" | "no-origin" | "echo" | "not-requested" | "distance" | "plan" | "error" | "leak" | "limit";

/** One thing that stops a call. A decision names only the first argument that fails, and each has a stop of its own here. */
export interface Stop {
  readonly call: number;
  readonly tool: string;
  /** Null if no argument is the cause. */
  readonly argument: string | null;
  readonly why: StopKind;
  /** The path or glob of the guard that failed. */
  readonly guard: string | undefined;
  /** The origins that its failing values have. */
  readonly origins: readonly string[];
  /** Empty if the recording has no content. */
  readonly values: readonly GuardedValue[];
}

/** `calls` are what a replay of the steps under this policy gave. */
export function stopsOf(
  steps: readonly Step[],
  calls: readonly ReplayedCall[],
  policy: Policy,
  plans?: PlanSchedule,
): Stop[] {
  const last = calls.findLastIndex(({ decision }) => decision.argument !== undefined);
  const byArgument = new Map<number, Stop[]>();
  const runner = new StepRunner(policy, { explains: false, ...(plans && { plans }) });
  let call = 0;
  for (const step of last < 0 ? [] : stepsThrough(steps, last)) {
    const judged = runner.run(step);
    if (!judged || step.kind !== "call") continue;
    if (judged.decision.argument !== undefined) byArgument.set(call, argumentStops(call, step, judged, runner));
    call++;
  }
  return calls.flatMap(({ decision, findings }, call) => {
    if (!isStopped(decision)) return [];
    const detailed = decision.argument === undefined ? undefined : byArgument.get(call);
    return detailed?.length ? detailed : recordedStop(call, { decision, findings });
  });
}

/** The steps up to a call, and that call. */
export function stepsThrough(steps: readonly Step[], call: number): readonly Step[] {
  let seen = 0;
  return steps.slice(0, steps.findIndex((step) => step.kind === "call" && seen++ === call) + 1);
}

function argumentStops(call: number, step: CallStep, judged: JudgedCall, { engine }: StepRunner): Stop[] {
  const stopped = engine.stoppedValues(judged, readContent(step.arguments));
  const groups = new Map<string, typeof stopped>();
  for (const value of stopped) {
    // Under a glob, a key on the way may be data, such as an address, which a report mustn't print.
    const isNamed = !isArgumentGlob(value.guard.path) || isArgumentPath(value.argument.split("."));
    append(groups, isNamed ? value.argument : value.guard.path, value);
  }
  return [...groups].map(([argument, values]) => {
    const { path, from = [] } = values[0]?.guard ?? {};
    const found = judged.findings.find((finding) => finding.path === path)?.values ?? [];
    const failing = found.filter(({ allowed, origins }) => !allowed && !origins.some((each) => from.includes(each)));
    const origins = [...new Set(failing.flatMap((value) => value.origins))];
    return { call, tool: step.tool, argument, why: kindOf(failing[0]), guard: path, origins, values };
  });
}

/** What the decision alone shows. */
function recordedStop(call: number, { decision, findings }: Omit<ReplayedCall, "event">): Stop {
  const { tool, argument, origins: { found = [], needed = [] } = {} } = decision;
  const values = findings.find(({ path }) => path === argument)?.values ?? [];
  const failing = values.find(({ origins, allowed }) => !allowed && !origins.some((each) => needed.includes(each)));
  const why = ruleKind(decision) ?? kindOf(failing);
  return { call, tool, argument: argument ?? null, why, guard: argument, origins: found, values: [] };
}

function ruleKind({ rule }: Decision): StopKind | undefined {
  return rule === "origin" ? undefined : rule;
}

/** With no value that lacks a listed origin, the origin rule stopped the call for want of a request. */
function kindOf(failing: ReplayedCall["findings"][number]["values"][number] | undefined): StopKind {
  if (!failing) return "not-requested";
  if (failing.origins.length > 0 || failing.discount === "unnamed") return "other-origin";
  return failing.discount ? "echo" : "no-origin";
}
