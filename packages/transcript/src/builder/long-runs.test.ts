import { expect, test } from "vitest";
import { Histories } from "../span-tree/histories.js";
import { partsOf } from "../span-tree/part.js";
import { Builder, buildFromMessages } from "./builder.js";

// Each test counts how often the fields of its input are read. Twice the input may take twice the reads, not four times.

let reads = 0;
const counted = (fields) =>
  new Proxy(fields, {
    get(target, key) {
      reads++;
      return target[key];
    },
  });
const each = (length, make) => Array.from({ length }, (_, n) => make(n));
const poll = () => counted({ tool: "get_status", arguments: {} });
const USER = { role: "user", content: "Wait for the job." };

function expectLinear(build: (size: number) => { kind: string }[]): void {
  const [small, large] = [300, 600].map((size) => {
    reads = 0;
    expect(build(size).filter(({ kind }) => kind === "call")).toHaveLength(size);
    return reads;
  });
  expect(small).toBeGreaterThan(300);
  expect(large / small).toBeLessThan(2.3);
}

/** A span with no `activity` is the application's own. */
function stepsOf(spans) {
  const records = spans.map(({ id, parent, start, end = start + 1, activity }, index) => {
    const spanId = id ?? `span ${index}`;
    const whole = activity && counted({ recorder: "one", spans: [{ traceId: "t", spanId }], ...activity });
    return [spanId, counted({ parentSpanId: parent, start: BigInt(start), end: BigInt(end), activity: whole })];
  });
  const builder = new Builder();
  for (const { roots } of partsOf("t", new Map(records))) builder.read(roots);
  return builder.takeSteps("end");
}

const tool = () => ({
  kind: "tool",
  call: counted({ kind: "tool", tool: "get_status", arguments: {}, outcome: "ok" }),
});
const prompt = (...messages) => new Histories().add([USER, ...messages]);

test.each<[string, (size: number) => object[]]>([
  [
    "equal calls in one turn, which the next prompt repeats",
    (size) => [
      { start: 0, activity: { kind: "model", calls: each(size, poll) } },
      ...each(size, (n) => ({ start: 10 + 2 * n, activity: tool() })),
      { start: 1e6, activity: { kind: "model", history: prompt({ role: "assistant", calls: each(size, poll) }) } },
    ],
  ],
  [
    "tool spans whose ids aren't the model's",
    (size) => [
      { start: 0, activity: { kind: "model", calls: each(size, (n) => counted({ ...poll(), id: `asked ${n}` })) } },
      ...each(size, (n) => ({ start: 10 + 2 * n, activity: { ...tool(), call: { ...tool().call, id: `ran ${n}` } } })),
    ],
  ],
  [
    "agents inside one another",
    (size) =>
      each(size, (n) => [
        { id: `${n}`, parent: `${n - 1}`, start: 4 * n, end: 1e6, activity: { kind: "agent", history: prompt() } },
        { parent: `${n}`, start: 4 * n + 1, activity: tool() },
      ]).flat(),
  ],
  [
    "jobs that each start the next",
    (size) =>
      each(size, (n) => [
        { id: `${n}`, parent: `${n - 1}`, start: 4 * n, end: 1e6 },
        { parent: `${n}`, start: 4 * n + 1, activity: tool() },
      ]).flat(),
  ],
])("the work on %s is linear", (_, spansOf) => {
  expectLinear((size) => stepsOf(spansOf(size)));
});

test("the work on results that come in another order than their calls is linear", () => {
  expectLinear((size) => {
    const calls = each(size, (n) => ({ tool: "get_status", id: `${n}` }));
    const results = calls.map(({ id }) => counted({ role: "tool", id, outcome: "ok", content: "running" }));
    return buildFromMessages([USER, { role: "assistant", calls }, ...results.reverse()]).steps;
  });
});
