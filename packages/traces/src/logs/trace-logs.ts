import { append, isObject, keptIn } from "../../../core/src/index.js";
import type { ForeignSpan, SpanView } from "../../../transcript/src/index.js";
import { textIn } from "../spans/span.js";
import { contentKeyOf, type LogRecord, MOVED_CONTENT } from "./log-record.js";
import { withMessageEvents } from "./message-events.js";
import { withMovedContent } from "./moved-content.js";

/** As much of a log record as the join needs. */
export type ForeignRecord = Pick<
  LogRecord,
  "isLogRecord" | "spanId" | "parentSpanId" | "name" | "start" | "end" | "attributes"
> & { readonly service: string | undefined };

export function toForeignRecord({ spanId, parentSpanId, name, start, end, attributes, resource }: LogRecord) {
  const service = textIn(resource["service.name"]);
  return { isLogRecord: true, spanId, parentSpanId, name, start, end, attributes, service } satisfies ForeignRecord;
}

type Event = SpanView["events"][number];

interface HeldRecord extends Pick<ForeignRecord, "start" | "end" | "service"> {
  readonly event: Event;
}

/** Some copies of a record have its time only to the microsecond. */
const SAME_TIME_NANOS = 1000n;

/** Holds one trace's log records until they are joined to their spans. They may come in any order, and repeated. */
export class TraceLogs {
  readonly #bySpan = new Map<string, HeldRecord[]>();
  readonly #keys = new Set<string>();
  /** By content. Each prompt repeats the messages of the one before, and this keeps one copy of each. */
  readonly #events = new Map<string, Event>();

  add(record: ForeignRecord): void {
    const { spanId, parentSpanId, name, attributes, start, end, service } = record;
    if (this.#keys.size === this.#keys.add(spanId).size) return;
    const event = keptIn(this.#events, contentKeyOf(record), () => ({ name, attributes }));
    append(this.#bySpan, parentSpanId, { event, start, end, service });
  }

  /** The span as it would be if its instrumentation had written the content there. */
  joinTo(span: ForeignSpan): ForeignSpan {
    const events = inOrder(this.#bySpan.get(span.spanId) ?? []);
    const messages = events.filter(({ name }) => name !== MOVED_CONTENT);
    const restored = events.filter(({ name }) => name === MOVED_CONTENT).reduce(withMovedContent, span);
    return messages.length > 0 ? withMessageEvents(restored, messages) : restored;
  }

  /**
   * The records that no span used. `wasRead` says whether a span used its records, and is told whether they include a
   * model's answer.
   */
  leftOut(wasRead: (spanId: string, hasAnswer: boolean) => boolean): readonly Pick<HeldRecord, "service" | "start">[] {
    return [...this.#bySpan].flatMap(([spanId, held]) => (wasRead(spanId, held.some(isAnswer)) ? [] : held));
  }
}

/** Whether the record is a model's answer. No other record has any of these attributes. */
function isAnswer({ event: { attributes } }: HeldRecord): boolean {
  return (
    isObject(attributes.message) || (attributes.finish_reason ?? attributes["gen_ai.output.messages"]) !== undefined
  );
}

/** Sorts by time, keeping the order of arrival where times are equal, and drops copies of a record. */
function inOrder(held: readonly HeldRecord[]): Event[] {
  const sorted = held.toSorted((a, b) => Number(a.start - b.start) || Number(a.end - b.end));
  const repeats = ({ event, start }: HeldRecord, before: HeldRecord | undefined): boolean =>
    before?.event === event && start - before.start < SAME_TIME_NANOS;
  return sorted.filter((each, at) => !repeats(each, sorted[at - 1])).map(({ event }) => event);
}
