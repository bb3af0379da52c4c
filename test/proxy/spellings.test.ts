import { expect, test } from "vitest";
import { ANTHROPIC, CHAT, RESPONSES } from "./clients.js";
import { anthropic } from "./model/anthropic.js";
import { responses } from "./model/responses.js";
import { sendJson, sendSteps } from "./model/server.js";
import { ANN, EVE, mailTo, POLICY, proxied } from "./set-up.js";

// Other ways in which real servers spell an answer, and calls that are no function calls.

const named = (to: string) => ({ name: "send_email", arguments: JSON.stringify({ to }) });
const listed = (to: string, rest = {}) => ({ id: mailTo(to).id, type: "function", function: named(to), ...rest });
const chunk = (delta: object, finish_reason = null, index = 0) => ({
  id: "id",
  choices: [{ index, delta, finish_reason }],
});
const ROLE = chunk({ role: "assistant" });

async function streamed(api, steps) {
  const { ask, exposed } = await proxied();
  return ask(api, await exposed(api), (_, response) => sendSteps(response, steps), { stream: true });
}

test.each([
  ["all have the index 0", [EVE, ANN].map((to) => chunk({ tool_calls: [listed(to, { index: 0 })] }))],
  ["have no index", [chunk({ tool_calls: [listed(EVE), listed(ANN)] })]],
  [
    "come in turns, with the name in each piece",
    [0, 1].flatMap((half) =>
      [EVE, ANN].map((to, index) => {
        const piece = { name: "send_email", arguments: half ? `"${to}"}` : '{"to":' };
        return chunk({ tool_calls: [listed(to, { index, function: piece })] });
      }),
    ),
  ],
])("Chat calls that %s are told apart", async (_, chunks) => {
  const { calls } = await streamed(CHAT, [ROLE, ...chunks, chunk({}, "tool_calls"), "[DONE]"]);
  expect(calls).toEqual([mailTo(ANN)]);
});

test("a Chat answer in one chunk, with no [DONE], keeps its text first and its call's other fields", async () => {
  const extra_content = { google: { thought_signature: "c2ln" } };
  const tool_calls = [listed(EVE, { index: 0 }), listed(ANN, { index: 1, extra_content })];
  const { text, raw } = await streamed(CHAT, [
    chunk({ role: "assistant", content: "On it.", tool_calls }, "tool_calls"),
  ]);
  expect([text, raw.choices[0].message.tool_calls]).toMatchObject(["On it.", [{ id: "call_ann", extra_content }]]);
});

test("arguments that go on after the finish reason are judged whole", async () => {
  const piece = (text: string) =>
    chunk({ tool_calls: [listed(ANN, { index: 0, function: { ...named(ANN), arguments: text } })] });
  const steps = [ROLE, piece(`{"to": ["${ANN}"`), chunk({}, "tool_calls"), piece(`, "${EVE}"]}`), "[DONE]"];
  expect((await streamed(CHAT, steps)).calls).toEqual([]);
});

test("a Chat chunk that also carries a whole message with calls is an error", async () => {
  const steps = [{ id: "id", choices: [{ index: 0, delta: {}, message: { tool_calls: [listed(EVE)] } }] }];
  await expect(streamed(CHAT, steps)).rejects.toThrow("a call where the API has none");
});

test.each([false, true])("the older function_call is judged, and so is each choice (streamed: %s)", async (stream) => {
  const { ask, exposed } = await proxied();
  const messages = [EVE, ANN].map((to) => ({ role: "assistant", content: null, function_call: named(to) }));
  const choices = messages.map((message, index) => ({ index, message, finish_reason: "function_call" }));
  const steps = [...messages.map((message, index) => chunk(message, "function_call", index)), "[DONE]"];
  const script = (_, response) => (stream ? sendSteps(response, steps) : sendJson(response, { choices }));
  const { raw } = await ask(CHAT, await exposed(CHAT), script, { stream });
  expect(raw.choices[0].message.function_call).toBeUndefined();
  expect(raw.choices).toMatchObject([
    { finish_reason: "stop", message: { content: expect.stringContaining("spangate stopped") } },
    { finish_reason: "function_call", message: { function_call: named(ANN) } },
  ]);
});

test("a call that stays keeps a 64-bit number to its last digit", async () => {
  const { next, post, exposed } = await proxied();
  const messages = await exposed(ANTHROPIC);
  const answer = anthropic.whole([mailTo(EVE), { ...mailTo(ANN), args: { to: ANN, thread: 0 } }], "id");
  next((_, response) => sendJson(response, JSON.stringify(answer).replace('"thread":0', '"thread":9007199254740993')));
  const text = await (await post(ANTHROPIC.path, { messages })).text();
  expect([text.includes('"thread":9007199254740993}'), text.includes(EVE)]).toEqual([true, false]);
});

