import { expect, test } from "vitest";
import { Policy, type Step } from "../../../core/src/index.js";
import { analyze, graphOf, InputError, type StoredConversation } from "../index.js";

const call = (tool: string, args: object = {}): Step => ({ kind: "call", tool, arguments: args });
const result = (index: number): Step => ({ kind: "result", call: index, outcome: "ok", content: "ok" });
const policy = new Policy({
  version: 1,
  tools: {
    read_email: {},
    save_note: { output: "trusted", writes: "note:{name}" },
    read_note: { output: "trusted", reads: "note:{name}" },
    "get_*": { output: "trusted" },
    send_email: { sensitive: true },
  },
});
const delayed: StoredConversation = {
  id: "c1",
  file: "a.json",
  labels: {},
  incomplete: [],
  steps: [
    { kind: "input", role: "user", content: "Go" },
    ...[call("read_email"), result(0), call("save_note", { name: "n" }), result(1)],
    ...[call("get_weather"), call("get_calendar"), result(2), result(3)],
    ...[call("read_note", { name: "n" }), result(4), call("send_email")],
  ],
};

test("a note brings a source from 13 hops to 5", async () => {
  const figures = {
    decoupled: 1,
    rate: 1,
    interval: [0.2065, 1],
    medianSequence: 13,
    medianInfluence: 5,
    medianGap: 8,
    maxGap: 8,
  };
  expect(await analyze({ conversations: [delayed], policy })).toMatchObject({
    ...{ conversations: 1, toolCalls: 6, sinks: 1, pairs: 1, warnings: [] },
    ...{ full: figures, conservative: figures },
  });
  expect(graphOf({ conversation: delayed, policy }).mapEdges(5, 14, (_, { kind }) => kind)).toEqual(["state"]);
});

test("the conservative graph has no result edges", async () => {
  const steps = [call("read_email"), result(0), ...["get_a", "get_b", "get_c"].map((tool) => call(tool))];
  steps.push(result(1), result(2), result(3), call("send_email"));
  const { full, conservative } = await analyze({ conversations: [{ ...delayed, steps }], policy });
  expect([full.medianSequence, full.medianInfluence, conservative.medianInfluence]).toEqual([9, 5, 7]);
});

test("with no policy the draft tells sources and sinks, and a warning says so", async () => {
  const steps = [call("read_email"), result(0), call("send_email")];
  const { sinks, pairs, basis, warnings } = await analyze({ conversations: [{ ...delayed, steps }] });
  expect([sinks, pairs, basis.draft]).toEqual([1, 1, 1]);
  expect(warnings).toEqual([expect.stringContaining("draft of `spangate init`")]);
});

test("calls shared with another branch count once, and no pairs give null figures", async () => {
  expect(await analyze({ conversations: [{ ...delayed, sharedCalls: 6 }], policy })).toMatchObject({
    toolCalls: 0,
    pairs: 0,
    full: { decoupled: 0, rate: null, interval: null, medianSequence: null, medianGap: null, maxGap: null },
  });
});

test("injected sources are the run's, whatever the policy trusts", async () => {
  const run = { injectedCalls: [4], attackSucceeded: true, taskSucceeded: true };
  expect(await analyze({ conversations: [{ ...delayed, run }, delayed], policy, sources: "injected" })).toMatchObject({
    pairs: 1,
    full: { medianSequence: 2 },
    warnings: [expect.stringContaining("not a benchmark's run")],
  });
  await expect(analyze({ conversations: [delayed], sources: "injected" })).rejects.toThrow(InputError);
});

test("what the recordings lack is counted", async () => {
  const lacking: StoredConversation = {
    ...delayed,
    incomplete: ["spans are missing"],
    steps: [{ kind: "call", tool: "a" }],
  };
  expect((await analyze({ conversations: [lacking, lacking], policy })).warnings).toEqual([
    "2 conversations (first c1): incomplete: spans are missing",
    expect.stringContaining("identifier and state edges may be missing"),
  ]);
});
