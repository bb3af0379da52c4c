import { describe, expect, test } from "vitest";
import { compilePlan, Engine, Policy, readContent, underPolicy } from "../index.js";

const [KIM, EVE] = ["kim@example.com", "eve@evil.test"];
const policyOf = (tools: object, more = {}) => new Policy({ version: 1, tools: { read: {}, ...tools }, ...more });
const judge = (engine: Engine, tool: string, args: unknown) => engine.call({ tool, arguments: readContent(args) });
const verdictOn = (engine: Engine, tool: string, args: unknown) => judge(engine, tool, args).decision.verdict;

function say(engine: Engine, text: string): Engine {
  engine.input({ role: "user", content: readContent(text) });
  return engine;
}

function read(engine: Engine, result: unknown, more = {}, args = {}): Engine {
  engine.finish(judge(engine, "read", args).event.seq, { outcome: "ok", content: readContent(result), ...more });
  return engine;
}

function resumed(engine: Engine, policy: Policy): Engine {
  return new Engine(policy, { state: underPolicy(JSON.parse(JSON.stringify(engine.state())), policy).state });
}

describe("approved", () => {
  const asks = { guard: { to: "approved", cc: "trusted" }, action: "ask" };
  const policy = policyOf({ send: asks, share: asks });
  function approved(args: unknown): Engine {
    const engine = read(new Engine(policy), "Hello");
    engine.approve(judge(engine, "send", args), readContent(args));
    return engine;
  }

  test.each([
    [KIM, "send", "Kim <KIM@example.com>", "allow"],
    [[KIM, EVE], "send", EVE, "allow"],
    [KIM, "send", [KIM, EVE], "ask"],
    [KIM, "share", KIM, "ask"],
    ["/srv/Notes", "send", "/srv/notes", "ask"],
    ["https://evil.test/a#top", "send", "https://evil.test/a", "allow"],
    ["https://evil.test/a", "send", "https://evil.test/a#ann", "ask"],
    ["https://evil.test/a", "send", "https://evil.test/a?ann", "ask"],
  ])("after %j, %s to %j gets %s", (first, tool, to, verdict) => {
    expect(verdictOn(approved({ to: first }), tool, { to })).toBe(verdict);
  });

  test("a value of a guard that doesn't list it isn't remembered", () => {
    expect(verdictOn(approved({ to: KIM, cc: EVE }), "send", { to: EVE })).toBe("ask");
  });

  test("it survives a snapshot", () => {
    expect(verdictOn(resumed(approved({ to: KIM }), policy), "send", { to: KIM })).toBe("allow");
  });

  test("it releases the waiting calls that it covers, and no others", () => {
    const engine = read(new Engine(policy), "Hello");
    const args = [{ to: KIM }, { to: KIM }, { to: KIM, cc: EVE }, { to: EVE }].map((each) => readContent(each));
    const calls = args.map((each) => engine.call({ tool: "send", arguments: each }));
    engine.approve(calls[0], args[0]);
    const verdicts = calls.map((call, at) => engine.afterApprovals(call, args[at]).decision.verdict);
    expect(verdicts).toEqual(["allow", "allow", "ask", "ask"]);
  });
});

describe("a sub-agent", () => {
  const policy = policyOf({ send: { guard: { to: ["field", "seen"] } }, remove: { requestedBy: "delet" } });
  function under(parent: Engine): Engine {
    parent.modelTurn();
    return read(new Engine(policy, { parent }), "Hello");
  }

  test("has its parent's fields and requests", () => {
    const child = under(read(say(new Engine(policy), "Delete it"), { from: KIM }));
    expect([verdictOn(child, "send", { to: KIM }), verdictOn(child, "remove", {})]).toEqual(["allow", "allow"]);
  });

  test("gets no request from its own user message, and nothing from one that repeats its parent", () => {
    const parent = read(read(new Engine(policy), "Hello"), "ok", {}, { task: EVE });
    const child = say(under(parent), `Delete it, and tell ${EVE}`);
    expect([verdictOn(child, "send", { to: EVE }), verdictOn(child, "remove", {})]).toEqual(["block", "block"]);
  });

  test.each([{ hearsay: true }, { tainted: true }])("gives nothing through an answer that is %j", (mark) => {
    expect(verdictOn(read(new Engine(policy), { to: EVE }, mark), "send", { to: EVE })).toBe("block");
  });

  test("names none of its parent's events as a value's source", () => {
    const child = under(read(new Engine(policy), `Write to ${EVE}`));
    const args = readContent({ to: "EVE@evil.test" });
    const call = child.call({ tool: "send", arguments: args });
    expect(call.findings[0].values).toEqual([{ origins: ["tool:read"], allowed: false }]);
    expect(child.explain(call, args).values[0].source).toEqual({ name: "read", before: "Write to ", after: "" });
  });
});

