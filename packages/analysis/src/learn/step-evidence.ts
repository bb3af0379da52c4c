import { isObject, type Json, needsOrigins, parseValues, type ToolPolicy, valuesAt } from "../../../core/src/index.js";
import { sortedByKey } from "../text/order.js";
import { GuardEvidence, type LearnSettings } from "./guard-evidence.js";
import type { GoodCall, Lesson } from "./lesson.js";
import { isListable } from "./listable.js";
import { chanceOfNovelty } from "./risk.js";

export interface LearnedStep {
  readonly tool: string;
  readonly arguments: Readonly<Record<string, Json>>;
  /** The names of tools, not of steps. */
  readonly after: readonly string[];
  readonly max: number | undefined;
  readonly guard: Readonly<Record<string, object | string>>;
  readonly support: number;
  readonly unguarded: boolean;
  readonly holdsValues: boolean;
  /** The guarded arguments where a value that was seen may not pass. */
  readonly shortfalls: readonly string[];
}

/** What a group's conversations did with one tool. Nothing here depends on the order that they come in. */
export class StepEvidence {
  readonly #tool: string;
  readonly #guards: readonly GuardEvidence[];
  /** The policy says which arguments matter, by guards or by `shell` and `acts`. */
  readonly #isChecked: boolean;
  #support = 0;
  #conclusive = 0;
  #mostAttempts = 0;
  /** What every call so far has in common. */
  #after: string[] | undefined;
  #constants: [path: string, value: Json][] | undefined;

  constructor(tool: string, { guards = [], acts }: ToolPolicy) {
    this.#tool = tool;
    // A step never changes a limit.
    this.#guards = guards.filter(needsOrigins).map((guard) => new GuardEvidence(guard));
    this.#isChecked = this.#guards.length > 0 || acts !== undefined;
  }

  /** False while every call was stopped or failed. */
  get isUsed(): boolean {
    return this.#support > 0;
  }

  add({ calls, attempts }: { calls: readonly GoodCall[]; attempts: number }, lesson: Lesson): void {
    this.#mostAttempts = Math.max(this.#mostAttempts, attempts);
    if (calls.length === 0) return;
    this.#support++;
    if (lesson.conclusive) this.#conclusive++;
    for (const guard of this.#guards) guard.add(calls, lesson);
    for (const call of calls) {
      this.#after = (this.#after ?? [...call.after]).filter((tool) => call.after.has(tool));
      const own = this.#isChecked ? [] : listableArguments(call.arguments);
      this.#constants = (this.#constants ?? own).filter(([path, value]) =>
        own.some(([other, same]) => other === path && same === value),
      );
    }
  }

  /** Undefined when every call was stopped or failed. */
  learn(settings: LearnSettings, sharesPlan: boolean): LearnedStep | undefined {
    if (!this.isUsed) return undefined;
    const settled = chanceOfNovelty(this.#conclusive) <= settings.risks.adding;
    const constants = settled && settings.fixedValues ? sortedByKey(new Map(this.#constants)) : [];
    const guards = this.#guards.map((evidence) => ({ path: evidence.guard.path, ...evidence.learn(settings) }));
    return {
      tool: this.#tool,
      arguments: Object.fromEntries(constants),
      after: settled && !sharesPlan ? (this.#after ?? []).toSorted() : [],
      max: settled && !sharesPlan ? this.#mostAttempts : undefined,
      guard: Object.fromEntries(guards.flatMap(({ path, entry }) => (entry === undefined ? [] : [[path, entry]]))),
      support: this.#support,
      unguarded: !this.#isChecked,
      holdsValues: constants.length > 0 || guards.some(({ listsValues }) => listsValues),
      shortfalls: guards.filter(({ fallsShort }) => fallsShort).map(({ path }) => path),
    };
  }
}

function listableArguments(args: Json | undefined): [path: string, value: Json][] {
  if (!isObject(args)) return [];
  return Object.keys(args).flatMap((path): [string, Json][] => {
    const [value] = /^\p{L}[\p{L}\p{N}_-]*$/u.test(path) ? valuesAt(args, path) : [];
    if (typeof value === "boolean") return [[path, value]];
    if (value === undefined || typeof value === "object") return [];
    const parts = parseValues(value);
    return parts.length === 1 && parts.every((part) => isListable(path, part)) ? [[path, value]] : [];
  });
}
