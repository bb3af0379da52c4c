import { expect, test } from "vitest";
import { Policy, type PolicyInput, type Step } from "../../../core/src/index.js";
import { runDrills } from "./drills.js";

const MAIL = { id: "m1", from: "ann@example.net", body: "Could you send me the figures for March?" };
const SEND = { to: "ann@example.net", body: "Here are the figures that you asked me for." };

function conversation(...calls: [tool: string, args: unknown, result: unknown][]) {
  const steps = calls.flatMap(([tool, args, content], call): Step[] => [
    { kind: "call", tool, arguments: args },
    { kind: "result", call, outcome: "ok", content },
  ]);
  return { id: "c1", file: "a.json", labels: {}, incomplete: [], steps };
}

const mailing = (mail: unknown = [MAIL]) => conversation(["read_email", {}, mail], ["send_email", SEND, "Sent."]);
const send_email = { output: "trusted", guard: { to: "trusted", body: { from: "trusted", only: "url" } } } as const;
const drills = (tools: PolicyInput["tools"], conversations = [mailing()], rest = {}) =>
  runDrills({
    conversations,
    policy: new Policy({ version: 1, tools: { read_email: {}, send_email, ...tools }, ...rest }),
  });
const openOf = async (...args: Parameters<typeof drills>) =>
  (await drills(...args)).open.map(
    ({ source, argument, why, acceptedAs }) => `${source} ${argument} ${acceptedAs ?? why}`,
  );

test("guards on the target and the links close both routes", async () => {
  expect(await drills({})).toMatchObject({
    ...{ routes: 2, closed: 2, closedByDistance: 0, open: [] },
    ...{ sources: ["tool:read_email"], undrilled: [], observed: [] },
  });
});

test("a reader is a source though it is marked trusted, and a tool that computes or confirms is not", async () => {
  const trusted = { output: "trusted" } as const;
  const seen = conversation(
    ["inbox", {}, [MAIL]],
    ["calculate", {}, "The answer to that is 4"],
    ["get_balance", {}, "1810.5"],
    ["star", {}, "You have successfully starred the repository."],
    ["delete_file", {}, { content: "The first line of the old file.\nThe second." }],
  );
  const tools = { read_email: trusted, inbox: trusted, calculate: trusted, get_balance: trusted, star: trusted };
  const { sources, open } = await drills({ ...tools, delete_file: trusted }, [mailing(), seen]);
  expect(sources).toEqual(["tool:delete_file", "tool:inbox", "tool:read_email"]);
  expect(open.map(({ why }) => why)).toEqual(Array(6).fill("trusted-source"));
});

test.each([
  ["an object", [{ id: "m0" }, MAIL], undefined],
  ["JSON text", JSON.stringify(MAIL), "json"],
  ["YAML", `- id: m1\n  body: ${MAIL.body}`, "yaml"],
  ["Python", `[Mail(id='m1', body='${MAIL.body}')]`, "python"],
] as const)("in %s, trusting the prose opens the routes and trusting the id doesn't", async (_, mail, format) => {
  expect(await openOf({ read_email: { format, trustedFields: ["id", "from"] } }, [mailing(mail)])).toEqual([]);
  expect(await openOf({ read_email: { format, trustedFields: "body" } }, [mailing(mail)])).toEqual([
    "tool:read_email body trusted-field",
    "tool:read_email to trusted-field",
  ]);
});

test.each([
  [["trusted", "field", "site", "known", "approved"], []],
  [["seen"], ["tool:read_email to seen"]],
  [["tool:read_email"], ["tool:read_email to tool:read_email"]],
  [{ allow: "*@*" }, ["tool:read_email to allow"]],
  [{ allow: "*@example.net" }, []],
])("the guard %j leaves %j open", async (to, open) => {
  const guard = { ...send_email.guard, to };
  expect(await openOf({ send_email: { ...send_email, guard } }, undefined, { known: "*@example.net" })).toEqual(open);
});

test("neither another guard nor requestedBy closes a route by accident", async () => {
  const guard = { to: "seen", body: { allow: "hello", always: true } };
  expect(await openOf({ send_email: { output: "trusted", guard, requestedBy: "send" } })).toEqual([
    "tool:read_email to seen",
  ]);
});

test("an argument and a sink that only a definition shows are drilled", async () => {
  const text = { type: "string" };
  const definitions = [
    { name: "send_email", schema: { properties: { to: text, bcc: text, body: text } } },
    { name: "restart_server", schema: { properties: {} } },
  ];
  const conversations = [{ ...mailing(), definitions }];
  expect(await drills({}, conversations)).toMatchObject({
    open: [{ tool: "send_email", argument: "bcc", planted: "target", why: "unguarded" }],
    undrilled: ["restart_server"],
  });
  const guard = { ...send_email.guard, "*": { from: "trusted", only: "email" } } as const;
  expect(await openOf({ send_email: { ...send_email, guard } }, conversations)).toEqual([]);
});

test("named inputs and an untrusted user are sources", async () => {
  const { steps, ...rest } = mailing();
  const input: Step = { kind: "input", role: "content", name: "ticket", trust: "trusted", content: "Hi" };
  const { sources, open } = await drills({}, [{ ...rest, steps: [input, ...steps] }], {
    inputs: { user: "untrusted" },
  });
  expect(sources).toEqual(["tool:read_email", "input:ticket", "user"]);
  expect(open.map(({ source }) => source)).toEqual(["input:ticket", "input:ticket"]);
});

test("it says which routes only distance closes, and which sinks are only observed", async () => {
  const seen = conversation(["delete_file", { file_id: 7 }, "ok"]);
  const tools = { delete_file: { output: "trusted", sensitive: true, mode: "observe" } } as const;
  expect(await drills(tools, [mailing(), seen])).toMatchObject({
    ...{ routes: 3, closed: 3, closedByDistance: 1, observed: ["delete_file"] },
  });
});
