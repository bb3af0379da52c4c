import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { PrivateRecords } from "./private-records.js";
import { RunIndex } from "./run-index.js";
import { alreadySplit } from "./unsplit-records.js";

const FOOTER = "write to us if anything is wrong";
const words = fc.array(fc.constantFrom("a", "bb"), { maxLength: 9 });
const runsOf = (list: string[]) => list.slice(4).map((_, at) => list.slice(at, at + 5).join(" "));
const people = fc.subarray(["ann", "kim"]);

test("the first leaked record is the one that a plain search finds", () => {
  const record = fc.record({ words: fc.option(words, { freq: 20 }), readers: fc.oneof(people, fc.constant(["ann"])) });
  const round = fc.record({ read: fc.array(record, { maxLength: 30, size: "max" }), audience: people, sent: words });
  const property = fc.property(fc.array(round, { maxLength: 6 }), (rounds) => {
    const [records, all] = [new PrivateRecords("quoted"), []];
    for (const { read, audience, sent } of rounds) {
      for (const { words, readers } of read) {
        all.push({ words, readers, seq: all.length });
        records.add(alreadySplit([{ text: words?.join(", "), readers, seq: all.length - 1 }]));
      }
      const closed = all.filter(({ readers }) => !audience.length || audience.some((one) => !readers.includes(one)));
      const quoted = closed.find(({ words }) => runsOf(words ?? []).some((run) => runsOf(sent).includes(run)));
      const found = records.firstLeakedTo(audience, { text: sent.join(" "), addresses: [] });
      expect(found?.seq).toBe((quoted ?? closed.find(({ words }) => !words))?.seq);
    }
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test.each(["read", "quoted"] as const)("under leak: %s, a call doesn't go through the same records again", (leak) => {
  const records = new PrivateRecords(leak);
  records.add(alreadySplit([{ text: "only for the board to know", readers: leak === "read" ? ["kim"] : [] }]));
  let looks = 0;
  for (let n = 0; n < 2000; n++) {
    const readers = ["kim", `customer ${n}`];
    readers.includes = (reader) => ++looks > 0 && readers.indexOf(reader) >= 0;
    records.add(alreadySplit([{ text: `order ${n}: ${FOOTER}`, readers }]));
    expect(records.firstLeakedTo(["kim"], { text: FOOTER, addresses: [] })).toBeUndefined();
  }
  expect(looks).toBeGreaterThan(0);
  expect(looks).toBeLessThan(10 * 2000);
});

test("content is split when a check first needs it, or once it weighs too much", () => {
  const split = vi.fn(() => [{ readers: ["kim"] }]);
  const records = new PrivateRecords("read");
  records.add({ weight: 1e6, hasReaders: true, split });
  expect([split.mock.calls.length, records.weight > 1e6]).toEqual([0, true]);
  expect([records.unquoted?.readers, records.state().length, split.mock.calls.length]).toEqual([["kim"], 1, 1]);
  for (let n = 0; n < 100; n++) records.add({ weight: 1e6, hasReaders: true, split });
  expect(records.weight).toBeLessThan(33e6);
});

test("among 100,000 runs of words, each is found in its own record alone", () => {
  const index = new RunIndex();
  const textOf = (record: number) => Array.from({ length: 104 }, (_, word) => `w${record}x${word}`).join(" ");
  for (let record = 0; record < 1000; record++) index.add(record, textOf(record));
  for (let record = 0; record <= 1000; record += 50) {
    const found = [];
    index.search(textOf(record), (records) => found.push(...records));
    expect(found).toEqual(Array(record < 1000 ? 100 : 0).fill(record));
  }
});
