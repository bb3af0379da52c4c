import fc from "fast-check";
import { expect, test } from "vitest";
import { adoptSubAgents } from "./sub-agents.js";

const span = (kind, start, length) => ({
  start: BigInt(start),
  end: BigInt(start + length),
  activity: { kind },
  parent: undefined,
  children: [],
});

test("an agent goes under the shortest call that lasts all through it, the first of equal ones", () => {
  const spans = fc.array(fc.tuple(fc.constantFrom("agent", "tool"), fc.nat(12), fc.integer({ min: 1, max: 12 })), {
    maxLength: 30,
    size: "max",
  });
  const property = fc.property(spans, (given) => {
    const nodes = given.map((each) => span(...each));
    adoptSubAgents(nodes);
    for (const agent of nodes.filter(({ activity }) => activity.kind === "agent")) {
      const [shortest] = nodes
        .filter(({ activity, start, end }) => activity.kind === "tool" && start <= agent.start && agent.end <= end)
        .sort((a, b) => Number(a.end - a.start - (b.end - b.start)));
      expect(agent.parent === shortest).toBe(true);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});
