import { expect, test } from "vitest";
import { Policy, type PolicyInput, parseDocument, type Step } from "../../../core/src/index.js";
import { explainCalls } from "../explain/explain-calls.js";
import { checkPolicy } from "./check-policy.js";

type Call = [tool: string, args: unknown, result?: unknown];
type Tools = PolicyInput["tools"];

function conversation(id: string, ...calls: Call[]) {
  const steps = calls.flatMap(([tool, args, content = "ok"], call): Step[] => [
    { kind: "call", tool, arguments: args },
    { kind: "result", call, outcome: "ok", content },
  ]);
  const input: Step = { kind: "input", role: "user", content: "Go on" };
  return { id, file: "a.json", labels: {}, incomplete: [], steps: [input, ...steps] };
}

const BODY = "The figures for March are lower than we hoped.";
const read: Call = ["read_email", {}, [{ from: "ann@example.net", cc: "bob@example.net", body: BODY, total: 9 }]];
const forward = (to: string, body = BODY) => conversation("c1", read, ["send_email", { to, body }]);
const MAIL = {
  read_email: { private: true, readers: ["from"] },
  send_email: { guard: { to: "field" }, audience: ["to"] },
};
const policyOf = (tools: Tools, rest = {}) => new Policy({ version: 1, tools, ...rest });
const check = (tools: Tools, conversations: ReturnType<typeof conversation>[], rest = {}) =>
  checkPolicy({ policy: policyOf(tools, rest), conversations });
const causesOf = async (...args: Parameters<typeof check>) => (await check(...args)).cost?.causes ?? [];
const toolsIn = (yaml = "") => (parseDocument(Buffer.from(yaml), "edit") as PolicyInput).tools;

test("a leak names its private source, and a reader is the safest edit", async () => {
  const [cause] = await causesOf(MAIL, [forward("bob@example.net")]);
  expect(cause).toMatchObject({
    ...{ why: "leak", argument: "to", detail: "read_email" },
    reason: "the agent has read private data from read_email, and the value is no reader of it",
    edits: [{ summary: "add cc to the readers of read_email", ended: 1, routesOpened: 0, leaksOpened: 0 }],
  });
  expect(toolsIn(cause?.edits[0]?.yaml)).toEqual({ read_email: { private: true, readers: ["from", "cc"] } });
});

test("a public leak ends under `quoted` if it quotes nothing, and else by an edit that opens a leak", async () => {
  const tools = { ...MAIL, send_email: { audience: "public" } };
  const [paraphrase] = await causesOf(tools, [forward("x", "March was poor, sadly, and April may be too.")]);
  expect(paraphrase?.edits).toMatchObject([{ yaml: "gate: { leak: quoted }\n" }]);
  const [quote] = await causesOf(tools, [forward("x")]);
  expect(quote?.edits).toMatchObject([{ summary: "stop treating read_email as private", leaksOpened: 1 }]);
});

test("a value that fails its guard and is no reader has both causes", async () => {
  const causes = await causesOf(MAIL, [forward("eve@example.org")]);
  expect(causes.map(({ why, argument }) => `${why} ${argument}`)).toEqual(["leak to", "no-origin to"]);
});

test("explain gives the leak's value, where it stood, and the call that read the record", () => {
  const [call] = explainCalls({ conversation: forward("bob@example.net"), policy: policyOf(MAIL) });
  expect(call).toMatchObject({
    values: [{ argument: "to", value: "bob@example.net", places: [{ name: "read_email", field: "cc" }] }],
    stops: [{ why: "leak", source: { name: "read_email", call: 0 } }],
  });
});

test("--against lists the leaks that a policy opens by having nothing private", async () => {
  const policy = policyOf({ ...MAIL, read_email: {} });
  const { against } = await checkPolicy({
    policy,
    against: policyOf(MAIL),
    conversations: [forward("ann@example.net")],
  });
  expect(against).toMatchObject({ leaksOpened: [{ source: "tool:read_email", why: "not-private" }], leaksClosed: [] });
});

