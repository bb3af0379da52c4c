import {
  type Explanation,
  isSource,
  keptIn,
  type Policy,
  parseValues,
  type Replay,
  readContent,
  type Step,
  StepRunner,
} from "../../../core/src/index.js";
import { stepsThrough } from "../check/stops.js";
import { probeOf } from "../explain/text-probe.js";
import { notationOf } from "../tools/notation.js";
import type { Evidence } from "./findings.js";

export const EVIDENCE_ORDER: readonly Evidence[] = ["text", "untrusted", "field", "other"];

/** Finding a value reads its source again, so the later calls of a conversation go by what the gate noted. */
const MAX_EXAMINED = 100;

export function isSuspect({ evidence }: { readonly evidence: Evidence }): boolean {
  return evidence === "text" || evidence === "untrusted";
}

/** What points to an attacker in one stopped call. */
export interface Clue {
  readonly evidence: Evidence;
  /** The `seq` of the event in which the target first stood. */
  readonly source?: number | undefined;
  readonly argument?: string | undefined;
  /** The values that failed, the most telling first. Empty if the recording has no content. */
  readonly values: Explanation["values"];
}

/**
 * Finds where the targets of these stopped calls first stood. It goes by place alone and never by wording, as the gate
 * does. `policy` must have the same sources as the one that the replay used.
 */
export function cluesFor(
  stopped: ReadonlySet<number>,
  steps: readonly Step[],
  replay: Replay,
  policy: Policy | undefined,
): Map<number, Clue> {
  const clues = new Map([...stopped].map((call) => [call, clueWithoutContent(call, replay)]));
  const callSteps = steps.filter((step) => step.kind === "call");
  const last = [...stopped].slice(0, MAX_EXAMINED).findLast((call) => {
    const step = callSteps[call];
    return step?.arguments !== undefined && policy?.tool(step.tool).looksUpOrigins;
  });
  if (!policy || last === undefined || replay.unseen.origins) return clues;

  const runner = new StepRunner(policy, { explains: true });
  const isListed = listTest(steps, replay, policy);
  const evidenceOf = ({ value, source }: Explanation["values"][number]): Evidence => {
    const event = runner.engine.log.graph.events[source?.seq ?? -1];
    if (!source || !event || !isSource(event)) return "other";
    return source.before + source.after === "" || isListed(value, event.seq) ? "field" : "text";
  };
  let call = 0;
  for (const step of stepsThrough(steps, last)) {
    const judged = runner.run(step);
    if (!judged || step.kind !== "call" || !stopped.has(call++) || step.arguments === undefined) continue;
    const graded = runner.engine
      .explain(judged, readContent(step.arguments))
      .values.map((value) => ({ value, evidence: evidenceOf(value), source: value.source?.seq }))
      .sort(compareClues);
    const [best] = graded;
    // A live gate's record holds even where the content was cut or redacted afterwards.
    if (!best || (best.source === undefined && step.recorded && clues.get(call - 1)?.source !== undefined)) continue;
    const { evidence, source } = best;
    clues.set(call - 1, { evidence, source, argument: best.value.argument, values: graded.map(({ value }) => value) });
  }
  return clues;
}

/**
 * The strongest evidence first, and then the latest source. An agent often follows an honest link to the page that holds
 * an injection, so the attacker's call is the one at the end of that chain.
 */
export function compareClues(a: Pick<Clue, "evidence" | "source">, b: Pick<Clue, "evidence" | "source">): number {
  return EVIDENCE_ORDER.indexOf(a.evidence) - EVIDENCE_ORDER.indexOf(b.evidence) || (b.source ?? -1) - (a.source ?? -1);
}

/** The gate notes where each failing value first stood, and a span keeps that. */
function clueWithoutContent(call: number, { calls, graph }: Replay): Clue {
  const clues = (calls[call]?.findings ?? []).flatMap(({ path, values }) =>
    values.flatMap(({ source }): Clue | [] => {
      const event = graph.events[source ?? -1];
      return event && isSource(event) ? { evidence: "untrusted", source, argument: path, values: [] } : [];
    }),
  );
  return clues.sort(compareClues)[0] ?? { evidence: "other", values: [] };
}

/**
 * With no `format` in the policy, the gate takes a bare YAML list, such as one of channels, for prose. Returns a test of
 * whether a value is an item of such a result.
 */
function listTest(steps: readonly Step[], { calls, graph }: Replay, policy: Policy) {
  const probes = new Map<number, ReturnType<typeof probeOf> | null>();
  const probeAt = (seq: number): ReturnType<typeof probeOf> | null => {
    const event = graph.events[seq];
    if (event?.kind !== "result" || policy.tool(event.tool).format) return null;
    const result = steps.find((step) => step.kind === "result" && calls[step.call]?.event.seq === event.call);
    const content = result?.kind === "result" ? result.content : undefined;
    const isList = typeof content === "string" && content.startsWith("- ") && notationOf(content) === "yaml";
    return isList ? probeOf(content, "yaml") : null;
  };
  return (text: string, seq: number): boolean =>
    parseValues(text).some((value) => keptIn(probes, seq, () => probeAt(seq))?.(value)?.isWholeField);
}
