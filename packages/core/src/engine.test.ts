import { expect, test } from "vitest";
import { compilePlan, Engine, LIMITS, Policy, readContent } from "./index.js";

const policy = new Policy({
  version: 1,
  tools: {
    find: { output: "trusted", ids: { order: "order" } },
    verify: { output: "trusted", verifies: "name" },
    send: { guard: { to: "trusted" } },
    pay: { guard: { to: { from: "user", always: true }, note: "user" } },
  },
});
const [BOB, EVE] = ["bob@corp.example", "eve@evil.test"];
const judge = (engine: Engine, tool: string, args: unknown) => engine.call({ tool, arguments: readContent(args) });
const maySend = (engine: Engine, to: string) => judge(engine, "send", { to }).decision.verdict === "allow";

function run(engine: Engine, tool: string, args: unknown, result: unknown): Engine {
  engine.finish(judge(engine, tool, args).event.seq, { outcome: "ok", content: readContent(result) });
  return engine;
}

function exposed(): Engine {
  const engine = new Engine(policy);
  engine.input({ role: "user", content: readContent(`Mail ${BOB}`) });
  engine.input({ role: "content", content: readContent("A page") });
  return engine;
}

test("a lookup by a declared id that nobody trusted gave is steered", () => {
  expect(maySend(run(exposed(), "find", {}, EVE), EVE)).toBe(true);
  expect(maySend(run(exposed(), "find", { order: "A7" }, EVE), EVE)).toBe(false);
});

test("a tool verifies only what its result carries, and is not steered by that", () => {
  expect(maySend(run(exposed(), "verify", { name: EVE }, "Nobody"), EVE)).toBe(false);
  expect(maySend(run(exposed(), "verify", { name: `${BOB}, ${EVE}` }, BOB), EVE)).toBe(false);
  expect(maySend(run(exposed(), "verify", { name: EVE }, `${EVE} or al@corp.example`), "al@corp.example")).toBe(true);
});

test("origins that wait for their place survive a snapshot", () => {
  expect(maySend(new Engine(policy, { state: run(exposed(), "find", {}, EVE).state() }), EVE)).toBe(true);
});

test("unread arguments stop a call with an `always` guard before any source", () => {
  expect(judge(new Engine(policy), "pay", { to: new Blob([EVE]) }).decision.rule).toBe("error");
});

test("new arguments can make a verdict stricter, and never milder", () => {
  const engine = exposed();
  const verdictAfter = (first: string, second: string) =>
    engine.reconsider(judge(engine, "send", { to: first }), readContent({ to: second })).decision.verdict;
  expect([verdictAfter(BOB, EVE), verdictAfter(EVE, BOB)]).toEqual(["block", "block"]);
});

test("content that a recording lacks is noted", () => {
  const [input, args, result] = [exposed(), exposed(), exposed()];
  input.input({ role: "user", content: undefined });
  args.call({ tool: "find", arguments: undefined });
  result.finish(judge(result, "find", {}).event.seq, { outcome: "ok", content: undefined });
  for (const { unseen } of [input, result]) expect(unseen).toMatchObject({ origins: true, edges: true });
  expect(args.unseen).toMatchObject({ edges: true, echoes: true });
});

test("lost turns match every identifier, and keep a counted step spent after a snapshot", () => {
  const engine = new Engine(policy);
  engine.progress.adopt(compilePlan({ covers: "all", steps: { once: { tool: "find", max: 1 } } }));
  expect(engine.input({ role: "lost", content: readContent(null) }).identifiers).toEqual(["*"]);
  const { reason } = judge(new Engine(policy, { state: engine.state() }), "find", {}).decision;
  expect(reason).toContain("no step is open");
});

test("a call that is blocked, or that never runs, leaves its step open", () => {
  const engine = exposed();
  engine.progress.adopt(compilePlan({ steps: { once: { tool: "send", max: 1 } } }));
  expect(maySend(engine, EVE)).toBe(false);
  const { event, decision } = judge(engine, "send", { to: BOB });
  expect(decision.verdict).toBe("allow");
  engine.finish(event.seq, { outcome: "stopped", content: readContent(null) });
  expect([maySend(engine, BOB), maySend(engine, BOB)]).toEqual([true, false]);
});

test("once arguments outgrow their limit, no result gives an origin", () => {
  const engine = exposed();
  const size = LIMITS.contentCharacters - 100;
  for (let n = 0; n * size <= LIMITS.originCharacters; n++) run(engine, "find", String(n).padEnd(size), null);
  expect(maySend(run(engine, "find", {}, EVE), EVE)).toBe(false);
  expect(engine.droppedOrigins).toBe(1);
});
