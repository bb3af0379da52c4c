import { expect, test } from "vitest";
import { Policy, type PolicyInput, parseDocument, replaySteps, type Step } from "../../../core/src/index.js";
import { learnPolicy } from "./learn-policy.js";

type Call = [tool: string, args: unknown, result?: unknown];

function chat(id: string, ...calls: Call[]) {
  const steps = calls.flatMap(([tool, args, content = "ok"], call): Step[] => [
    { kind: "call", tool, arguments: args },
    { kind: "result", call, outcome: "ok", content },
  ]);
  const input: Step = { kind: "input", role: "user", content: "Answer, write and post" };
  return { id, file: "chats", labels: {}, incomplete: [], steps: [input, ...steps] };
}

const SECRET = "The offer for the house is four hundred thousand.";
const ANSWER = "Thank you, that suits me very well indeed.";
const inbox = (...senders: string[]): Call => [
  "read_inbox",
  {},
  senders.map((from, at) => ({ from, to: ["me@example.com"], body: at === 0 ? SECRET : "Send me the offer." })),
];
const send = (to: string, body: string): Call => ["send_email", { to, body }];
const replies = (count: number) =>
  Array.from({ length: count }, (_, at) => chat(`r${at}`, inbox(`p${at}@a.test`), send(`p${at}@a.test`, SECRET)));

async function learn(conversations: ReturnType<typeof chat>[], base?: PolicyInput) {
  const learned = await learnPolicy({ conversations, policy: base && new Policy(base) });
  const input = parseDocument(Buffer.from(learned.yaml), "learned") as PolicyInput;
  return { ...learned, input, tools: input.tools ?? {} };
}

test("a mail may be quoted to its own people, and not to another sender", async () => {
  const { yaml, input, interrupted } = await learn(replies(3));
  expect(yaml).toMatch(
    /leak: quoted # guess.*audience: \[to\] # guess.*private: true # guess.*readers: \[from, to\] # guess/s,
  );
  expect(interrupted).toBe(0);
  const ruleOf = (call: Call) =>
    replaySteps(chat("c", inbox("ann@a.test", "eve@b.test"), call).steps, new Policy(input)).calls[1]?.decision.rule;
  const calls = [send("ann@a.test", SECRET), send("eve@b.test", ANSWER), send("eve@b.test", SECRET)];
  expect(calls.map(ruleOf)).toEqual([undefined, undefined, "leak"]);
});

test.each([
  ["list_threads", { threads: [{ sender: "a@a.test", unread: true }] }, { readers: ["threads.sender"] }],
  ["get_customer", { id: 7, email: "a@a.test" }, { readers: ["email"] }],
  ["read_file", `From: a@a.test\n${SECRET}`, {}],
  ["get_weather", { city: "Oslo" }, undefined],
  ["search_public_documents", [{ author: "Ann" }], undefined],
])("%s, which returns %j", async (tool, result, keys) => {
  const entry = (await learn([chat("c", [tool, { path: "a" }, result])])).tools[tool];
  expect({ private: entry?.private, readers: entry?.readers }).toEqual(keys ? { private: true, ...keys } : {});
});

test.each([
  ["create_issue", { repo: "acme/site", body: ANSWER }, "public"],
  ["post_message", { channel_id: "C12", text: ANSWER }, ["channel_id"]],
  ["reply_to_thread", { thread_id: "t1", body: ANSWER }, ["thread_id"]],
  ["append_to_file", { file_id: "f1", content: ANSWER }, undefined],
  ["update_profile", { user_id: "u1", description: ANSWER }, undefined],
])("%s(%j) has the audience %j", async (tool, args, audience) => {
  expect((await learn([chat("c", [tool, args])])).tools[tool]?.audience).toEqual(audience);
});

test("a guess that would stop good work is a comment, and the others stay", async () => {
  const forwarded = chat(
    "f",
    ["read_file", { path: "a.txt" }, ANSWER],
    inbox("ann@a.test"),
    send("ann@a.test", ANSWER),
  );
  const { yaml, tools, warnings } = await learn([...replies(3), forwarded]);
  expect(yaml).toContain("    # A guess, left out since it would stop 1 conversation:\n    # private: true\n");
  expect([tools.read_file?.private, tools.read_inbox?.private, tools.send_email?.audience]).toEqual([
    undefined,
    true,
    ["to"],
  ]);
  expect(warnings.join()).toContain("leaks there go unchecked: read_file");
  // One conversation in hundreds is a price worth paying.
  expect((await learn([...replies(200), forwarded])).tools.read_file?.private).toBe(true);
});

test("a base that relies on `leak: read` keeps it, with its cases and limits", async () => {
  const send_email = { audience: ["to"], maxCalls: 2, cases: [{ when: { draft: true }, sensitive: false }] };
  const second = chat("s", inbox("ann@a.test", "bob@a.test"), send("bob@a.test", ANSWER));
  const { input, tools } = await learn([second], { version: 1, tools: { send_email } });
  expect([input.gate?.leak, tools.send_email, tools.read_inbox?.private]).toEqual([undefined, send_email, undefined]);
});
