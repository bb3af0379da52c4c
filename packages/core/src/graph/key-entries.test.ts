import fc from "fast-check";
import { expect, test } from "vitest";
import { ANY_KEY } from "./events.js";
import { KeyEntries } from "./key-entries.js";

test("offers that wait give the entries that filing each at once would", () => {
  const key = fc.nat(120).map(String);
  const step = fc.record({
    offered: fc.uniqueArray(key, { maxLength: 60, size: "max" }),
    sought: fc.array(fc.oneof(key, fc.constant(ANY_KEY))),
  });
  const property = fc.property(fc.array(step), fc.constantFrom(70, 1_000), (steps, capacity) => {
    const entries = new KeyEntries<string>(capacity);
    const plain = new Map<string, string>();
    for (const [n, { offered, sought }] of steps.entries()) {
      const update = (entry = ""): string => `${entry} ${n}`;
      entries.offer(offered, update);
      for (const each of offered) {
        const kept = plain.size < capacity || plain.has(each) ? each : ANY_KEY;
        plain.set(kept, update(plain.get(kept)));
      }
      expect(sought.map((each) => entries.get(each))).toEqual(sought.map((each) => plain.get(each)));
    }
  });
  fc.assert(property, { seed: 16, numRuns: 300 });
});
