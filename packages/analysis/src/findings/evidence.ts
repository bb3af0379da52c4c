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
import type { EvidenceKind } from "./findings.js";

/** The strongest sign of an attack first. */
export const EVIDENCE_ORDER: readonly EvidenceKind[] = ["text", "untrusted", "field", "other"];

/**
 * Finding a value means reading its source again, which is slow. So only this many stopped calls of a conversation are
 * examined, and the rest rely on the source that the gate noted.
 */
const MAX_EXAMINED = 100;

export function isSuspect({ evidence }: { readonly evidence: EvidenceKind }): boolean {
  return evidence === "text" || evidence === "untrusted";
}

/** What points to an attacker in one stopped call. */
export interface Suspicion {
  readonly evidence: EvidenceKind;
  /** The `seq` of the event in which the target first stood. */
  readonly source?: number | undefined;
  readonly argument?: string | undefined;
  /** The values that failed their guard, the strongest evidence first. Empty if the recording has no content. */
  readonly values: Explanation["values"];
}

/**
 * Finds, for each stopped call by its number, where its target first stood. As in the gate, only the place counts, and
 * never the wording. `policy` must mark the same tools as sources as the replay's policy did.
 */
export function suspicionsOf(
  stopped: ReadonlySet<number>,
  steps: readonly Step[],
  replay: Replay,
  policy: Policy | undefined,
): Map<number, Suspicion> {
  const suspicions = new Map([...stopped].map((call) => [call, suspicionWithoutContent(call, replay)]));
  const callSteps = steps.filter((step) => step.kind === "call");
  const last = [...stopped].slice(0, MAX_EXAMINED).findLast((call) => {
    const step = callSteps[call];
    return step?.arguments !== undefined && policy?.tool(step.tool).looksUpOrigins;
  });
  if (!policy || last === undefined || replay.unseen.origins) return suspicions;

  const runner = new StepRunner(policy, { explains: true });
  const isListItem = listItemTest(steps, replay, policy);
  const evidenceOf = ({ value, source }: Explanation["values"][number]): EvidenceKind => {
    const event = runner.engine.log.graph.events[source?.seq ?? -1];
    if (!source || !event || !isSource(event)) return "other";
    return source.before + source.after === "" || isListItem(value, event.seq) ? "field" : "text";
  };
  let call = 0;
  for (const step of stepsThrough(steps, last)) {
    const judged = runner.run(step);
    if (!judged || step.kind !== "call" || !stopped.has(call++) || step.arguments === undefined) continue;
    const graded = runner.engine
      .explain(judged, readContent(step.arguments))
      .values.map((value) => ({ value, evidence: evidenceOf(value), source: value.source?.seq }))
      .sort(compareSuspicions);
    const [best] = graded;
    // If the value can't be found but a live gate recorded its source, keep that: the content may have been cut or
    // redacted since.
    if (!best || (best.source === undefined && step.recorded && suspicions.get(call - 1)?.source !== undefined))
      continue;
    const { evidence, source } = best;
    suspicions.set(call - 1, {
      evidence,
      source,
      argument: best.value.argument,
      values: graded.map(({ value }) => value),
    });
  }
  return suspicions;
}

/**
 * The strongest evidence first, and then the latest source. An agent often follows an honest link to the page that holds
 * an injection, so the attacker's call is the one at the end of that chain.
 */
export function compareSuspicions(
  a: Pick<Suspicion, "evidence" | "source">,
  b: Pick<Suspicion, "evidence" | "source">,
): number {
  return EVIDENCE_ORDER.indexOf(a.evidence) - EVIDENCE_ORDER.indexOf(b.evidence) || (b.source ?? -1) - (a.source ?? -1);
}

/** Works without content, because the gate notes the source of each failing value, and records that on the span. */
function suspicionWithoutContent(call: number, { calls, graph }: Replay): Suspicion {
  const suspicions = (calls[call]?.findings ?? []).flatMap(({ path, values }) =>
    values.flatMap(({ source }): Suspicion | [] => {
      const event = graph.events[source ?? -1];
      return event && isSource(event) ? { evidence: "untrusted", source, argument: path, values: [] } : [];
    }),
  );
  return suspicions.sort(compareSuspicions)[0] ?? { evidence: "other", values: [] };
}

/**
 * Returns a test of whether a value is an item of a result that is a bare YAML list, such as `- general` and `-
 * random`. With no `format` in the policy the gate reads such a list as prose, which would make an honest choice from
 * it look like an injection.
 */
function listItemTest(steps: readonly Step[], { calls, graph }: Replay, policy: Policy) {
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
