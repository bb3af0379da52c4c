import fc from "fast-check";
import { expect, test } from "vitest";
import { scaled } from "../../../../test/support/scaled.js";
import type { Span } from "../spans/span.js";
import { InputError, WorkError } from "./input-error.js";
import { InputWarnings } from "./input-warnings.js";
import type { SliceReaders } from "./read-ahead.js";
import { readFile } from "./read-file.js";
import { readSpanLines } from "./span-lines.js";

const json = JSON.stringify;
const request = (...spans: object[]) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
const span = (id: number) => ({ traceId: "ab", spanId: `${id + 1}`, name: "é😀" });
const printed = (id: number) => ({
  name: "chat",
  context: { trace_id: "0xab", span_id: `0x${id + 1}` },
  attributes: {},
});

const line = fc.oneof(
  { weight: 12, arbitrary: fc.nat(99).map((id) => json(request(span(id)))) },
  fc.nat(99).map((id) => json(printed(id))),
  fc.nat(99).map((id) => json(request(span(id)), null, 1)),
  fc.nat(70).map((length) => json(request(span(0))).slice(0, length)),
  {
    weight: 4,
    arbitrary: fc.constantFrom(
      ...["", "  ", "[", "]", "}", '{"a":', '{"a": {}', ' "b": 1}', "starting up", "\ufeff{}", "{}", '{"a": "}'],
      json(request()),
      json(request(span(1), {})),
      ` ${json(request(span(2)))}`,
      json(request(span(3))) + json(request(span(4))),
      json({ role: "user", content: "Hello" }),
      json({ messages: [{ role: "user", content: "Hello" }] }),
    ),
  },
);

async function* chunksOf(text: string, size: number, failure?: Error) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  if (failure) throw failure;
}

/** What is read, with the spans in the order of their places. */
async function read(bytes: AsyncIterable<Uint8Array>, isAhead: boolean) {
  const spans: { place: number; span: Span }[] = [];
  const others: unknown[] = [];
  let [last, passed, linesAhead] = [0, 0, 0];
  const readers: SliceReaders = {
    isSpilling: true,
    nextPlace: () => ++last,
    passSlice(place) {
      passed = place + 0.5;
    },
    async readSlice(slice, file, place) {
      // Some slices take longer than those after them.
      if (place % 3 === 0) await new Promise(setImmediate);
      const lines = readSpanLines(slice, file, (span) => spans.push({ place, span }));
      linesAhead += lines.lines;
      return lines;
    },
  };
  const warnings = new InputWarnings(({ message }) => others.push(message));
  for await (const batch of readFile("file", bytes, warnings, isAhead ? readers : undefined)) {
    for (const found of batch) "steps" in found ? others.push(found) : spans.push({ place: passed, span: found });
  }
  return { found: { spans: spans.sort((a, b) => a.place - b.place).map(({ span }) => span), others }, linesAhead };
}

test("reading slices ahead changes no span, conversation or warning, nor their order", async () => {
  let linesAhead = 0;
  const lines = fc.array(line, { maxLength: 40, size: "max" });
  const [ends, sizes] = [fc.constantFrom("\n", "\r\n"), fc.integer({ min: 30, max: 600 })];
  const property = fc.asyncProperty(lines, ends, sizes, fc.boolean(), async (given, end, size, isCutOff) => {
    const bytes = () => chunksOf(given.join(end), size, isCutOff ? new InputError("it is cut off") : undefined);
    const ahead = await read(bytes(), true);
    expect(ahead.found).toEqual((await read(bytes(), false)).found);
    linesAhead += ahead.linesAhead;
  });
  await fc.assert(property, { seed: 5, numRuns: scaled(2000) });
  expect(linesAhead).toBeGreaterThan(500);
});

test("a slice that fails ends the reading, and isn't taken for a bad part of the file", async () => {
  const readSlice = () => Promise.reject(new WorkError("the disk is full"));
  const readers = { isSpilling: true, nextPlace: () => 0, passSlice() {}, readSlice };
  const bytes = chunksOf(`${json(request(span(0)))}\n`.repeat(20), 100);
  const batches = readFile("file", bytes, new InputWarnings(), readers)[Symbol.asyncIterator]();
  await expect(batches.next()).rejects.toThrow("the disk is full");
});
