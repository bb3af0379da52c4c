import { compilePlan, type PlanInput, Policy, type SavedPolicy } from "../../../core/src/index.js";
import { type Packed, type PackedList, pack, packList, unpack } from "../threads/packed.js";
import type { ObservedDecision } from "../verdicts/observed-decisions.js";
import { type CountedChanges, CountedDraft } from "./counted-calls.js";
import type { DigestTable } from "./digest-set.js";
import { type PackedSpan, unpackSpans } from "./held-span.js";
import { type Judged, type JudgeOptions, judge } from "./judge.js";

export type PackedOptions = Packed<{
  readonly policy: readonly [saved: SavedPolicy, source: string] | undefined;
  readonly plans: readonly PlanInput[] | undefined;
  readonly conversationKeys: readonly string[];
}>;

export interface JudgeInput {
  readonly spans: readonly PackedSpan[];
  readonly forgotten: boolean;
  readonly counted: readonly DigestTable[];
  readonly options: PackedOptions;
}

export interface JudgeOutput extends CountedChanges, Omit<Judged, "decisions"> {
  readonly decisions: PackedList<ObservedDecision>;
}

/** Each task carries the options, so a thread never reads a file, and a reload needs no message of its own. */
export function packOptions({ policy, plans, conversationKeys }: JudgeOptions): PackedOptions {
  return pack({
    policy: policy && ([policy.save(), policy.source] as const),
    plans: plans?.map((plan) => plan.toJSON()),
    conversationKeys,
  });
}

let latest: { readonly packed: PackedOptions; readonly options: JudgeOptions } | undefined;

/** `judge`, as a thread runs it. */
export function judgeTask({ spans, forgotten, counted, options: packed }: JudgeInput): JudgeOutput {
  if (latest?.packed !== packed) latest = { packed, options: unpackOptions(packed) };
  const draft = new CountedDraft(counted);
  const { decisions, ...rest } = judge(unpackSpans(spans), forgotten, draft, latest.options);
  return { ...draft.changes(), ...rest, decisions: packList(decisions) };
}

function unpackOptions(packed: PackedOptions): JudgeOptions {
  const { policy, plans, conversationKeys } = unpack(packed);
  return { policy: policy && Policy.restore(...policy), plans: plans?.map(compilePlan), conversationKeys };
}
