import { expect, test } from "vitest";
import { scaled } from "../../../../test/support/scaled.js";
import type { SpanNode } from "../span-tree/trace-tree.js";
import { AgentRun, SpansRead } from "./agent-run.js";

const CALLS = scaled(10_000);

function toolSpan({ n, start = 10 * n, recorder = "framework", id = undefined, outcome = "ok" }): SpanNode {
  const call = { kind: "tool", tool: "get_status", id, arguments: { n }, outcome, result: `r${n}` };
  const activity = { kind: "tool", recorder, call, spans: [{ spanId: `${recorder} ${n} ${outcome}` }] };
  return { traceId: "t", start: BigInt(start), end: BigInt(start + 5), activity, parent: undefined, children: [] };
}

const each = (make, length = CALLS) => Array.from({ length }, (_, n) => make(n));

test.each([
  ["no ids", each((n) => toolSpan({ n })), CALLS, 1],
  ["one id for all", each((n) => toolSpan({ n, id: "call_0" })), CALLS, 1],
  [
    "a second instrumentation's spans after all of the first's",
    [...each((n) => toolSpan({ n })), ...each((n) => toolSpan({ n, start: 10 * n + 5, recorder: "mcp" }))],
    CALLS,
    2,
  ],
  [
    "two instrumentations and 500 calls at once",
    ["framework", "mcp"].flatMap((recorder) => each((n) => toolSpan({ n, start: 0, recorder }), 500)),
    500,
    2,
  ],
  [
    "each call stopped, and run after all the others",
    [
      ...each((n) => toolSpan({ n, id: `c${n}`, outcome: "stopped" })),
      ...each((n) => toolSpan({ n, id: `c${n}`, start: 10 * (CALLS + n) })),
    ],
    CALLS,
    2,
  ],
])("a long run with %s counts each call once", (_, nodes, count, spansEach) => {
  const run = new AgentRun(new SpansRead());
  run.readSpans(nodes);
  const calls = run.entries.flatMap((entry) => entry.calls);
  const argumentsOfSpans = calls.map((call) => call.nodes.map(({ activity }) => activity.call.arguments.n));
  expect(argumentsOfSpans).toEqual(each((n) => Array(spansEach).fill(n), count));
});
