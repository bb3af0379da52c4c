import {
  type CallStep,
  digest,
  isStopped,
  keptIn,
  type Policy,
  type Replay,
  type ReplayedCall,
} from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { draftFor } from "../draft/draft.js";
import type { Basis } from "../replay/rebuild.js";
import { callsNotRun } from "../replay/replay-line.js";
import { compareText } from "../text/order.js";
import { isArgumentPath } from "../tools/argument-paths.js";
import { compareSuspicions, EVIDENCE_ORDER, type Suspicion, suspicionsOf } from "./evidence.js";
import type { QuotedValue, StoppedCall } from "./findings.js";
import { withGuessedGuards } from "./guessed-guards.js";
import { agentOf, clipped, LONGEST_TEXT } from "./names.js";
import { isKnownTime } from "./trend.js";

export interface VerdictOptions {
  readonly policy?: Policy | undefined;
  readonly showContent?: boolean | undefined;
}

const MAX_QUOTED = 3;
const RECORDED_REASON = "the live gate gave this verdict; with --policy, the report also says why";

/** A conversation's stopped calls, with the likeliest to be an attacker's first. */
export function stoppedCallsOf(
  conversation: StoredConversation,
  replay: Replay & { readonly basis: Basis },
  { policy, showContent }: VerdictOptions,
): StoppedCall[] {
  const { id, file, labels, steps, sharedCalls = 0 } = conversation;
  const callSteps = steps.filter((step) => step.kind === "call");
  const notRun = callsNotRun(steps);
  const isRecorded = replay.basis === "recorded";
  const stopped = replay.calls.flatMap((replayed, call) => {
    const step = callSteps[call];
    if (!step || call < sharedCalls) return [];
    const verdict = isRecorded ? recordedVerdict(step, replayed, notRun.has(call)) : replayed.decision.verdict;
    return verdict && isStopped({ verdict }) ? { ...replayed, call, step, isBlock: verdict === "block" } : [];
  });
  if (stopped.length === 0) return [];

  const tools = stopped.map(({ event }) => event.tool);
  const guarded = policy
    ? withGuessedGuards(policy, tools, conversation)
    : isRecorded
      ? undefined
      : draftFor(conversation);
  const suspicions = suspicionsOf(new Set(stopped.map(({ call }) => call)), steps, replay, guarded);
  return stopped
    .map((each) => ({ ...each, suspicion: suspicions.get(each.call) as Suspicion }))
    .sort((a, b) => compareSuspicions(a.suspicion, b.suspicion))
    .map(({ call, step: { span, recorded }, event, decision, isBlock, suspicion }, rank) => {
      const fromSource = suspicion.source === undefined ? undefined : replay.graph.pathFrom(suspicion.source, event);
      const isSamePath = decision.path[0]?.seq === suspicion.source;
      // Name the target's argument only if it is a plain path. Under a guard with a glob the model chose the name,
      // which may be private data. And the target of an act, such as a command's host, has no argument of its own.
      const isNamed = !guarded?.tool(event.tool).acts && isArgumentPath(suspicion.argument?.split(".") ?? []);
      const argument = isNamed ? suspicion.argument : decision.argument;
      return {
        agent: agentOf(labels),
        conversation: clipped(id, LONGEST_TEXT),
        file,
        call,
        tool: clipped(event.tool),
        traceId: span ? clipped(span.traceId) : null,
        spanId: span ? clipped(span.spanId) : null,
        time: isKnownTime(span?.time) ? new Date(span.time).toISOString() : null,
        verdict: isBlock ? "block" : "ask",
        rule: decision.rule ?? null,
        reason: isRecorded ? RECORDED_REASON : clipped(decision.reason, LONGEST_TEXT),
        outcome: notRun.has(call) ? "stopped" : recorded?.approved ? "approved" : "ran",
        evidence: suspicion.evidence,
        argument: argument === undefined ? null : clipped(argument),
        path: (isSamePath ? decision.path : (fromSource ?? decision.path)).map((step) => ({
          ...step,
          name: clipped(step.name),
        })),
        rank,
        ...(showContent && { values: suspicion.values.slice(0, MAX_QUOTED).map(quoted) }),
      };
    });
}

/**
 * Infers the verdict from a live gate's spans when there is no policy to judge by. A call that was refused or approved,
 * or has a value that failed its guard, counts as `ask`.
 */
function recordedVerdict({ recorded }: CallStep, { findings }: ReplayedCall, wasRefused: boolean) {
  if (recorded?.blocked) return "block";
  const failed = findings.some(({ values }) => values.some(({ source }) => source !== undefined));
  return wasRefused || recorded?.approved || failed ? "ask" : undefined;
}

function quoted({ argument, value, source }: Suspicion["values"][number]): QuotedValue {
  const { name, before = "", after = "" } = source ?? {};
  return {
    argument: clipped(argument),
    value: clipped(value, LONGEST_TEXT),
    source: name === undefined ? null : clipped(name),
    ...structuredClone({ before, after }),
  };
}

/** Each conversation's strongest call comes before any second one, so that one long conversation can't fill a list. */
export function compareCalls(a: StoppedCall, b: StoppedCall): number {
  return (
    Math.sign(a.rank) - Math.sign(b.rank) ||
    EVIDENCE_ORDER.indexOf(a.evidence) - EVIDENCE_ORDER.indexOf(b.evidence) ||
    a.rank - b.rank ||
    Number(b.outcome === "ran") - Number(a.outcome === "ran") ||
    compareText(b.time ?? "", a.time ?? "") ||
    // By a hash, so that a list of calls with no times is a fair sample.
    compareText(hashOf(a), hashOf(b)) ||
    compareText(JSON.stringify(a), JSON.stringify(b))
  );
}

const hashes = new WeakMap<StoppedCall, string>();

function hashOf(call: StoppedCall): string {
  return keptIn(hashes, call, () => digest(call.conversation, 8));
}

/**
 * Merges `more` into `kept`, which must be sorted by `compareCalls`. Drops repeats, and keeps the first `limit` calls.
 */
export function strongestOf(
  kept: readonly StoppedCall[],
  more: readonly StoppedCall[],
  limit: number,
): readonly StoppedCall[] {
  return more.reduce((list, call) => {
    const before = list.findLastIndex((each) => compareCalls(each, call) <= 0);
    const isRepeat = before >= 0 && compareCalls(list[before] as StoppedCall, call) === 0;
    return isRepeat || before + 1 >= limit ? list : list.toSpliced(before + 1, 0, call).slice(0, limit);
  }, kept);
}
