import { decodeJson } from "../../../core/src/index.js";
import { ObjectReader } from "../formats/object-reader.js";
import type { Span } from "../spans/span.js";

/** Lines whose spans were read apart from the rest of their file. */
export interface SpanLines {
  readonly lines: number;
  readonly bytes: number;
  /** They are in a format that is printed among a program's other output. */
  readonly amongLogs: boolean;
}

const NEWLINE = 0x0a;

/**
 * Reads the spans at the start of some whole lines from the middle of a file. It goes on while each line is one JSON
 * object that holds only good spans, since such a line means the same whatever came before it. The rest, from the first
 * line that is broken, needs a warning or belongs to a message log, is left to the reader that goes through the file in
 * order.
 */
export function readSpanLines(bytes: Buffer, file: string, take: (span: Span) => void): SpanLines {
  let hasProblem = false;
  let amongLogs = false;
  const skip = (): void => {
    hasProblem = true;
  };
  const expectLogs = (): void => {
    amongLogs = true;
  };
  const reader = new ObjectReader({ file, skip, skipOnce: skip, expectLogs });
  const read = { lines: 0, bytes: 0, amongLogs };
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, read.bytes)) {
    const text = bytes.toString("utf8", read.bytes, end);
    const value = text[0] === "{" ? decodeJson(text) : undefined;
    if (value === undefined && text.trim() !== "") break;
    const found = value === undefined ? [] : reader.read(value);
    if (hasProblem || reader.isInLog || !found.every((item) => "spanId" in item)) break;
    // The first line must show all that the lines tell about their file, since the warnings depend on when that is
    // known.
    if (read.lines === 0 ? found.length === 0 : amongLogs !== read.amongLogs) break;
    for (const span of found) take(span);
    read.lines++;
    read.bytes = end + 1;
    read.amongLogs = amongLogs;
  }
  return read;
}