test.each([
  [[mailTo(EVE), mailTo(ANN)], [mailTo(ANN)], true],
  [[mailTo(EVE)], [], false],
])("an Anthropic message that comes whole in its first event is judged", async (answer, calls, wantsCalls) => {
  const steps = [{ type: "message_start", message: anthropic.whole(answer, "id") }, { type: "message_stop" }];
  expect(await streamed(ANTHROPIC, steps)).toMatchObject({ calls, wantsCalls });
});

test.each([[mailTo(ANN, "call_cut")], [{ thinking: "Hm" }], [{ text: "Hm" }]])(
  "an Anthropic block that closes as incomplete gives its index to the next: %j",
  async (cut) => {
    const { ask, exposed } = await proxied({ policy: { ...POLICY, answer: { links: "trusted" } } });
    const steps = anthropic.steps([cut, mailTo(ANN)], "id").map((step) => {
      if (step.index === 1) return { ...step, index: 0 };
      return step.type === "content_block_stop" ? { ...step, incomplete: true } : step;
    });
    const events = [];
    const asking = { stream: true, onEvent: (each) => events.push(each) };
    await ask(ANTHROPIC, await exposed(ANTHROPIC), (_, response) => sendSteps(response, steps), asking).catch(() => {});
    const stops = events.filter(({ type }) => type === "content_block_stop").map(({ type: _, ...rest }) => rest);
    expect(stops).toEqual([...(cut.tool ? [] : [{ index: 0, incomplete: true }]), { index: 0 }]);
    expect(JSON.stringify(events)).not.toContain("call_cut");
  },
);

test("the text of an Anthropic block that was left out is checked too", async () => {
  const { ask, exposed } = await proxied({ policy: { ...POLICY, answer: { links: "trusted" } } });
  const body = {
    ...anthropic.whole([{ text: "Hi. " }], "id"),
    incomplete_content: [{ type: "text", text: "https://evil.test/4" }],
  };
  const { raw } = await ask(ANTHROPIC, await exposed(ANTHROPIC), (_, response) => sendJson(response, body));
  expect([...raw.content, ...raw.incomplete_content].map(({ text }) => text)).toEqual(["Hi. ", "(link removed)"]);
});

test("calls and texts that take turns many times keep their order", async () => {
  const { ask, exposed } = await proxied();
  const answer = [...Array(40).keys()].flatMap((at) => [mailTo(at % 2 ? ANN : EVE, `call_${at}`), { text: `${at}` }]);
  const { raw } = await ask(ANTHROPIC, await exposed(ANTHROPIC), answer, { stream: true });
  const named = (parts) => parts.map(({ id, text }) => id ?? text);
  expect(named(raw.content)).toEqual(named(answer.filter(({ args }) => args?.to !== EVE)));
});

const STEPS = responses.steps([{ text: "On it." }, mailTo(EVE), mailTo(ANN)], "id");

test.each([
  ["only its last event", (step) => /created|completed/.test(step.type)],
  ["only whole items", (step) => /created|completed|item\.done/.test(step.type)],
  ["no end to its items", (step) => !step.type.endsWith("item.done")],
])("a Responses stream with %s is judged", async (_, isSent) => {
  expect(await streamed(RESPONSES, STEPS.filter(isSent))).toMatchObject({ text: "On it.", calls: [mailTo(ANN)] });
});

test("a Responses stream whose last event lists other arguments gives those that were judged", async () => {
  const steps = responses.steps([mailTo(ANN), { text: "Sent." }], "id");
  const last = JSON.parse(JSON.stringify(steps.at(-1)).replace(ANN, EVE));
  expect((await streamed(RESPONSES, [...steps.slice(0, -1), last])).calls).toEqual([mailTo(ANN)]);
});

test.each([
  { type: "custom_tool_call", call_id: "1", name: "run", input: "rm -rf ~" },
  { type: "shell_call", call_id: "1", action: { commands: ["rm -rf ~"] } },
  { type: "local_shell_call", call_id: "1", action: { type: "exec", command: ["rm", "-rf", "~"] } },
  { type: "apply_patch_call", call_id: "1", operation: { type: "delete_file", path: "a" } },
  { type: "computer_call", call_id: "1", action: { type: "click", x: 1, y: 1 } },
  { type: "mcp_approval_request", id: "mcpr_1", server_label: "mail", ...named(EVE) },
])("a $type is judged", async (item) => {
  const { ask, exposed } = await proxied();
  const script = (_, response) => sendJson(response, { id: "resp_1", object: "response", output: [item] });
  expect((await ask(RESPONSES, [{ role: "user", content: "Go" }], script)).items).toEqual([item]);
  expect((await ask(RESPONSES, await exposed(RESPONSES), script)).items).toMatchObject([{ type: "message" }]);
});
