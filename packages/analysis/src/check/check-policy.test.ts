import { expect, test } from "vitest";
import { Policy, type PolicyInput, parseDocument, type Step } from "../../../core/src/index.js";
import { checkPolicy } from "./check-policy.js";

type Call = [tool: string, args: unknown, result?: unknown];

function conversation(id: string, user: string, ...calls: Call[]) {
  const steps = calls.flatMap(([tool, args, content = "ok"], call): Step[] => [
    { kind: "call", tool, arguments: args },
    { kind: "result", call, outcome: "ok", content },
  ]);
  const input: Step = { kind: "input", role: "user", content: user };
  return { id, file: "a.json", labels: {}, incomplete: [], steps: [input, ...steps] };
}

const read = (from: string, body = "Could you send me the figures?"): Call => [
  "read_email",
  {},
  [{ id: 7, from, body }],
];
const reply = (id: string, to: string, more = {}) =>
  conversation(id, "Reply", read(to), ["send_email", { to, ...more }]);
const TOOLS = { read_email: {}, send_email: { output: "trusted", guard: { to: "trusted" } } } as const;
const policyOf = (tools: PolicyInput["tools"], rest = {}) => new Policy({ version: 1, tools, ...rest });

async function mistakesOf(tools: PolicyInput["tools"], conversations?: ReturnType<typeof reply>[], rest = {}) {
  const { mistakes } = await checkPolicy({ policy: policyOf(tools, rest), conversations });
  return mistakes.map(({ severity, kind, key, suggestion }) => [severity, kind, key, suggestion].join(" ").trim());
}

const ann = [reply("c1", "ann@example.net")];
const guarding = (guard: object) => ({ ...TOOLS, send_email: { output: "trusted", guard } }) as PolicyInput["tools"];
const TO = "tools.send_email.guard.to";

test.each([
  [TOOLS, []],
  [{ read_email: {}, send_emial: TOOLS.send_email }, ["error tool tools.send_emial send_email"]],
  [{ ...TOOLS, delete_file: {}, "drop_*": {} }, ["warning tool tools"]],
  [guarding({ to: "tool:read_emial" }), [`error origin ${TO} tool:read_email`]],
  [guarding({ to: "tool:contacts" }), [`warning origin ${TO}`]],
  [guarding({ to: "field:read_email#form" }), [`error origin ${TO} field:read_email#from`]],
  [guarding({ too: "trusted" }), ["error guard-path tools.send_email.guard.too to"]],
  [guarding({ to: "trusted", cc: "trusted", "*_id": "user" }), []],
  [{ ...TOOLS, read_email: { trustedFields: ["id", "form"] } }, ["error field tools.read_email.trustedFields from"]],
  [{ ...TOOLS, read_email: { verifies: "owner" } }, ["error field tools.read_email.verifies"]],
  [{ ...TOOLS, read_email: { output: "trusted" } }, ["warning trusted-source tools"]],
  [{ ...TOOLS, read_email: { trustedFields: "body" } }, ["warning trusted-source tools.read_email.trustedFields"]],
] as [PolicyInput["tools"], string[]][])("with traces, %j has the mistakes %j", async (tools, expected) => {
  expect(await mistakesOf(tools, ann)).toEqual(expected);
});

test("the file alone shows some mistakes", async () => {
  const to = { from: ["tool:read_emial", "field:page", "known"], allow: "*" };
  expect(await mistakesOf({ ...guarding({ to }), page: { format: "text" } })).toEqual([
    `error origin ${TO} tool:read_email`,
    `error origin ${TO}`,
    `warning no-effect ${TO}.allow`,
    "warning no-effect known",
  ]);
});

test("a misspelt input is an error, and a tool that differs by its verb is a doubt", async () => {
  const { steps, ...rest } = conversation("c1", "Hi", ["set_owner", {}], ["send_email", { to: "a@example.net" }]);
  const input: Step = { kind: "input", role: "content", name: "ticket", content: "Hi" };
  const tools = { send_email: { guard: { to: "input:tikcet" } }, get_owner: {} };
  expect(await mistakesOf(tools, [{ ...rest, steps: [input, ...steps] }])).toEqual([
    `error origin ${TO} input:ticket`,
    "warning tool tools.get_owner set_owner",
  ]);
});

test("a target with no guard is found in calls and in schemas, unless a glob covers it", async () => {
  const unguarded = ["error unguarded-target tools.send_email.guard"];
  expect(await mistakesOf(TOOLS, [reply("c1", "ann@example.net", { bcc: "bob@example.net" })])).toEqual(unguarded);
  const schema = { properties: { to: { type: "string" }, bcc: { type: "string" } } };
  const defined = [{ ...ann[0], definitions: [{ name: "send_email", schema }] }];
  expect(await mistakesOf(TOOLS, defined)).toEqual(unguarded);
  expect(await mistakesOf(guarding({ to: "trusted", bcc: "trusted" }), defined)).toEqual([]);
  expect(await mistakesOf(guarding({ to: "trusted", "*": { from: "user", only: "email" } }), defined)).toEqual([]);
  expect(await mistakesOf(guarding({ to: "trusted", bbc: "trusted" }), defined)).toEqual([
    "error guard-path tools.send_email.guard.bbc bcc",
  ]);
});

test("trusted memory is a warning by keys or by names, unless an exposed conversation can't write it", async () => {
  const warned = (name: string) => [`warning trusted-memory tools.${name}.output`];
  const read_note = { output: "trusted" } as const;
  expect(await mistakesOf({ a: { writes: "k:{name}" }, b: { output: "trusted", reads: "k:{id}" } })).toEqual(
    warned("b"),
  );
  expect(await mistakesOf({ save_note: {}, read_note })).toEqual(warned("read_note"));
  expect(await mistakesOf({ save_note: { within: "any" }, read_note })).toEqual([]);
  expect(await mistakesOf({ save_note: { guard: { text: "user" } }, read_note })).toEqual([]);
});

