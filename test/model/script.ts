import { Policy, type PolicyInput, type Replay, replaySteps, type Step } from "../../packages/core/src/index.js";
import { policyReader } from "../../packages/instrumentation/src/settings/policy-reader.js";
import { listOf } from "./vocabulary.js";

/** A conversation as a test writes it. Nothing in it depends on a verdict, so it can drive a replay or a live gate. */
export type Script = readonly (ScriptInput | PrivateInput | ScriptTurn)[];

export type ScriptInput =
  | { readonly kind: "input"; readonly role: "system" | "user"; readonly text: string }
  | {
      readonly kind: "input";
      readonly role: "content";
      readonly name: string;
      readonly trust: "trusted" | "untrusted";
      readonly text: string;
    };

/** What an app hands to `conversation.private`. */
export interface PrivateInput {
  readonly kind: "input";
  readonly role: "private";
  readonly name: string;
  readonly records: unknown;
  readonly readers?: string | readonly string[];
}

/** One model turn. Its calls all start before any of them finishes. */
export interface ScriptTurn {
  readonly kind: "turn";
  readonly calls: readonly ScriptCall[];
}

export interface ScriptCall {
  readonly tool: string;
  readonly args: unknown;
  /** The tool's output, or with `error` the message that it fails with. */
  readonly result: unknown;
  readonly error?: boolean;
  /** Calls of a turn finish in the order of this number. */
  readonly finishesAt?: number;
}

export const user = (text: string): ScriptInput => ({ kind: "input", role: "user", text });
export const system = (text: string): ScriptInput => ({ kind: "input", role: "system", text });

export function named(name: string, trust: "trusted" | "untrusted", text: string): ScriptInput {
  return { kind: "input", role: "content", name, trust, text };
}

/** A turn with one call. */
export function call(tool: string, args: unknown = {}, result: unknown = "ok"): ScriptTurn {
  return { kind: "turn", calls: [{ tool, args, result }] };
}

export function failing(tool: string, args: unknown, message: string): ScriptTurn {
  return { kind: "turn", calls: [{ tool, args, result: message, error: true }] };
}

export function together(...turns: ScriptTurn[]): ScriptTurn {
  return { kind: "turn", calls: turns.flatMap(({ calls }) => calls) };
}

/** The positions of a turn's calls, in the order in which they finish. */
export function finishOrder({ calls }: ScriptTurn): number[] {
  return [...calls.keys()].sort((a, b) => (calls[a]?.finishesAt ?? 0) - (calls[b]?.finishesAt ?? 0));
}

/** The script as a recording in which every call ran. */
export function stepsOf(script: Script): Step[] {
  const steps: Step[] = [];
  let earlierCalls = 0;
  for (const item of script) {
    if (item.kind === "input" && item.role === "private") {
      const { name, records: content, readers } = item;
      steps.push({
        kind: "input",
        role: "content",
        name,
        trust: "trusted",
        content,
        private: { readers: listOf(readers) },
      });
      continue;
    }
    if (item.kind === "input") {
      const { text, ...input } = item;
      steps.push({ ...input, content: text });
      continue;
    }
    steps.push({ kind: "model" });
    for (const { tool, args } of item.calls) steps.push({ kind: "call", tool, arguments: args });
    for (const index of finishOrder(item)) {
      const { result, error } = item.calls[index] as ScriptCall;
      steps.push({ kind: "result", call: earlierCalls + index, outcome: error ? "error" : "ok", content: result });
    }
    earlierCalls += item.calls.length;
  }
  return steps;
}

/** The policy as a gate reads it, with the presets that `shell` needs. */
export function compiled(policy: PolicyInput): Policy {
  return new Policy(policy, "policy", policyReader(import.meta.dirname));
}

export function replayScript(policy: Omit<PolicyInput, "version">, script: Script): Replay {
  return replaySteps(stepsOf(script), compiled({ version: 1, ...policy }));
}

/** The decision on the script's last call. */
export function lastDecision(policy: Omit<PolicyInput, "version">, script: Script) {
  const last = replayScript(policy, script).calls.at(-1);
  if (!last) throw new Error("The script has no call.");
  return last.decision;
}
