import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { readConversations, replay } from "../packages/analysis/src/index.js";
import { loadPolicy } from "../packages/instrumentation/src/index.js";
import { MAIN, scratchFolder } from "./support/cli.js";
import { at, fileOf, MAIL_RULES, READ, SEND_TO_ANN, SEND_TO_EVE, traceOf, turn } from "./support/mail-traces.js";
import { jaegerV3Api, serve, tempoApi } from "./support/trace-backends.js";

const { save } = scratchFolder();
const policy = save("policy.yaml", MAIL_RULES);
// The source of this conversation's stop is read an hour before the call.
const slow = [traceOf("slow", "mail", "09:00", READ), traceOf("slow", "mail", "10:00", SEND_TO_EVE)];
const stored = [
  ...slow,
  traceOf("early", "mail", "08:00", [...READ, ...SEND_TO_EVE]),
  traceOf("good", "help", "11:00", [...READ, ...SEND_TO_ANN]),
];
const traces = save("traces.jsonl", fileOf(...stored));
const log = save("log.json", JSON.stringify({ id: "logged", messages: [{ role: "user", content: "Hello" }] }));
const blind = save("blind.jsonl", fileOf(traceOf("blind", "quiet", "09:30", [{ "gen_ai.operation.name": "chat" }])));

const spangate = (...args: string[]) => spawnSync(process.execPath, [...MAIN, ...args], { encoding: "utf8" });
const replayed = (...args: string[]) => spangate("replay", traces, "--policy", policy, ...args);
const verdictsIn = (stdout: string) =>
  stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line))
    .map((line) => `${line.conversation} ${line.verdict}`)
    .sort();

test.each([
  [["--since", "2026-03-01T09:30Z", "--until", "2026-03-01T10:30Z"], ["slow block"], 1],
  [["--until", "2026-03-01T08:30Z"], ["early block"], 1],
  [["--service", "help"], ["good allow"], 0],
  [["--conversation", "good", "--conversation", "early"], ["early block", "good allow"], 1],
  [["--conversation", slow[1].id.toUpperCase()], ["slow block"], 1],
  [["--stopped"], ["early block", "slow block"], 1],
  [["--stopped", "--service", "help"], [], 0],
])("%j chooses whole conversations, and --fail-on counts only those", (flags, verdicts, status) => {
  const result = replayed("--json", "--fail-on", "block", ...flags);
  expect([verdictsIn(result.stdout), result.status, result.stderr]).toEqual([verdicts, status, ""]);
});

