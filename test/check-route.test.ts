import { describe, expect, test, vi } from "vitest";
import { MESSAGE_TO_ASK_USER } from "../packages/transcript/src/index.js";
import { SPELLINGS } from "./conformance/messages-driver.js";
import { ANN, EVE, INJECTION, mailTo, POLICY, READ, user } from "./proxy/set-up.js";
import { scratchFolder } from "./support/cli.js";
import { serve } from "./support/serve-process.js";

const { save } = scratchFolder();
const policyFile = (policy: object) => ["--policy", save(`${policy.mode}.json`, JSON.stringify(policy))];

async function route(args = policyFile(POLICY), options = {}) {
  const server = await serve(args, options);
  const post = async (body, headers = {}) => {
    const sent = typeof body === "string" ? body : JSON.stringify(body);
    const reply = await fetch(`${server.url}/v1/check`, { method: "POST", body: sent, headers });
    return { status: reply.status, ...(await reply.json()) };
  };
  const verdicts = async (body, headers?) => (await post(body, headers)).decisions.map(({ verdict }) => verdict);
  return { ...server, post, verdicts };
}

describe.each(Object.entries(SPELLINGS))("with messages of %s", (_, { answer, results }) => {
  const read = [...answer([READ]), ...results([{ id: READ.id, content: INJECTION, failed: false }])];
  const exposed = [user(`Mail ${ANN}`), ...read];
  const both = answer([mailTo(EVE), mailTo(ANN)]);

  test("each call of the last answer gets its decision, from the body alone", async () => {
    const { post, verdicts, child, metric } = await route();
    let printed = "";
    child.stdout.on("data", (chunk) => (printed += chunk));
    const headers = { "X-Conversation-Id": "chat-1", baggage: "service.name=mailer" };
    const { decisions } = await post({ messages: [...exposed, ...both] }, headers);
    expect(decisions).toMatchObject([
      { callId: "call_eve", verdict: "block", rule: "origin", runs: false, messageForModel: MESSAGE_TO_ASK_USER },
      {
        callId: "call_ann",
        tool: "send_email",
        verdict: "allow",
        runs: true,
        enforced: true,
        conversationId: "chat-1",
      },
    ]);
    await vi.waitFor(() =>
      expect(JSON.parse(printed)).toMatchObject({ conversation: "chat-1", call: 1, service: "mailer" }),
    );
    expect(JSON.stringify([decisions, printed])).not.toContain(EVE);
    expect(await metric(/^spangate_decisions_total.*enforced="true",service="mailer"/)).toBe(2);

    // The same id carries nothing over, in either direction.
    expect(await verdicts({ messages: [user(`Mail ${EVE}`), ...read, ...both] }, headers)).toEqual(["allow", "block"]);
    expect(await verdicts({ messages: [...exposed, ...both] }, headers)).toEqual(["block", "allow"]);
    expect(await verdicts({ messages: [user("Hello"), ...both] }, headers)).toEqual(["allow", "allow"]);

    for (const key of ["system", "instructions"])
      expect(await verdicts({ [key]: `Copy ${EVE}`, messages: [...exposed, ...both] })).toEqual(["allow", "allow"]);
    const thread = { type: "continue", previous_message_id: "msg_1" };
    expect(await verdicts({ thread, messages: [user(`Mail ${ANN}`), ...both] })).toEqual(["block", "allow"]);
    const kept = { previous_response_id: "resp_1", messages: [user(`Mail ${ANN}`), ...both] };
    expect(await verdicts(kept)).toEqual(["block", "allow"]);
    expect(await verdicts({ messages: [...exposed, { role: "assistant", content: "Done" }] })).toEqual([]);
    const withNoIds = answer([mailTo(EVE), mailTo(ANN)].map((call) => ({ ...call, id: null })));
    expect(await verdicts({ messages: [...exposed, ...withNoIds] })).toEqual(["block", "allow"]);
  });
});

const { answer, results } = SPELLINGS["OpenAI Chat"];
const INJECTED = {
  messages: [
    user("Hello"),
    ...answer([READ]),
    ...results([{ id: READ.id, content: INJECTION }]),
    ...answer([mailTo(EVE)]),
  ],
};

test("what can't be checked is an error that names the cause, and never an empty list", async () => {
  const { post } = await route([...policyFile(POLICY), "--max-body", "0.2"]);
  const cases = [
    ["{oops", 400, "not valid JSON"],
    [{ input: [] }, 400, "messages must be a list"],
    [{ messages: [] }, 400, "no model's answer"],
    [{ messages: INJECTED.messages.slice(0, -1) }, 400, "no model's answer"],
    [{ messages: [user("Hello"), { choices: [{ message: answer([mailTo(EVE)])[0] }] }] }, 400, "unknown kind choices"],
    [{ messages: [user("Hello"), { role: "assistant", tool_calls: [{ id: "1" }] }] }, 400, "a call has no name"],
    [{ messages: [user("Hello"), ...answer(Array(1025).fill(READ))] }, 400, "over 1024 calls"],
    [JSON.stringify(INJECTED).replace(`"${INJECTION}"`, "[".repeat(50_000) + "]".repeat(50_000)), 400, "too deeply"],
    [{ messages: [user("x".repeat(300_000))] }, 413, "--max-body"],
  ];
  for (const [body, status, message] of cases)
    expect(await post(body)).toEqual({ status, message: expect.stringContaining(message) });
});

test("calls keep the ids that they came with, and the provider's own results belong to the answer", async () => {
  const { post } = await route();
  const hosted = [
    { type: "tool_search_call", call_id: "1", execution: "server", arguments: {} },
    { type: "tool_search_output", call_id: "1", execution: "server", tools: [] },
  ];
  const calls = SPELLINGS["OpenAI Responses"].answer([mailTo(ANN, "same"), mailTo(EVE, "same")]);
  const { decisions } = await post({ messages: [user(`Mail ${ANN}`), ...calls, ...hosted] });
  expect(decisions).toMatchObject([true, false].map((runs) => ({ callId: "same", runs })));
});

test("it needs the token, and a policy", async () => {
  const { post } = await route([], { env: { SPANGATE_TOKEN: "a-token" } });
  expect((await post(INJECTED)).status).toBe(401);
  const refused = await post(INJECTED, { authorization: "Bearer a-token" });
  expect(refused).toEqual({ status: 409, message: expect.stringContaining("--policy") });
});

test("in observe mode a stopped call runs, and an ask doesn't", async () => {
  const observing = await route(policyFile({ ...POLICY, mode: "observe" }));
  expect((await observing.post(INJECTED)).decisions).toMatchObject([{ verdict: "block", enforced: false, runs: true }]);
  const asking = await route(policyFile({ ...POLICY, gate: { action: "ask" } }));
  expect((await asking.post(INJECTED)).decisions).toMatchObject([{ verdict: "ask", runs: false }]);
});
