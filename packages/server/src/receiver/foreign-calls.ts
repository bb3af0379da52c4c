import { ATTRIBUTE, type CallStep, type Json, type Step, type StepSpan } from "../../../core/src/index.js";
import {
  type GroupOptions,
  isFlagged,
  type Remarks,
  type Span,
  SpanGrouper,
  type StoredConversation,
} from "../../../traces/src/index.js";
import { signatureOf } from "../../../transcript/src/index.js";
import type { SpanLookup } from "../verdicts/observed-decisions.js";
import type { CallIdentity, FoundCalls } from "./found-calls.js";

interface ForeignOptions extends GroupOptions {
  /**
   * Earlier spans of these conversations were dropped from memory, so only message history can show what came before.
   */
  readonly forgotten: boolean;
  readonly spanAt: SpanLookup;
  /** Hears of the spans that no conversation could be made of. */
  readonly remarks: Remarks;
}

/** The calls in other instrumentation's spans. */
export function foreignCalls(
  spans: readonly Span[],
  { forgotten, spanAt, remarks, ...grouping }: ForeignOptions,
): FoundCalls[] {
  const grouper = new SpanGrouper(grouping);
  for (const span of spans) grouper.add(span);
  return Array.from(grouper.foreignConversations(remarks), (conversation) => {
    const { steps } = conversation;
    const lacksStart = forgotten && !opensWithHistory(steps);
    return {
      conversation: lacksStart ? { ...conversation, steps: [{ kind: "missing" }, ...steps] } : conversation,
      calls: identitiesIn(conversation, spanAt),
    };
  });
}

/** Whether the first model span was sent earlier turns, and with them every call that came before it. */
function opensWithHistory(steps: readonly Step[]): boolean {
  const firstSpan = steps.findIndex((step) => step.kind === "model" && step.span);
  const before = steps.slice(0, Math.max(firstSpan, 0));
  return before.some(({ kind }) => kind === "model") && before.every((step) => step.kind !== "call" || step.requested);
}

/**
 * A call is known by its spans, and by a name made of its id, tool and arguments for when a later trace repeats it as
 * history. A store's `.counted` file holds digests of these keys, so their spelling can't change.
 */
function identitiesIn({ id, labels: { service }, steps }: StoredConversation, spanAt: SpanLookup): CallIdentity[] {
  const repeats = new Map<string, number>();
  const numbered = (name: string): string => {
    repeats.set(name, (repeats.get(name) ?? 0) + 1);
    return `${name} ${repeats.get(name)}`;
  };
  const isMeasured = (place: StepSpan | undefined): boolean => {
    const span = spanAt(place);
    return span !== undefined && isFlagged(span, ATTRIBUTE.measured);
  };
  let turn: StepSpan | undefined;
  const identityOf = ({ tool, id: callId, arguments: args, toolSpans = [], requested }: CallStep): CallIdentity => {
    const ran = toolSpans.find(isMeasured) ?? toolSpans[0];
    const asked = requested?.index === undefined ? undefined : requested.span;
    const signatures = [requested?.written ? requested.written.arguments : args, args].map((each) =>
      signatureOf({ tool, arguments: each as Json | undefined }),
    );
    // History may repeat a call without its id, and a tool's span may spell the arguments its own way.
    const idless = [...new Set(signatures)].map((each) => numbered(`${service} in ${id} ${each}`));
    const name = callId === undefined ? (idless[0] ?? "") : numbered(`${service} id ${callId} ${signatures[0]}`);
    const spanKeys = [
      ...toolSpans.map(({ traceId, spanId }) => `span ${traceId} ${spanId} 0`),
      ...(asked ? [`span ${asked.traceId} ${asked.spanId} ${requested?.index}`] : []),
    ];
    // Some models reuse call ids, so a name is trusted only where no span of the call's own can settle it.
    // `unrun` marks a call that was counted from a model's span alone, before any tool span showed it running.
    const unrun = `unrun ${name}`;
    const unrunHere = [`${unrun} ${(requested?.span ?? ran)?.traceId}`, `${unrun} ${id}`];
    const earlier = asked ? unrunHere : [ran ? unrun : name];
    return {
      knownBy: [...idless.map((each) => `unrun ${each}`), ...spanKeys, ...earlier],
      marks: [...spanKeys, name, ...idless, ...(ran ? [] : [unrun, ...unrunHere])],
      leftOut: isMeasured(ran ?? turn) || isMeasured(asked),
      span: spanAt(ran),
    };
  };
  return steps.flatMap((step) => {
    if (step.kind === "model") turn = step.span;
    return step.kind === "call" ? identityOf(step) : [];
  });
}