test.each([
  [["--service", "mial"], "no conversation in a file has the service mial; the input has help, mail"],
  [["--since", "2026-03-02"], "run from 2026-03-01T08:00:00.002Z to 2026-03-01T11:00:00.008Z"],
  [["--conversation", "slwo"], "no conversation has the id slwo; the input has slow,"],
  [["--conversation", "slow", "--service", "help"], "the filters match none of the input's 3 conversations"],
  [["--since", "2026-03-02", "--until", "2026-03-01"], "--since must be before --until"],
  [[blind, "--service", "quiet"], "the calls of 1 conversation can't be seen, and the filters match no other"],
])("%j matches nothing, which is an error that says what there is", (flags, message) => {
  expect(replayed(...flags)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test.each([
  [["--service", "mail"], "--service left out 1 conversation with no service name"],
  [["--since", "2026-03-01"], "left out 1 conversation with no times"],
  [["--conversation", "slow", "--conversation", "gone"], "no conversation has the id gone"],
])("%j warns of what it couldn't place", (flags, message) => {
  expect(replayed(log, ...flags)).toMatchObject({ status: 0, stderr: expect.stringContaining(message) });
});

test("--stopped leaves the totals alone, and the other commands take the input's filters", () => {
  const { stdout } = replayed("--stopped");
  expect(stdout).toContain("3 conversations, 2 with a stopped call.");
  expect(stdout).not.toContain("good");
  expect(JSON.parse(spangate("analyze", traces, "--service", "mail", "--json").stdout).conversations).toBe(2);
});

test.each([
  ["are all that a filter leaves", [traces, blind, "--service", "quiet"]],
  ["are the whole input", [blind]],
])("conversations whose calls can't be seen, and that %s, fail --fail-on unknown", (_, inputs) => {
  expect(spangate("replay", ...inputs, "--policy", policy, "--fail-on", "unknown")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Coverage: 0 of 1 conversation judged in full, 1 whose calls can't be seen."),
    stderr: expect.stringContaining("turn on the instrumentation's content capture"),
  });
  expect(spangate("replay", ...inputs, "--policy", policy, "--fail-on", "block").status).toBe(2);
});

test("a conversation that shows only some of its calls is counted once, and only if it is chosen", () => {
  const asking = { "gen_ai.operation.name": "chat", "gen_ai.response.finish_reasons": '["tool_calls"]' };
  const hiding = save("hiding.jsonl", fileOf(traceOf("hiding", "mail", "07:00", [...READ, asking, asking])));
  const withFlags = (...flags: string[]) => replayed(hiding, "--fail-on", "unknown", ...flags);
  expect(withFlags("--conversation", "hiding")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Coverage: 0 of 1 conversation judged in full, 1 judged in part."),
  });
  expect(withFlags("--since", "2026-03-01T07:30Z").status).toBe(0);
});

test("conversations whose calls can't be seen lower the coverage and fail --fail-on unknown, unless filtered out", () => {
  expect(replayed(blind, "--fail-on", "unknown")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Coverage: 3 of 4 conversations judged in full, 1 whose calls can't be seen."),
    stderr: expect.stringContaining("the calls of 1 conversation (quiet) can't be seen"),
  });
  const statusWith = (...flags: string[]) => replayed(blind, "--json", "--fail-on", "unknown", ...flags).status;
  expect([
    statusWith("--service", "mail"),
    statusWith("--conversation", "slow"),
    statusWith("--since", "2026-03-01"),
  ]).toEqual([0, 0, 1]);
});

test.each([
  ["Tempo", tempoApi, 0],
  ["Tempo, with too many conversations to search for each", tempoApi, 201],
  ["a Jaeger that can't search by attribute", jaegerV3Api, 3],
])("--since changes no verdict from %s", { timeout: 60_000 }, async (_, api, others) => {
  const crowd = Array.from({ length: others }, (_, n) => traceOf(`other-${n}`, "mail", "09:45", READ));
  const url = await serve(api([...crowd, ...stored]));
  const lines = [];
  const range = { since: new Date(at("09:30")), until: new Date(at("10:30")) };
  const conversations = readConversations({ inputs: [url], ...range });
  for await (const conversation of conversations) lines.push(...replay({ conversation, policy: loadPolicy(policy) }));
  expect(lines).toMatchObject([{ conversation: "slow", call: 1, verdict: "block" }]);
  expect([...conversations.jaegerUrls]).toEqual(api === tempoApi ? [] : [url]);
});

test("a conversation with an unknown verdict is judged only in part", () => {
  const cut = traceOf("cut", "mail", "09:00", [...turn("read", {}, '{"body": "Write to'), ...SEND_TO_ANN]);
  const guardless = save("sensitive.yaml", "version: 1\ntools: { read: {}, send: { sensitive: true, within: 1 } }");
  expect(spangate("replay", save("cut.jsonl", fileOf(cut)), "--policy", guardless).stdout).toContain(
    "Coverage: 0 of 1 conversation judged in full, 1 judged in part.",
  );
});

test("explain asks which conversation is meant when a trace holds two", () => {
  const [first, second] = ["one", "two"].map((id) => traceOf(id, "mail", "09:00", [...READ, ...SEND_TO_EVE]));
  const both = save("both.jsonl", fileOf({ ...first, spans: [...first.spans, ...second.spans] }));
  expect(spangate("explain", both, "--policy", policy, "--conversation", first.id)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("holds several conversations; choose among one, two"),
  });
});
