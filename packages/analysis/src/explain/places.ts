import { keptIn, type Policy, type Step, StepRunner, type Value } from "../../../core/src/index.js";
import { stepsThrough } from "../check/stops.js";
import { probeOf, type Spot } from "./text-probe.js";

/** An input or a result in which a value stood. */
export interface Place extends Spot {
  /** `hearsay` is a result that a model or a client wrote. An `echo` only repeats an earlier call's arguments. */
  readonly kind: "input" | "result" | "error" | "hearsay" | "echo";
  /** The tool, the input's name or the role. */
  readonly name: string;
  /** For a result: the number of its call. */
  readonly call: number | undefined;
}

/** Returns a function that lists, in their order, the places in which a value stood before a call. */
export function placesBefore(all: readonly Step[], call: number, policy: Policy): (value: Value) => Place[] {
  const steps = beforeTurn(stepsThrough(all, call));
  const calls = steps.filter((step) => step.kind === "call");
  const runner = new StepRunner(policy, { tracksOrigins: false });
  const exposed = steps.flatMap((step) => runner.run(step)?.exposed ?? []);
  const stopped = new Set(
    steps.flatMap((step) => (step.kind === "result" && step.outcome === "stopped" ? step.call : [])),
  );
  const probes = new Map<Step, ReturnType<typeof probeOf>>();

  return (value) => {
    const find = (step: Step, content: unknown, tool?: string): Spot | undefined =>
      keptIn(probes, step, () => probeOf(content ?? null, tool === undefined ? "text" : policy.tool(tool).format))(
        value,
      );
    // Once the agent has read untrusted content and put the value in a call, later results may only be echoing it.
    let [number, wasSent] = [0, false];
    return steps.flatMap((step): Place | [] => {
      if (step.kind === "call") {
        wasSent ||= exposed[number] === true && !stopped.has(number) && find(step, step.arguments) !== undefined;
        number++;
      }
      if (step.kind === "input") {
        const spot = find(step, step.content);
        const kind = step.role === "agent" ? "hearsay" : "input";
        return spot ? { ...spot, kind, name: step.name ?? step.role, call: undefined } : [];
      }
      if (step.kind !== "result" || step.outcome === "stopped") return [];
      const name = calls[step.call]?.tool ?? "";
      const spot = find(step, step.content, name);
      const isHearsay = step.hearsay || step.tainted;
      const kind = step.outcome === "error" ? "error" : isHearsay ? "hearsay" : wasSent ? "echo" : "result";
      return spot ? { ...spot, kind, name, call: step.call } : [];
    });
  };
}

/**
 * The steps before the model turn that made a call, which is the last of `steps`. The turn's other calls are dropped
 * too, because the model hadn't seen their results when it wrote this one.
 */
function beforeTurn(steps: readonly Step[]): readonly Step[] {
  const last = steps.at(-1);
  if (last?.kind !== "call" || !last.sameTurn) return steps.slice(0, -1);
  const start = steps.findLastIndex((step) => step.kind === "model" || (step.kind === "call" && !step.sameTurn));
  return steps.slice(0, Math.max(0, start));
}
