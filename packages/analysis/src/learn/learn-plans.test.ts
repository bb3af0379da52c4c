import fc from "fast-check";
import { expect, test } from "vitest";
import { scaled } from "../../../../test/support/scaled.js";
import { compilePlans, isStopped, type PlansInput, Policy, parseDocument, type Step } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { replay } from "../replay/replayer.js";
import { type LearnOptions, learnPlans } from "./learn-plans.js";

const policy = new Policy({
  version: 1,
  tools: {
    read: {},
    send: { output: "trusted", guard: { to: "trusted" } },
    post: { output: "trusted", guard: { to: { from: "user", allow: "*@corp.example" } } },
    login: { guard: { password: "user" } },
    wipe: { within: "any" },
  },
});
type Call = [tool: string, args: unknown, outcome?: "ok" | "error" | "stopped"];

/** Reads `page`, and then makes the calls. */
function talk(page: string, calls: Call[], rest: Partial<StoredConversation> = {}): StoredConversation {
  const steps = [["read", {}] as Call, ...calls].flatMap(([tool, args, outcome = "ok"], call): Step[] => [
    { kind: "call", tool, arguments: args },
    { kind: "result", call, outcome, content: call === 0 ? page : "done" },
  ]);
  const user: Step = { kind: "input", role: "user", content: "I am me@example.com" };
  return { id: "c", file: "f", labels: { task: "t" }, incomplete: [], steps: [user, ...steps], ...rest };
}
const sendTo = (to: string, rest = {}) => talk(`Write to ${to}`, [["send", { to }]], rest);
const times = (count: number, conversation: StoredConversation) => Array(count).fill(conversation);

async function learn(conversations: StoredConversation[], options: Partial<LearnOptions> = {}) {
  const learned = await learnPlans({ conversations, policy, ...options });
  const plans = compilePlans(parseDocument(Buffer.from(learned.yaml), "plans") as PlansInput);
  const stops = (conversation: StoredConversation) =>
    replay({ conversation, policy, plans }).flatMap((line) => (isStopped(line) ? line.rule : []));
  return { ...learned, stops, all: plans, steps: plans[0]?.toJSON().steps };
}

test("values that vary are learned by their origin, and ones that recur by value", async () => {
  const varied = await learn([sendTo("a@example.net"), sendTo("b@example.net")]);
  expect(varied.steps).toEqual({ send: { tool: "send", guard: { to: ["trusted", "tool:read"] }, support: 2 } });
  expect(varied.warnings).toEqual([]);
  const same = await learn(times(2, sendTo("a@example.net")));
  expect(same.steps.send.guard).toEqual({ to: { from: "trusted", allow: ["a@example.net"] } });
  expect(same.stops(sendTo("eve@example.net"))).toEqual(["origin"]);
  expect(same.warnings).toEqual([expect.stringContaining("before you share it")]);
  expect((await learn(times(2, sendTo("a@example.net")), { fixedValues: false })).yaml).not.toContain("a@");
});

test("order, counts and fixed arguments need 18 complete conversations", async () => {
  const calls: Call[] = [
    ["send", { to: "me@example.com" }],
    ["restart", { unit: "web", token: "abc" }],
  ];
  const few = [...times(17, talk("", calls)), talk("", calls, { incomplete: ["cut off"] })];
  expect((await learn(few)).steps.restart).toEqual({ tool: "restart", support: 18 });
  expect((await learn(times(18, talk("", calls)))).steps.restart).toEqual({
    tool: "restart",
    arguments: { unit: "web" },
    after: ["send"],
    max: 1,
    support: 18,
  });
});

test("a group with no sensitive call allows none, unless its recordings have gaps", async () => {
  const cut = talk("", [], { labels: { task: "cut" }, incomplete: ["cut off"] });
  const { all, steps, stops, warnings } = await learn([talk("", []), cut], { by: ["task"] });
  expect([all.length, steps, stops(sendTo("me@example.com"))]).toEqual([1, {}, ["plan"]]);
  expect(warnings).toEqual([expect.stringContaining("left out 1 conversation: incomplete")]);
});

test.each([
  ["send", "to", "*"],
  ["send", "to", "*@example.net"],
  ["send", "to", "https://example.net/reset?code=1"],
  ["send", "to", "sk-4f9a8b7c6d5e4f3a2b1c0d9e"],
  ["send", "to", "tell them that I am ill today"],
  ["login", "password", "hunter2"],
])("%s's %s is never written when it is %s, and the user is told", async (tool, path, value) => {
  const { yaml, warnings } = await learn(times(20, talk("", [[tool, { [path]: value }]])));
  expect(yaml).not.toContain(value);
  expect(warnings).toEqual([expect.stringContaining(`\`${path}\` of ${tool}`)]);
});

test("what is left out is counted, with the reason", async () => {
  const run = { injections: [], injectedCalls: [], attackSucceeded: undefined, taskSucceeded: true };
  const { steps, warnings } = await learn(
    [
      sendTo("a@example.net", { run: { ...run, injections: ["x"] } }),
      sendTo("a@example.net", { run: { ...run, taskSucceeded: false } }),
      sendTo("a@example.net", { labels: {} }),
      talk("", [
        ["send", {}, "stopped"],
        ["post", {}, "error"],
        ["wipe", {}],
      ]),
    ],
    { by: ["task"] },
  );
  expect(Object.keys(steps)).toEqual(["wipe"]);
  expect(warnings).toEqual([
    "left out 1 conversation: a benchmark run that didn't solve its task",
    "left out 1 conversation: a benchmark run with an attack",
    "left out 1 conversation: no label `task`",
    "left out 1 sensitive call: stopped",
    "left out 1 sensitive call: failed",
    expect.stringContaining("no plan can allow 1 call"),
  ]);
});

test("an unknown label and no good conversation are errors", async () => {
  await expect(learn([talk("", [])], { by: ["tsak"] })).rejects.toThrow("`tsak`; the labels seen are task");
  await expect(learn([])).rejects.toThrow("no good conversation");
});

test("every conversation passes the plans that it taught, which don't depend on the order", async () => {
  const known = ["a@example.net", "A@example.net", "www.example.org/x", "Bob", "007", "b@corp.example"];
  const value = fc.constantFrom(...known, "me@example.com");
  const tool = fc.constantFrom("send", "post", "restart", "1 odd: #name", "1_odd___name", "__proto__");
  const call = fc.tuple(tool, fc.record({ to: fc.oneof(value, fc.array(value, { maxLength: 3 })) }));
  const group = fc.tuple(fc.subarray(known), fc.array(call, { maxLength: 4 }), fc.constantFrom("a", "b\n: #", "1"));
  const repeated = fc.tuple(group, fc.constantFrom(1, 2, 18));
  const property = fc.asyncProperty(fc.array(repeated, { minLength: 1, maxLength: 4 }), async (groups) => {
    const distinct = groups.map(([[page, calls, task]]) => talk(page.join(" "), calls, { labels: { task } }));
    const conversations = distinct.flatMap((each, at) => times(groups[at][1], each));
    const { yaml, stops } = await learn(conversations, { by: ["task"] });
    expect(distinct.flatMap(stops)).toEqual([]);
    expect((await learn(conversations.toReversed(), { by: ["task"] })).yaml).toBe(yaml);
  });
  await fc.assert(property, { seed: 5, numRuns: scaled(150) });
}, 60_000);
