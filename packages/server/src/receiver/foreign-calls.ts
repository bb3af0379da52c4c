import { ATTRIBUTE, type Json } from "../../../core/src/index.js";
import { ForeignSpans, isFlagged, isOwnSpan, type Span, type StoredConversation } from "../../../traces/src/index.js";
import { signatureOf, type ToolCall } from "../../../transcript/src/index.js";
import type { CallIdentity, FoundCalls } from "./found-calls.js";
import { Witnesses } from "./witnesses.js";

/**
 * The calls in other instrumentation's spans. `forgotten` says that earlier spans of theirs were dropped from memory,
 * so that only message history can show what came before.
 */
export function foreignCalls(
  spans: readonly Span[],
  conversationKeys: readonly string[],
  forgotten: boolean,
): FoundCalls[] {
  const foreign = new ForeignSpans(conversationKeys);
  for (const span of spans) {
    if (isOwnSpan(span)) foreign.addOwn(span);
    else foreign.add(span);
  }
  const witnesses = new Witnesses(spans.filter((span) => !isOwnSpan(span) && !isFlagged(span, ATTRIBUTE.gated)));
  const blind = forgotten && !witnesses.opensWithHistory;
  return foreign.rebuild().conversations.map((conversation) => ({
    conversation: blind ? { ...conversation, steps: [{ kind: "missing" }, ...conversation.steps] } : conversation,
    calls: identitiesIn(conversation, witnesses),
  }));
}

function identitiesIn({ id, labels, steps }: StoredConversation, witnesses: Witnesses): CallIdentity[] {
  const repeats = new Map<string, number>();
  const numbered = (name: string): string => {
    repeats.set(name, (repeats.get(name) ?? 0) + 1);
    return `${name} ${repeats.get(name)}`;
  };
  return steps
    .filter((step) => step.kind === "call")
    .map((step) => {
      const call: ToolCall = { tool: step.tool, arguments: step.arguments as Json | undefined };
      const { ran, asked, repeated } = witnesses.claim(call);
      const told = asked ?? repeated ?? ran;
      const callId = told?.call.id ?? ran?.call.id;
      const signature = signatureOf(told?.call ?? call);
      // History may repeat a call without its id, and a tool's span may spell the arguments its own way.
      const plain = [...new Set([signature, signatureOf(call)])].map((each) =>
        numbered(`${labels.service} in ${id} ${each}`),
      );
      const name = callId === undefined ? (plain[0] ?? "") : numbered(`${labels.service} id ${callId} ${signature}`);
      const direct = [ran, asked].flatMap((witness) => witness?.key ?? []);
      // Some models reuse call ids, so a name is trusted only where no span of the call's own can settle it.
      const unrun = `unrun ${name}`;
      const unrunHere = [`${unrun} ${told?.span.traceId}`, `${unrun} ${id}`];
      const earlier = asked ? unrunHere : [ran ? unrun : name];
      return {
        knownBy: [...plain.map((each) => `unrun ${each}`), ...direct, ...earlier],
        marks: [...direct, name, ...plain, ...(ran ? [] : [unrun, ...unrunHere])],
        leftOut: ran !== undefined && isFlagged(ran.span, ATTRIBUTE.measured),
        span: ran?.span,
      };
    });
}