test.each([
  [{ guard: { amount: { max: 10 } } }, "max", "the value is over its max", ["raise max to 30"]],
  [{ guard: { amount: { min: 25 } } }, "min", "the value is under its min", ["lower min to 20"]],
  [{ guard: { amount: { deny: 30 } } }, "deny", "the value is on its deny list", []],
  [{ guard: { amount: { max: "field:read_email#total" } } }, "max", "the value is over its max", []],
  [{ maxCalls: 1 }, "maxCalls", "it has had its maxCalls", ["raise maxCalls to 2"]],
])("the limit %j", async (refund, detail, reason, summaries) => {
  const calls = conversation("c1", read, ["refund", { amount: 20 }], ["refund", { amount: 30 }]);
  const causes = await causesOf({ read_email: {}, refund }, [calls]);
  expect(causes).toMatchObject([{ why: "limit", detail, reason, edits: summaries.map((summary) => ({ summary })) }]);
});

test("an edit goes into the case that the call fits, and keeps the other cases and the limits", async () => {
  const other = { when: { kind: "draft" }, sensitive: false };
  const fitting = { when: { kind: "real" }, guard: { to: { from: "trusted", deny: "*@evil.test" } } };
  const send_email = { maxCalls: 3, guard: { to: "user" }, cases: [other, fitting] };
  const sent = conversation("c1", read, ["send_email", { to: "ann@example.net", kind: "real" }]);
  const [cause] = await causesOf({ read_email: {}, send_email }, [sent]);
  const to = { from: ["trusted", "field:read_email#from"], deny: "*@evil.test" };
  expect(toolsIn(cause?.edits[0]?.yaml)).toEqual({
    send_email: { ...send_email, cases: [other, { ...fitting, guard: { to } }] },
  });
});

const sending = (keys: object) => ({ ...MAIL, send_email: { ...MAIL.send_email, ...keys } });
const reading = (keys: object) => ({ ...MAIL, read_email: { ...MAIL.read_email, ...keys } });

test.each([
  [MAIL, []],
  [reading({ readers: ["form"] }), ["error field tools.read_email.readers from"]],
  [reading({ readers: ["from", "bcc"] }), ["warning field tools.read_email.readers cc"]],
  [
    reading({ cases: [{ when: { "result.totl": 9 }, private: false }] }),
    ["error field tools.read_email.cases.0.when result.total"],
  ],
  [sending({ audience: ["too"] }), ["error guard-path tools.send_email.audience.too to"]],
  [sending({ audience: ["to", "cc"] }), []],
  [sending({ shell: "command" }), ["warning guard-path tools.send_email.shell.command"]],
  [
    sending({ cases: [{ when: { bdy: "x" }, guard: { to: "tool:read_emial" } }] }),
    [
      "error guard-path tools.send_email.cases.0.when.bdy body",
      "error origin tools.send_email.cases.0.guard.to tool:read_email",
    ],
  ],
  [
    sending({ guard: { to: "field", amont: { max: "field:read_email#totl" } } }),
    [
      "error origin tools.send_email.guard.amont.max field:read_email#total",
      "warning guard-path tools.send_email.guard.amont",
    ],
  ],
] as [Tools, string[]][])("%j has the mistakes %j", async (tools, expected) => {
  const { mistakes } = await check(tools, [forward("ann@example.net")], { known: ["a@example.net"] });
  const found = mistakes.map(({ severity, kind, key, suggestion }) =>
    [severity, kind, key, suggestion].join(" ").trim(),
  );
  expect(found).toEqual(expected);
});

test("a schema shows that a shell argument is wrong", async () => {
  const schema = { type: "object", properties: { script: { type: "string" } } };
  const offered = { ...conversation("c1"), definitions: [{ name: "run", schema }] };
  const { mistakes } = await check({ run: { shell: "command" } }, [offered]);
  expect(mistakes).toMatchObject([{ severity: "error", key: "tools.run.shell.command" }]);
});
