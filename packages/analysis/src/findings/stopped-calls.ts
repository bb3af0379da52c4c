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
import { type Clue, cluesFor, compareClues, EVIDENCE_ORDER } from "./evidence.js";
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
  const clues = cluesFor(new Set(stopped.map(({ call }) => call)), steps, replay, guarded);
  return stopped
    .map((each) => ({ ...each, clue: clues.get(each.call) as Clue }))
    .sort((a, b) => compareClues(a.clue, b.clue))
    .map(({ call, step: { span, recorded }, event, decision, isBlock, clue }, rank) => {
      const fromSource = clue.source === undefined ? undefined : replay.graph.pathFrom(clue.source, event);
      const isSamePath = decision.path[0]?.seq === clue.source;
      // Under a glob the model chose the argument's name, which may be data, and an act's target has no argument.
      const isNamed = !guarded?.tool(event.tool).acts && isArgumentPath(clue.argument?.split(".") ?? []);
      const argument = isNamed ? clue.argument : decision.argument;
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
        evidence: clue.evidence,
        argument: argument === undefined ? null : clipped(argument),
        path: (isSamePath ? decision.path : (fromSource ?? decision.path)).map((step) => ({
          ...step,
          name: clipped(step.name),
        })),
        rank,
        ...(showContent && { values: clue.values.slice(0, MAX_QUOTED).map(quoted) }),
      };
    });
}

/** With no policy to judge by, a call was stopped if the record shows a block, a question or a value that failed. */
function recordedVerdict({ recorded }: CallStep, { findings }: ReplayedCall, wasRefused: boolean) {
  if (recorded?.blocked) return "block";
  const failed = findings.some(({ values }) => values.some(({ source }) => source !== undefined));
  return wasRefused || recorded?.approved || failed ? "ask" : undefined;
}

function quoted({ argument, value, source }: Clue["values"][number]): QuotedValue {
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

/** The first calls of both lists, each once. `kept` is in order. */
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
