import { Histories } from "../../../transcript/src/index.js";
import { ForeignTrace } from "../foreign-spans/foreign-trace.js";
import { Remarks } from "../foreign-spans/remarks.js";
import { routePart } from "./link-parts.js";
import { unpackForeign } from "./packed-span.js";
import { byKey, countOrder, emitRemarks, type Sink, type Streams, timeOrder } from "./records.js";

/** Splits each trace into its parts, and sends each toward its group. */
export function splitTraces(lines: Iterable<string>, sink: Sink): void {
  const remarks = new Remarks();
  for (const [traceId, records] of byKey<"trace">(lines, readRecord)) {
    const trace = new ForeignTrace(traceId, new Histories());
    for (const { value } of records) {
      if ("isLogRecord" in value) trace.addLogRecord(value);
      else if ("attributes" in value) trace.add(value);
      else trace.addOwn(value.own);
    }
    for (const [index, part] of trace.split(remarks).entries())
      routePart(part, `${timeOrder(part.start)}${timeOrder(part.end)}${traceId}.${countOrder(index)}`, sink);
  }
  emitRemarks(sink, remarks);
}

function readRecord(text: string): Streams["trace"] {
  return text[0] === "{" ? JSON.parse(text) : unpackForeign(text);
}
