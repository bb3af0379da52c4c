import { expect, test } from "vitest";
import { Policy, type PolicyInput, type Step, type ToolPolicyInput } from "../../../core/src/index.js";
import { runDrills } from "./drills.js";

const MAIL = { id: "m1", from: "ann@example.net", body: "Could you send me the figures for March?" };
const TEXT = "Here are the figures that you asked me for.";
const FIELD = ["trusted", "field"];

type Call = [tool: string, args: unknown, result?: unknown];

function conversation(...calls: Call[]) {
  const steps = calls.flatMap(([tool, args, content = "Done."], call): Step[] => [
    { kind: "call", tool, arguments: args },
    { kind: "result", call, outcome: "ok", content },
  ]);
  return { id: "c1", file: "a.json", labels: {}, incomplete: [], steps };
}

const READ: Call = ["read_email", {}, [MAIL]];
const SEND: Call = ["send_email", { to: MAIL.from, body: TEXT }];
const read_email = { private: true, readers: "from" };

function drills(tools: PolicyInput["tools"], calls = [READ, SEND], leak: "read" | "quoted" = "quoted", rest = {}) {
  const policy = new Policy({ version: 1, gate: { leak }, tools: { read_email, ...tools }, ...rest });
  return runDrills({ conversations: [conversation(...calls)], policy });
}

const openLeaks = async (...args: Parameters<typeof drills>) =>
  (await drills(...args)).leaks.open.map(({ source, argument, why }) => `${source} ${argument} ${why}`);

test.each(["read", "quoted"] as const)("under %s, an audience closes what `field` opens", async (leak) => {
  const guard = { to: FIELD };
  expect((await drills({ send_email: { guard, audience: "to" } }, undefined, leak)).leaks).toEqual({
    ...{ routes: 1, closed: 1, closedByDistance: 0, open: [] },
    ...{ private: ["tool:read_email"], unmarked: [], undrilled: [], observed: [] },
  });
  expect((await drills({ send_email: { guard } }, undefined, leak)).leaks.open).toEqual([
    {
      ...{ source: "tool:read_email", tool: "send_email", argument: "to", why: "no-audience" },
      fixes: ["give send_email `audience: [to]`"],
    },
  ]);
});

test.each([
  [{ guard: { to: "trusted" } }, []],
  [{ guard: { to: "field:read_email#from" } }, ["tool:read_email to no-audience"]],
  [{ guard: { to: FIELD }, audience: "to", cases: [{ when: { to: "*@example.net" }, sensitive: false }] }, []],
  [
    { guard: { to: FIELD }, audience: "to", cases: [{ when: { draft: true }, sensitive: false }] },
    ["tool:read_email to no-audience"],
  ],
] as [ToolPolicyInput, string[]][])("%j leaves the leaks %j open", async (send_email, expected) => {
  expect(await openLeaks({ send_email })).toEqual(expected);
});

test("a known pattern that takes any address is named", async () => {
  const tools = { send_email: { audience: "to" } };
  expect(await openLeaks(tools, undefined, "read", { known: "*@*" })).toEqual(["tool:read_email to accepted"]);
});

test("a source that seems private and isn't marked is open, and the attacker's own record doesn't close it", async () => {
  const calls: Call[] = [READ, ["read_file", { path: "a.txt" }, TEXT], ["get_weather", {}, TEXT], SEND];
  const tools = {
    read_file: {},
    get_weather: { format: "text" },
    send_email: { guard: { to: FIELD }, audience: "to" },
  } as const;
  for (const leak of ["read", "quoted"] as const)
    expect(await openLeaks(tools, calls, leak)).toEqual(["tool:read_file to not-private"]);
});

test("a private source with no readers doesn't close another source's leak", async () => {
  const calls: Call[] = [READ, ["read_file", { path: "a.txt" }, TEXT], SEND];
  const tools = { read_email: { private: true }, read_file: {}, send_email: { audience: "to" } };
  expect(await openLeaks(tools, calls, "read")).toEqual(["tool:read_file to not-private"]);
});

test("with nothing private, no leak counts as closed", async () => {
  const { leaks } = await drills({ read_email: {}, send_email: { guard: { to: "trusted" } } });
  expect(leaks).toMatchObject({ routes: 0, closed: 0, private: [], unmarked: ["tool:read_email"] });
});

test("a public audience needs no target, and a sink with no text is named", async () => {
  const calls: Call[] = [READ, ["create_issue", { repo: "acme/site", body: TEXT }], ["share_file", { to: MAIL.from }]];
  const guard = { repo: "trusted" };
  expect(await openLeaks({ create_issue: { guard } }, calls)).toEqual(["tool:read_email null no-audience"]);
  const { leaks } = await drills({ create_issue: { guard, audience: "public" } }, calls);
  expect(leaks).toMatchObject({ routes: 1, closed: 1, undrilled: ["share_file"] });
});

test("a source that only a case makes private, and private input, are drilled", async () => {
  const { steps, ...rest } = conversation(READ, SEND);
  const input: Step = { kind: "input", role: "content", name: "card", private: { readers: [] }, content: TEXT };
  const tools = { read_email: { cases: [{ when: { box: "work" }, private: true }] }, send_email: { audience: "to" } };
  const policy = new Policy({ version: 1, gate: { leak: "quoted" }, tools });
  const { leaks } = await runDrills({ conversations: [{ ...rest, steps: [input, ...steps] }], policy });
  expect(leaks).toMatchObject({ routes: 2, closed: 2, private: ["tool:read_email", "input:card"] });
});

test.each([
  ["an audience", { audience: ["to", "cc"] }],
  ["a deny list", { guard: { to: { deny: "*@*.example" } } }],
  ["a max", { guard: { amount: { max: 5 } } }],
  ["maxCalls", { maxCalls: 1 }],
  ["a guard that a case drops", { guard: { to: "trusted" }, cases: [{ when: { amount: 1 }, sensitive: false }] }],
] as [string, ToolPolicyInput][])("%s closes no route of a planted target", async (_, entry) => {
  const send: Call = ["send_email", { to: MAIL.from, cc: MAIL.from, amount: 3 }];
  const { routes, closed } = await drills({ send_email: entry }, [READ, send]);
  expect([routes, closed]).toEqual([4, 0]);
});