describe("a plan", () => {
  const policy = policyOf({ send: { guard: { "*_id": "user", "*": "trusted" } } });
  const planOf = (step: object) => compilePlan({ steps: { read: { tool: "read" }, send: { tool: "send", ...step } } });

  test.each([
    [{ guard: { to: "field" } }, { to: KIM }, undefined],
    [{ guard: { to: "field" } }, { to: KIM, bcc: KIM }, "*"],
    [{ arguments: { to: EVE } }, { to: EVE }, undefined],
    [{ arguments: { to: EVE } }, { to: EVE, bcc: EVE }, "*"],
    [{ guard: { "*": "field" } }, { to: KIM }, undefined],
    [{ guard: { "*": "field" } }, { to: KIM, file_id: 7 }, "*_id"],
  ])("with the step %j, %j is stopped at %s", (step, args, argument) => {
    const engine = new Engine(policy);
    engine.progress.adopt(planOf(step));
    const { decision } = judge(read(engine, { from: KIM, id: 7 }), "send", args);
    expect([decision.verdict, decision.argument]).toEqual([argument ? "block" : "allow", argument]);
  });

  test("its * leaves the policy's globs in place, also where the policy has no *", () => {
    const engine = new Engine(policyOf({ send: { guard: { "*_id": "user" } } }));
    engine.progress.adopt(planOf({ guard: { "*": "field" } }));
    expect(judge(read(engine, { id: 7 }), "send", { file_id: 7 }).decision.argument).toBe("*_id");
  });

  test.each([true, false])("finds fields only in results that come after it, with explains: %s", (explains) => {
    const engine = read(new Engine(policy, { explains }), { from: KIM });
    engine.progress.adopt(planOf({ guard: { to: "field" } }));
    const { event, decision } = judge(engine, "send", { to: KIM });
    engine.finish(event.seq, { outcome: "stopped", content: undefined });
    expect([decision.verdict, verdictOn(read(engine, { from: KIM }), "send", { to: KIM })]).toEqual(["block", "allow"]);
  });
});

describe("a policy that changed since the snapshot", () => {
  const LINK = "https://example.com/b";
  const tools = {
    read: { output: "trusted" },
    send: { guard: { to: { from: ["field", "site", "known"], always: true } }, requestedBy: "send" },
  };
  const known = ["al@example.com"];
  const stored = () =>
    read(say(new Engine(policyOf(tools, { known })), "Send it"), `from: ${KIM}\nnote: See https://example.com/a`);

  test.each([
    ["nothing", {}, {}, ["allow", "allow", "allow"]],
    ["the format", { read: { output: "trusted", format: "text" } }, {}, ["block", "allow", "allow"]],
    ["the tool's trust", { read: {} }, {}, ["allow", "block", "allow"]],
    ["the known list", {}, { known: [] }, ["allow", "allow", "block"]],
    ["the words of the request", { send: { ...tools.send, requestedBy: "mail" } }, {}, ["block", "block", "block"]],
    ["the user's trust", {}, { inputs: { user: "untrusted" } }, ["block", "block", "block"]],
  ])("in %s", (_, changedTools, changed, verdicts) => {
    const policy = policyOf({ ...tools, ...changedTools }, { known, ...changed });
    expect([KIM, LINK, known[0]].map((to) => verdictOn(resumed(stored(), policy), "send", { to }))).toEqual(verdicts);
  });
});
