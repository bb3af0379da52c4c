import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { scaled } from "../../../../test/support/scaled.js";
import { Remarks } from "../foreign-spans/remarks.js";
import { InputWarnings } from "../input/input-warnings.js";
import type { Attributes, Span } from "../spans/span.js";
import { BoundedGrouper } from "./bounded-grouper.js";
import { SpanGrouper } from "./span-grouper.js";
import type { StoredConversation } from "./stored-conversation.js";

const json = JSON.stringify;
const call = (id: number) => ({ type: "tool_call", name: "read", id: `call${id}`, arguments: { id } });
const asks = (id: number) => ({ role: "assistant", parts: [call(id)] });
const exchange = (id: number) => [asks(id), { role: "tool", tool_call_id: `call${id}`, content: `mail ${id}` }];
const model = (earlier: number[], id: number): Attributes => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.input.messages": json([{ role: "user", content: "Go" }, ...earlier.flatMap(exchange)]),
  "gen_ai.output.messages": json([asks(id)]),
});

function span(trace: number, id: number, start: number, attributes: Attributes, more: Partial<Span> = {}): Span {
  const ids = { traceId: trace.toString(16).padStart(32, "0"), spanId: `s${id}`, parentSpanId: undefined };
  const rest = { failed: false, statusMessage: undefined, droppedAttributes: 0, events: [], links: [], resource: {} };
  const times = { start: BigInt(start), end: BigInt(start + 1) };
  return { ...ids, ...rest, ...times, name: "span", scope: "a", file: `f${id}`, attributes, ...more };
}

async function conversationsOf(grouper: BoundedGrouper) {
  const conversations = [...(await grouper.conversations())] as StoredConversation[];
  await grouper.close();
  return conversations;
}

async function expectSame(spans: readonly Span[], spillBytes: number, threads = 1) {
  const options = { conversationKeys: ["ticket"] };
  // Work with no script starts no thread, and still has the partitions that threads would share.
  const work = { finish: (conversation: StoredConversation) => conversation, script: () => undefined, settings() {} };
  const whole = new SpanGrouper(options);
  const bounded = new BoundedGrouper({ ...options, spillBytes, threads, work });
  for (const each of spans) for (const grouper of [whole, bounded]) grouper.add(each);
  const inMemory = vi.spyOn(SpanGrouper.prototype, "add");
  const conversations = (await conversationsOf(bounded)).map(
    (each) => (each as unknown as { result: StoredConversation }).result,
  );
  expect(inMemory).not.toHaveBeenCalled();
  inMemory.mockRestore();
  const remarks = new Remarks();
  expect(conversations).toEqual([...whole.conversations(remarks)]);
  expect(bounded.remarks.warnings()).toEqual(remarks.warnings());
  expect([...bounded.remarks.unreadable()]).toEqual([...remarks.unreadable()]);
  expect(bounded.remarks.nothingRead(new InputWarnings())).toEqual(remarks.nothingRead(new InputWarnings()));
  return conversations;
}

const callId = fc.nat(5);
const activity = fc.oneof(
  fc.constantFrom<Attributes>(
    {},
    { "gen_ai.operation.name": "invoke_agent" },
    { "gen_ai.operation.name": "chat" },
    { "spangate.gated": true },
    { ...model([], 0), "gen_ai.tool.definitions": json([{ name: "read" }]) },
  ),
  { weight: 2, arbitrary: fc.tuple(fc.array(callId, { maxLength: 2 }), callId).map((given) => model(...given)) },
  fc.tuple(callId, fc.option(fc.nat(2), { freq: 2 })).map(([id, seq]) => ({
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "read",
    "gen_ai.tool.call.id": `call${id}`,
    ...(seq !== null && {
      "spangate.schema": 1,
      "spangate.segment": "a",
      "spangate.event": "call",
      "spangate.seq": seq,
    }),
  })),
);
const named = fc.constantFrom<Attributes>(
  ...Array(8).fill({}),
  ...["c", "c (2)", 'é\t"\n\ud800'].map((id) => ({ "gen_ai.conversation.id": id })),
  { ticket: "c" },
);
const anySpan = fc
  .tuple(fc.nat(14), fc.nat(4), fc.nat(20), activity, named, fc.option(fc.nat(4), { freq: 2 }), fc.nat(1))
  .map(([trace, id, start, attributes, name, parent, service]) =>
    span(
      trace,
      id,
      start - 5,
      { ...attributes, ...name },
      {
        parentSpanId: parent === null ? undefined : `s${parent}`,
        resource: service ? { "service.name": "a" } : {},
      },
    ),
  );

test("any tangle of traces, ids and calls gives the same conversations and warnings through temporary files", async () => {
  const spans = fc.array(anySpan, { minLength: 8, maxLength: 50, size: "max" });
  await fc.assert(
    fc.asyncProperty(
      spans,
      fc.constantFrom(0, 3_000),
      fc.constantFrom(1, 2),
      async (...given) => void (await expectSame(...given)),
    ),
    { seed: 7, numRuns: scaled(200) },
  );
});

test("a long chain of traces that each continue the last is one conversation", async () => {
  const chain = Array.from({ length: 700 }, (_, at) => span(at + 1, 0, at * 2, model(at > 0 ? [at - 1] : [], at)));
  expect(await expectSame(chain.reverse(), 0)).toHaveLength(1);
});

test("runs keep their order and their numbers when there are too many ids to remember", async () => {
  const grouper = new BoundedGrouper({ spillBytes: 100 });
  const early = [..."aabcabca"].flatMap(
    (id) => grouper.add({ id, file: "f", labels: {}, steps: [], incomplete: [] }) ?? [],
  );
  expect(early).toHaveLength(3);
  expect([...early, ...(await conversationsOf(grouper))].map(({ id }) => id).join(" ")).toBe(
    "a a#2 b c a#3 b#2 c#2 a#4",
  );
});

test.each([Infinity, 0])(
  "arguments nested deeper than the stack cost no call, with %d bytes in memory",
  async (limit) => {
    const deep = `{"a":${"[".repeat(20_000)}${"]".repeat(20_000)}}`;
    const asking = `[{"role":"assistant","parts":[{"type":"tool_call","name":"read","id":"c","arguments":${deep}}]}]`;
    const grouper = new BoundedGrouper({ spillBytes: limit });
    grouper.add(span(1, 1, 0, { ...model([], 0), "gen_ai.output.messages": asking }));
    grouper.add(span(1, 2, 2, { "gen_ai.tool.name": "read", "gen_ai.tool.call.arguments": deep }));
    grouper.add(span(1, 3, 4, { ...model([], 1), "gen_ai.input.messages": asking, other: JSON.parse(deep) }));
    const steps = (await conversationsOf(grouper)).flatMap((conversation) => conversation.steps);
    expect(steps.filter(({ kind }) => kind === "call")).toHaveLength(2);
  },
);

test("a gateway's trace joins the one that it links to", async () => {
  const caller = span(1, 1, 0, { "gen_ai.tool.name": "read" });
  const links = [{ traceId: caller.traceId, spanId: caller.spanId, attributes: {} }];
  const gateway = { ...span(2, 2, 5, { "gen_ai.tool.name": "read", "gen_ai.tool.call.result": "text" }), links };
  const results = (await expectSame([gateway, caller], 1)).map(({ steps }) =>
    steps.filter(({ kind }) => kind === "result"),
  );
  expect(results).toMatchObject([[{ content: "text" }]]);
});
