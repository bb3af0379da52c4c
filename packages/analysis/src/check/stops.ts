import {
  append,
  type CallStep,
  type Decision,
  type Engine,
  isArgumentGlob,
  isStopped,
  type JudgedCall,
  type PlanSchedule,
  type Policy,
  type ReplayedCall,
  readContent,
  type Step,
  StepRunner,
  type ToolPolicy,
} from "../../../core/src/index.js";
import { isArgumentPath } from "../tools/argument-paths.js";
import { audiencePathsOf } from "../variants.js";
import { checkedStops } from "./checked-stops.js";
import { isStoppedAct, type Stop, type StopKind } from "./stop.js";

/** `calls` are what a replay of the steps under this policy gave. */
export function stopsOf(
  steps: readonly Step[],
  calls: readonly ReplayedCall[],
  policy: Policy,
  plans?: PlanSchedule,
): Stop[] {
  const needsDetail = ({ decision }: ReplayedCall): boolean =>
    isStopped(decision) &&
    (decision.argument !== undefined || hasChecks(policy.tool(decision.tool)) || decision.rule === "limit");
  const last = calls.findLastIndex(needsDetail);
  const detailed = new Map<number, Stop[]>();
  const runner = new StepRunner(policy, { explains: false, ...(plans && { plans }) });
  let call = 0;
  for (const step of last < 0 ? [] : stepsThrough(steps, last)) {
    const judged = runner.run(step);
    if (!judged || step.kind !== "call") continue;
    const replayed = calls[call];
    if (replayed && needsDetail(replayed))
      detailed.set(call, stopsOfCall(call, step, replayed, judged, runner.engine, policy));
    call++;
  }
  return calls.flatMap((replayed, call) =>
    isStopped(replayed.decision) ? (detailed.get(call) ?? recordedStop(call, replayed)) : [],
  );
}

function hasChecks({ hasCases, audience, acts }: ToolPolicy): boolean {
  return hasCases || audience !== undefined || acts !== undefined;
}

/** `judged` is the same call in a run over the content. With no content, only the rule that decided is known. */
function stopsOfCall(
  call: number,
  step: CallStep,
  replayed: ReplayedCall,
  judged: JudgedCall,
  engine: Engine,
  policy: Policy,
): Stop[] {
  const { decision } = replayed;
  const isWhole = step.arguments !== undefined && judged.decision.rule === decision.rule;
  const checks = isWhole ? judged.checks : step.recorded?.checks;
  const plain = { ...recordedStop(call, replayed), checks };
  if (decision.rule === "error" || decision.rule === "plan") return [plain];

  const args = readContent(step.arguments);
  const stopped = isWhole && isStopped(judged.decision) ? engine.stoppedValues(judged, args) : [];
  const isOfChecks = checks?.limit ?? checks?.leak ?? checks?.act;
  const explained = isWhole && isOfChecks ? engine.explain(judged, args).values.slice(stopped.length) : [];
  const checked = checkedStops(checks ?? { basis: "" }, explained, audiencePathsOf(policy.tool(step.tool)))
    .filter(({ why }) => why === plain.why || (isWhole && !engine.unseen.origins))
    .map((found) => ({ ...plain, origins: [], ...found }));
  const byOrigin = decision.rule === "origin" || !engine.unseen.origins ? argumentStops(plain, stopped, judged) : [];
  const found = decision.rule === "limit" ? [...checked, ...byOrigin] : [...byOrigin, ...checked];
  const hasDecider =
    decision.argument !== undefined && decision.rule === "origin"
      ? byOrigin.length > 0
      : found.some(({ why }) => why === plain.why);
  return hasDecider ? found : [plain, ...found];
}

/** The steps up to a call, and that call. */
export function stepsThrough(steps: readonly Step[], call: number): readonly Step[] {
  let seen = 0;
  return steps.slice(0, steps.findIndex((step) => step.kind === "call" && seen++ === call) + 1);
}

function argumentStops(plain: Stop, stopped: ReturnType<Engine["stoppedValues"]>, judged: JudgedCall): Stop[] {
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
    return { ...plain, argument, why: kindOf(failing[0]), guard: path, origins, values };
  });
}

/** What the decision alone shows. */
function recordedStop(call: number, { decision, findings }: Omit<ReplayedCall, "event">): Stop {
  const { tool, argument, origins: { found = [], needed = [] } = {} } = decision;
  const values = findings.find(({ path }) => path === argument)?.values ?? [];
  const failing = values.find(({ origins, allowed }) => !allowed && !origins.some((each) => needed.includes(each)));
  const why = ruleKind(decision) ?? kindOf(failing);
  return {
    call,
    tool,
    argument: argument ?? null,
    why,
    guard: argument,
    origins: found,
    values: [],
    detail: null,
    reason: null,
  };
}

function ruleKind(decision: Decision): StopKind | undefined {
  if (isStoppedAct(decision)) return "act";
  return decision.rule === "origin" ? undefined : decision.rule;
}

/** With no value that lacks a listed origin, the origin rule stopped the call for want of a request. */
function kindOf(failing: ReplayedCall["findings"][number]["values"][number] | undefined): StopKind {
  if (!failing) return "not-requested";
  if (failing.origins.length > 0 || failing.discount === "unnamed") return "other-origin";
  return failing.discount ? "echo" : "no-origin";
}