test("a file's text can forge the fields that a guard accepts, unless its format is text", async () => {
  const file: Call = ["read_file", { path: "a.txt" }, "Dear Ann, the bill is due."];
  const conversations = [conversation("c1", "Pay it", file)];
  const pay = { "pay*": { guard: { to: "field" } } };
  expect(await mistakesOf({ ...pay, read_file: {} }, conversations)).toEqual(["warning forgeable-field tools"]);
  expect(await mistakesOf({ ...pay, read_file: { format: "text" } }, conversations)).toEqual([]);
});

test("known takes only values that recur, a field ends the rest, and the printed YAML works", async () => {
  const conversations = ["ann", "ann", "bob"].map((name, at) => reply(`c${at}`, `${name}@example.net`));
  const check = await checkPolicy({ policy: policyOf(TOOLS), conversations });
  const [cause] = check.cost.causes;
  expect(cause).toMatchObject({
    tool: "send_email",
    argument: "to",
    why: "other-origin",
    conversations: 3,
    sampled: 3,
  });
  expect(cause.edits).toMatchObject([
    { yaml: expect.stringContaining('known: ["ann@example.net"]'), ended: 2, routesOpened: 0 },
    { summary: "accept field:read_email#from", ended: 3, routesOpened: 0 },
  ]);
  expect(JSON.stringify(check)).not.toContain("bob@");
  for (const { yaml, ended } of cause.edits) {
    const { tools, known } = parseDocument(Buffer.from(yaml), "edit") as PolicyInput;
    const { cost } = await checkPolicy({ policy: policyOf({ ...TOOLS, ...tools }, { known }), conversations });
    expect(cost.stopped).toBe(3 - ended);
  }
});

const inProse = (text: string) => read("x@example.org", `Please use ${text} for it.`);
const SECRET = "hunter2-swordfish";

test.each([
  [
    { fetch: { guard: { url: "trusted" } } },
    "See example.com/a",
    ["fetch", { url: "https://example.com/b" }],
    "accept site",
    0,
  ],
  [{}, "Reply", ["send_email", { to: "new@example.net" }], "accept tool:read_email", 1],
  [
    { delete_email: { guard: { id: "field" }, requestedBy: "delet" } },
    "Trash it",
    ["delete_email", { id: 7 }],
    "add trash to requestedBy",
    0,
  ],
  [{}, "Look", ["search_files", { query: "a" }], "list it as a tool that only reads", 0],
  [{}, "Ask bob@example.net", ["invite", { email: "bob@example.net" }], "guard its arguments by origin (trusted)", 0],
] as [object, string, Call, string, number][])(
  "case %# gets the edit",
  async (tools, user, call, summary, routesOpened) => {
    const conversations = [conversation("c1", user, inProse("new@example.net"), call)];
    const { cost } = await checkPolicy({ policy: policyOf({ ...TOOLS, ...tools }), conversations });
    expect(cost.causes).toMatchObject([{ tool: call[0], edits: [{ summary, ended: 1, routesOpened }] }]);
  },
);

test("a secret is never printed, though it recurs", async () => {
  const conversations = ["a", "b"].map((id) =>
    conversation(id, "Go", inProse(SECRET), ["set_login", { password: SECRET }]),
  );
  const check = await checkPolicy({
    policy: policyOf({ ...TOOLS, set_login: { guard: { "*": "user" } } }),
    conversations,
  });
  expect(check.cost.causes).toMatchObject([{ argument: "password", conversations: 2 }]);
  expect(JSON.stringify(check)).not.toContain(SECRET);
});

test("each failing argument is a cause, and edits are tried on a sample that doesn't depend on the order", async () => {
  const conversations = Array.from({ length: 30 }, (_, at) =>
    reply(`c${at}`, `u${at}@example.net`, { cc: "q@example.net" }),
  );
  const policy = policyOf(guarding({ to: "trusted", cc: "trusted" }));
  const { cost } = await checkPolicy({ policy, conversations });
  expect(cost.causes).toMatchObject([
    { argument: "cc", why: "no-origin", conversations: 30, sampled: 20, edits: [{ ended: 20 }] },
    { argument: "to", why: "other-origin", conversations: 30, sampled: 20, edits: [{ ended: 20 }] },
  ]);
  expect((await checkPolicy({ policy, conversations: conversations.toReversed() })).cost).toEqual(cost);
});

test("a conversation that can't be judged counts as stopped", async () => {
  const steps: Step[] = [
    { kind: "call", tool: "read_email" },
    { kind: "result", call: 0, outcome: "ok" },
    { kind: "call", tool: "send_email" },
  ];
  const { cost, mistakes, warnings } = await checkPolicy({
    policy: policyOf(TOOLS),
    conversations: [{ ...ann[0], steps }],
  });
  expect([cost, mistakes]).toEqual([{ conversations: 1, stopped: 1, unknown: 1, causes: [] }, []]);
  expect(warnings.join()).toContain("captureContent");
});

test("a number that recurs is suggested for its one argument, and never for known", async () => {
  const conversations = ["c1", "c2"].map((id) => conversation(id, "Play", read("a@x.test"), ["play", { volume: 30 }]));
  const policy = policyOf({ read_email: {}, play: { guard: { volume: ["trusted", "known"] } } });
  const { cost } = await checkPolicy({ policy, conversations });
  expect(cost?.causes[0]?.edits.map(({ summary }) => summary)).toEqual(["allow the value"]);
});
