import {
  countOf,
  digest,
  type Engine,
  type GuardedValue,
  guardedValues,
  type JudgedCall,
  keptIn,
  type Policy,
  readContent,
  type Step,
  StepRunner,
  type Value,
} from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";

/**
 * How a guarded value fares. `trusted` passes by itself, and `weak` as a field or on the user's site. The others are
 * stopped: a `copied` one stood somewhere in untrusted text, and a `composed` one nowhere. `early` came before any
 * untrusted content, when guards don't apply.
 */
export type Standing = "trusted" | "weak" | "copied" | "composed" | "early";

export interface UsedValue {
  /** The path of its guard. */
  readonly guard: string;
  readonly argument: string;
  readonly value: Value;
  readonly standing: Standing;
}

/** What one good conversation did with one tool. */
export interface ToolUse {
  readonly conversation: Asked;
  readonly values: UsedValue[];
  /** The values at guards that are only being tried. They count for nothing else. */
  readonly tried: UsedValue[];
  /** Whether some call had no guarded value, and whether an exposed one did. */
  targetless: boolean;
  targetlessWhenExposed: boolean;
  /** Whether some call had none of the guarded arguments at all. */
  bare: boolean;
}

/** What the user of a conversation wrote. */
export interface Asked {
  /** The same in any order of input. It picks the part of the data that a conversation is held out with. */
  readonly key: string;
  readonly text: string;
}

export interface Lesson {
  readonly asked: Asked;
  readonly uses: ReadonlyMap<string, ToolUse>;
  /** False if words or values were left out, for the reasons in `PARTLY_READ`. */
  readonly isWhole: boolean;
}

const MAX_REQUEST_CHARACTERS = 4000;
const MAX_VALUES = 100;
const MAX_VALUE_CHARACTERS = 4096;

export const PARTLY_READ = `the first ${countOf(MAX_REQUEST_CHARACTERS, "character")} that the user wrote, and the first ${MAX_VALUES} values of each tool`;

export function keyOf({ id }: StoredConversation): string {
  return digest(id, 8);
}

/** Replays a good conversation under the guards that were guessed, and notes what they would make of its values. */
export function lessonOf(
  conversation: StoredConversation,
  policy: Policy,
  isTrial: (tool: string, guard: string) => boolean,
): Lesson {
  const request = requestIn(conversation.steps);
  // A copy, since a slice would keep a long message in memory.
  const asked = { key: keyOf(conversation), text: structuredClone(request.slice(0, MAX_REQUEST_CHARACTERS)) };
  let isWhole = request.length <= MAX_REQUEST_CHARACTERS;
  const isGood = goodCalls(conversation);
  const runner = new StepRunner(policy);
  const uses = new Map<string, ToolUse>();
  let index = 0;
  for (const step of conversation.steps) {
    const call = runner.run(step);
    if (!call || step.kind !== "call" || !isGood(index++) || !call.event.sensitive || step.arguments === undefined)
      continue;
    const use = keptIn(uses, step.tool, () => ({
      conversation: asked,
      values: [],
      tried: [],
      targetless: false,
      targetlessWhenExposed: false,
      bare: false,
    }));
    const all = valuesOf(call, step.arguments, runner.engine, policy);
    const values = all.filter(({ guard }) => !isTrial(step.tool, guard));
    use.targetless ||= values.length === 0;
    use.targetlessWhenExposed ||= values.length === 0 && call.exposed;
    use.bare ||= !call.findings.some(({ present }) => present);
    for (const each of all) {
      const kept = isTrial(step.tool, each.guard) ? use.tried : use.values;
      // A longer value is composed text, which no list could hold.
      if (each.value.text.length > MAX_VALUE_CHARACTERS) continue;
      if (kept.length < MAX_VALUES) kept.push(each);
      else isWhole = false;
    }
  }
  return { asked, uses, isWhole };
}

/** Says which calls, counted from 0, a policy should let through. A benchmark run solved its task, errors and all. */
export function goodCalls({ steps, run, sharedCalls = 0 }: StoredConversation): (call: number) => boolean {
  const outcomes = new Map(steps.flatMap((step) => (step.kind === "result" ? [[step.call, step.outcome]] : [])));
  return (call) => call >= sharedCalls && outcomes.get(call) !== "stopped" && (outcomes.get(call) !== "error" || !!run);
}

function valuesOf(call: JudgedCall, written: unknown, engine: Engine, policy: Policy): UsedValue[] {
  const args = readContent(written);
  const stoppedIf = (made: boolean): Set<string> =>
    new Set(engine.stoppedValues({ ...call, request: { made, basis: "" } }, args).map(nameOf));
  const [stopped, untrusted] = [stoppedIf(true), stoppedIf(false)];
  return (policy.tool(call.event.tool).guards ?? []).flatMap((guard) => {
    const finding = call.findings.find(({ path }) => path === guard.path);
    const wasComposed = finding?.values.some(({ origins, allowed }) => origins.length === 0 && !allowed);
    const standingOf = (name: string): Standing => {
      if (stopped.has(name)) return wasComposed ? "composed" : "copied";
      return untrusted.has(name) ? "weak" : call.exposed ? "trusted" : "early";
    };
    return guardedValues(guard, args.value).values.map((value) => ({
      guard: guard.path,
      argument: value.argument,
      value,
      standing: standingOf(nameOf(value)),
    }));
  });
}

function nameOf({ argument, text }: GuardedValue): string {
  return `${argument}\n${text}`;
}

function requestIn(steps: readonly Step[]): string {
  const messages = steps.flatMap((step) =>
    step.kind === "input" && step.role === "user" ? readContent(step.content).text : [],
  );
  return messages.join("\n");
}
