import { Histories } from "../../../transcript/src/index.js";
import { ForeignTrace } from "../foreign-spans/foreign-trace.js";
import { routePart } from "./link-parts.js";
import { unpackForeignSpan } from "./packed-span.js";
import { byKey, countOrder, type Sink, type Streams, timeOrder } from "./records.js";
import { Tallies } from "./tallies.js";

/** Splits each trace into its parts, and sends each toward its group. */
export function splitTraces(lines: Iterable<string>, sink: Sink): void {
  const tallies = new Tallies();
  for (const [traceId, records] of byKey<"trace">(lines, readRecord)) {
    const trace = new ForeignTrace(traceId, new Histories());
    for (const { value } of records) {
      if ("attributes" in value) trace.add(value);
      else trace.addOwn(value.own);
    }
    for (const [index, part] of trace.split((tally) => tallies.add(tally, "")).entries())
      routePart(part, `${timeOrder(part.start)}${timeOrder(part.end)}${traceId}.${countOrder(index)}`, sink);
  }
  tallies.send(sink);
}

function readRecord(text: string): Streams["trace"] {
  return text[0] === "{" ? JSON.parse(text) : unpackForeignSpan(text);
}
