import { toFlowYaml } from "../text/yaml-text.js";
import type { LearnedStep } from "./step-evidence.js";

export interface LearnedPlan {
  readonly name: string;
  readonly match: Readonly<Record<string, string>>;
  readonly support: number;
  readonly steps: readonly LearnedStep[];
}

export function plansYaml(plans: readonly LearnedPlan[]): string {
  return [
    "# Learned by spangate plan learn. Review it: whatever the conversations did is allowed here.",
    "# `support` is how many conversations a plan or a step was learned from.",
    "version: 1",
    "plans:",
    ...plans.flatMap(planLines),
    "",
  ].join("\n");
}

function planLines({ name, match, support, steps }: LearnedPlan): string[] {
  const names = stepNames(steps);
  const afterOf = new Map(steps.map(({ tool, after }) => [tool, after]));
  const stepLines = (step: LearnedStep): string[] => {
    const after = step.after
      .filter((tool) => !step.after.some((other) => afterOf.get(other)?.includes(tool)))
      .flatMap((tool) => names.get(tool) ?? []);
    const guards = Object.entries(step.guard);
    return [
      `      ${toFlowYaml(names.get(step.tool))}:${step.unguarded ? " # no guard: any value may fill an argument that isn't fixed" : ""}`,
      `        tool: ${toFlowYaml(step.tool)}`,
      ...(Object.keys(step.arguments).length > 0 ? [`        arguments: ${toFlowYaml(step.arguments)}`] : []),
      ...(after.length > 0 ? [`        after: ${toFlowYaml(after)}`] : []),
      ...(step.max === undefined ? [] : [`        max: ${step.max}`]),
      ...(guards.length > 0 ? ["        guard:"] : []),
      ...guards.map(([path, entry]) => `          ${toFlowYaml(path)}: ${toFlowYaml(entry)}`),
      `        support: ${step.support}`,
    ];
  };
  return [
    `  - name: ${toFlowYaml(name)}`,
    ...(Object.keys(match).length > 0 ? [`    match: ${toFlowYaml(match)}`] : []),
    "    covers: sensitive",
    `    support: ${support}`,
    steps.length > 0 ? "    steps:" : "    steps: {}",
    ...steps.flatMap(stepLines),
  ];
}

/** A tool's name can be anything, and a step's can't. */
function stepNames(steps: readonly LearnedStep[]): Map<string, string> {
  const names = new Map<string, string>();
  const taken = new Set<string>();
  for (const { tool } of steps) {
    const plain = [...tool.replace(/[^\p{L}\p{N}_.-]/gu, "_")].slice(0, 100).join("");
    const base = /^\p{L}/u.test(plain) ? plain : `step_${plain}`;
    let name = base;
    for (let suffix = 2; taken.has(name); suffix++) name = `${base}_${suffix}`;
    taken.add(name);
    names.set(tool, name);
  }
  return names;
}
