import { type HrTime, ROOT_CONTEXT, type SpanContext, TraceFlags, type Tracer, trace } from "@opentelemetry/api";
import { LRUCache } from "lru-cache";
import { ATTRIBUTE } from "../../../core/src/index.js";
import type { VerdictSpan } from "../../../server/src/index.js";
import type { Telemetry } from "../telemetry/start-telemetry.js";

const MAX_WAITING = 32_768;
const NANOS = 1_000_000_000n;

/**
 * Exports the receiver's verdicts as spans of the agent's own service, where a search for that service finds them.
 * Undefined if traces aren't exported.
 *
 * @param onLost Called with the number of verdicts that didn't fit in the queue, or whose export failed.
 */
export function verdictExporter(
  telemetry: Telemetry,
  onLost: (count: number) => void,
): ((service: string, verdict: VerdictSpan) => void) | undefined {
  let waiting = 0;
  const providerFor = telemetry.providersByService(MAX_WAITING, (count, failed) => {
    waiting -= count;
    if (failed) onLost(count);
  });
  if (!providerFor) return undefined;
  const tracers = new LRUCache<string, Tracer>({
    max: 256,
    memoMethod: (service) => providerFor(service).getTracer("spangate.verdicts"),
  });
  return (service, { name, parent, time, attributes, links }) => {
    // Half of the queue is kept for stopped calls, so that a flood of other verdicts can't crowd them out.
    const room = attributes[ATTRIBUTE.rule] === undefined ? MAX_WAITING / 2 : MAX_WAITING;
    if (waiting >= room) return onLost(1);
    const startTime: HrTime = [Number(time / NANOS), Number(time % NANOS)];
    const linked = links.map((link) => ({ context: contextOf(link), attributes: link.attributes }));
    const under = trace.setSpanContext(ROOT_CONTEXT, contextOf(parent));
    const span = tracers.memo(service).startSpan(name, { startTime, attributes, links: linked }, under);
    if (span.spanContext().traceFlags & TraceFlags.SAMPLED) waiting++;
    span.end(startTime);
  };
}

function contextOf({ traceId, spanId }: VerdictSpan["parent"]): SpanContext {
  return { traceId, spanId, traceFlags: TraceFlags.SAMPLED, isRemote: true };
}
