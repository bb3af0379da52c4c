import { digest, keptIn } from "../../../core/src/index.js";
import { heldBytesOf, isLogRecord, isOwnSpan, type Span, textIn } from "../../../traces/src/index.js";
import { callerLinkIn, conversationIdOf, observeSpan } from "../../../transcript/src/index.js";
import { type Packed, pack, unpack } from "../threads/packed.js";

/**
 * A span or a log record while it waits: what it takes to group it, and the rest packed for the thread that judges it.
 */
export interface HeldSpan extends PackedSpan, Pick<Span, "traceId" | "spanId" | "parentSpanId" | "end"> {
  /** About how much memory it takes unpacked. */
  readonly bytes: number;
  readonly conversationId: string | undefined;
  /** The other trace that it links to. */
  readonly callerTraceId: string | undefined;
  readonly service: string | undefined;
  readonly kind:
    | "tool call"
    | "model call without content"
    | "logged prompt"
    | "logged answer"
    | "other step"
    | "unrelated";
}

export interface PackedSpan {
  readonly own: Packed<Omit<Span, "resource" | "scope">>;
  readonly resource: Shared<Span["resource"]>;
  readonly scope: Shared<Span["scope"]>;
}

/** A value that many spans share. It is wrapped in an object, so that copying them to a thread copies it only once. */
interface Shared<Value> {
  readonly packed: Packed<Value>;
}

/** A longer name is held as a digest, since each span has its own copy. */
const MAX_NAME = 256;

export function toHeldSpans(spans: readonly Span[], conversationKeys: readonly string[]): HeldSpan[] {
  const shared = new Map<unknown, Shared<never>>();
  const share = <Value>(value: Value): Shared<Value> => keptIn(shared, value, () => ({ packed: pack(value as never) }));
  const digests = new Map<string, string>();
  const short = (name: string | undefined): string | undefined =>
    name === undefined || name.length <= MAX_NAME ? name : keptIn(digests, name, () => digest(name, 32));
  return spans.map((span) => {
    const { resource, scope, ...own } = span;
    const { traceId, spanId, parentSpanId, end, attributes, links } = span;
    return {
      traceId,
      spanId,
      parentSpanId,
      end,
      bytes: heldBytesOf(span),
      conversationId: short(
        conversationIdOf(attributes, conversationKeys) ?? conversationIdOf(resource, conversationKeys),
      ),
      callerTraceId: callerLinkIn(traceId, links)?.traceId,
      service: short(textIn(resource["service.name"])),
      kind: kindOf(span),
      own: pack(own),
      resource: share(resource),
      scope: share(scope),
    };
  });
}

export function unpackSpans(spans: readonly PackedSpan[]): Span[] {
  const values = new Map<Shared<unknown>, unknown>();
  const open = <Value>(shared: Shared<Value>): Value => keptIn(values, shared, () => unpack(shared.packed)) as Value;
  return spans.map(({ own, resource, scope }) =>
    Object.assign(unpack(own), { resource: open(resource), scope: open(scope) }),
  );
}

function kindOf(span: Span): HeldSpan["kind"] {
  if (isLogRecord(span)) return span.name.endsWith(".message") ? "logged prompt" : "logged answer";
  const seen = observeSpan(span);
  if (!seen) return isOwnSpan(span) ? "other step" : "unrelated";
  if (seen.kind === "tool") return "tool call";
  return seen.kind === "model" && !span.failed && !seen.calls ? "model call without content" : "other step";
}
