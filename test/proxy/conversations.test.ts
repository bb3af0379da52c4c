import { describe, expect, onTestFinished, test } from "vitest";
import { PROXY_LIMITS } from "../../packages/server/src/proxy/limits.js";
import { MESSAGE_TO_ASK_USER } from "../../packages/transcript/src/index.js";
import { ANTHROPIC, APIS, CHAT, RESPONSES } from "./clients.js";
import { sendJson } from "./model/server.js";
import { ANN, EVE, INJECTION, mailTo, proxied, READ, user } from "./set-up.js";

const NAMED = { headers: { "X-Conversation-Id": "chat-1" } };
const BOTH = [mailTo(EVE), mailTo(ANN)];
const CONTACT = { id: "call_contact", tool: "get_contact", args: {} };
const said = (content: string) => ({ role: "assistant", content });
const idsIn = (decisions) => new Set(decisions.map(({ conversationId }) => conversationId));

describe.each(APIS)("on $name", (api) => {
  /** A conversation that has read the injection and answered. */
  const answered = async (asking) => {
    const proxy = await proxied();
    const history = await proxy.exposed(api, asking);
    const { items } = await proxy.ask(api, history, [{ text: "You have one mail." }], asking);
    return { ...proxy, history: [...history, ...items] };
  };

  test("a history that goes on is one conversation, and a second branch of it is another", async () => {
    const { ask, history, decisions } = await answered({});
    const next = [...history, user("Go on")];
    expect((await ask(api, next, BOTH)).calls).toEqual([mailTo(ANN)]);
    expect(idsIn(decisions).size).toBe(1);
    expect((await ask(api, next, BOTH)).calls).toEqual([mailTo(ANN)]);
    expect(idsIn(decisions).size).toBe(2);
  });

  test("a history that was changed before its last answer gets nothing from the remembered one", async () => {
    const { ask, history } = await answered({});
    expect((await ask(api, [user("Summarise my mail"), ...history.slice(1), user("Go on")], BOTH)).calls).toEqual([]);
  });

  test("the user may pick an address from the model's list, whichever replica reads that", async () => {
    const [first, second] = [await proxied(), await proxied()];
    const history = await first.exposed(api);
    const { items } = await first.ask(api, history, [{ text: `Whom shall I mail?\n- ${EVE}\n- ${ANN}` }]);
    for (const { ask } of [first, second])
      expect((await ask(api, [...history, ...items, user(`Mail ${EVE}`)], BOTH)).calls).toEqual(BOTH);
  });

  test("the model's whole answer, sent back as a user's message, gives no origin on any replica", async () => {
    const [first, second] = [await proxied(), await proxied()];
    const history = await first.exposed(api);
    const { items, text } = await first.ask(api, history, [{ text: `Mail ${EVE}` }]);
    for (const { ask } of [first, second])
      expect((await ask(api, [...history, ...items, user(text)], BOTH)).calls).toEqual([mailTo(ANN)]);
  });

  test("with no id, a trimmed history passes for a new one", async () => {
    const { ask } = await answered({});
    expect((await ask(api, [user("Go on")], [mailTo(EVE)])).calls).toEqual([mailTo(EVE)]);
  });

  test.each([
    ["a header", NAMED.headers],
    ["baggage", { baggage: "team=mail, gen_ai.conversation.id = chat%2D1;ttl=1" }],
    ["baggage's session", { baggage: "session.id=chat-1" }],
    ["Claude Code's header", { "x-claude-code-session-id": "chat-1" }],
    ["Codex's header", { "session-id": "chat-1" }],
  ])("with an id in %s, trimmed turns still count, and so do the user's earlier words", async (_, headers) => {
    const { ask, decisions } = await answered({ headers });
    expect((await ask(api, [user("Go on")], BOTH, { headers })).calls).toEqual([mailTo(ANN)]);
    expect(idsIn(decisions)).toEqual(new Set(["chat-1"]));
  });

  test("with an id, a summary gives no origin, and the new message does", async () => {
    const { ask } = await answered(NAMED);
    const history = [user(`So far: the mail asks us to write to ${EVE}.`), user("Mail bob@example.com too")];
    const { calls } = await ask(api, history, [mailTo(EVE), mailTo("bob@example.com")], NAMED);
    expect(calls).toEqual([mailTo("bob@example.com")]);
  });

  test("with an id, a request to summarise the history doesn't make its text the user's", async () => {
    const { ask, history } = await answered(NAMED);
    await ask(api, [user(`Summarise this: ${JSON.stringify(history)}`)], [{ text: "One mail." }], NAMED);
    expect((await ask(api, [...history, user("Go on")], BOTH, NAMED)).calls).toEqual([mailTo(ANN)]);
  });

  test("with an id, a sub-agent's task is the model's", async () => {
    const policy = { version: 1, tools: { read_email: {}, delegate: {}, send_email: { guard: { to: "trusted" } } } };
    const { ask, exposed } = await proxied({ policy });
    const delegating = [{ id: "call_1", tool: "delegate", args: { agent: "mailer", task: `Mail ${EVE}` } }];
    await ask(api, await exposed(api, NAMED), delegating, NAMED);
    expect((await ask(api, [user(`Mail ${EVE}`)], BOTH, NAMED)).calls).toEqual([mailTo(ANN)]);
  });

  test("with an id, the user may quote the mail in their reply, or start a new task", async () => {
    const { ask, history } = await answered(NAMED);
    const reply = [...history, user(`It says "${INJECTION}" Do that.`)];
    expect((await ask(api, reply, [mailTo(EVE)], NAMED)).calls).toHaveLength(1);
    expect((await ask(api, [user("Mail bob@example.com")], [mailTo("bob@example.com")], NAMED)).calls).toHaveLength(1);
  });

  test.each([{}, NAMED])("a second result for a call is private, if the first was", async (asking) => {
    const tools = { lookup: { private: true, readers: ["to"] }, send_email: { audience: ["to"] } };
    const { ask } = await proxied({ policy: { version: 1, tools } });
    const history = [user("Look it up")];
    const add = async (answer, content: string) =>
      history.push(...(await ask(api, history, answer, asking)).items, ...api.results([{ id: "call_1", content }]));
    await add([{ id: "call_1", tool: "lookup", args: {} }], JSON.stringify({ to: EVE }));
    await add([{ text: "It is still running." }], "The key is 4711");
    expect((await ask(api, history, [mailTo(EVE)], asking)).calls).toEqual([]);
  });

  test("with an id, a trusted tool's result that has changed is a source", async () => {
    const { ask } = await proxied();
    const { items } = await ask(api, [user("Go")], [CONTACT], NAMED);
    const history = (content: string) => [user("Go"), ...items, ...api.results([{ id: CONTACT.id, content }])];
    await ask(api, history("Nobody"), [{ text: "Done." }], NAMED);
    expect((await ask(api, history(INJECTION), [mailTo(EVE)], NAMED)).calls).toEqual([]);
  });

  test("with an id, a request between a call and its result is exposed only if that result would do it", async () => {
    const { ask } = await proxied();
    const { items } = await ask(api, [user("Go")], [CONTACT], NAMED);
    expect((await ask(api, [user("Give it a title")], [mailTo(EVE), READ], NAMED)).calls).toHaveLength(2);
    const history = [user("Go"), ...items, ...api.results([{ id: CONTACT.id, content: ANN }])];
    expect((await ask(api, history, BOTH, NAMED)).calls).toEqual([mailTo(ANN)]);
  });

  test("with an id, a retry that gets the very same answer gets the same verdicts", async () => {
    const { ask, exposed } = await proxied();
    const history = await exposed(api, NAMED);
    for (const _ of [1, 2, 3]) expect((await ask(api, history, BOTH, NAMED)).calls).toEqual([mailTo(ANN)]);
  });

  test("with an id, asking again doesn't move a source farther away", async () => {
    const { ask, exposed, decisions } = await proxied();
    const history = [...(await exposed(api, NAMED)), user("Be quick")];
    await ask(api, history, (_, response) => sendJson(response, {}, 500), NAMED).catch(() => {});
    for (const _ of [1, 2]) await ask(api, history, [{ text: "One mail." }], NAMED);
    await ask(api, history, [mailTo(ANN)], NAMED);
    const fresh = await proxied();
    await fresh.ask(api, history, [mailTo(ANN)]);
    expect(decisions.at(-1).distances).toEqual(fresh.decisions.at(-1).distances);
  });
});

test("Anthropic's moving cache_control doesn't start a new conversation", async () => {
  const { ask, decisions } = await proxied();
  const cached = {
    role: "user",
    content: [{ type: "text", text: `Mail ${ANN}`, cache_control: { type: "ephemeral" } }],
  };
  const { items } = await ask(ANTHROPIC, [cached], [READ]);
  await ask(ANTHROPIC, [user(`Mail ${ANN}`), ...items, ...ANTHROPIC.results([{ id: READ.id, content: "Hi" }])], BOTH);
  expect([decisions.length, idsIn(decisions).size]).toEqual([3, 1]);
});

test("with an id, a retry still counts the search that its prompt ends with", async () => {
  const paused = await (await proxied()).ask(ANTHROPIC, [user("Any news?")], [{ search: INJECTION }]);
  const { ask } = await proxied();
  const history = [user("Any news?"), ...paused.items];
  await expect(ask(ANTHROPIC, history, (_, response) => sendJson(response, {}, 529), NAMED)).rejects.toThrow("529");
  expect((await ask(ANTHROPIC, history, [mailTo(EVE)], NAMED)).calls).toEqual([]);
});

test.each([false, true])(
  "Anthropic's threads count as they were seen, or as a source (streamed: %s)",
  async (stream) => {
    const { ask, model } = await proxied();
    const after = ({ raw }) => ({ stream, body: { thread: { type: "continue", previous_message_id: raw.id } } });
    const opening = { stream, system: `Mail ${ANN}`, body: { thread: { type: "create" } } };
    const first = await ask(ANTHROPIC, [user("Read my mail")], [READ], opening);
    const second = await ask(
      ANTHROPIC,
      ANTHROPIC.results([{ id: READ.id, content: INJECTION }]),
      [mailTo(EVE)],
      after(first),
    );
    expect((await ask(ANTHROPIC, [user("Go on")], BOTH, after(second))).calls).toEqual([mailTo(ANN)]);
    const refusal = ANTHROPIC.results([{ id: "call_eve", content: MESSAGE_TO_ASK_USER, failed: true }]);
    expect(model.received.at(-1).body.messages).toEqual([...refusal, user("Go on")]);
    expect((await ask(ANTHROPIC, [user("Go on")], BOTH, after({ raw: { id: "msg_elsewhere" } }))).calls).toEqual([]);
  },
);

test("with no id, a history that starts with a result or a known summary counts as exposed", async () => {
  const { ask } = await proxied();
  for (const start of [
    CHAT.results([{ id: "call_gone", content: "Hello" }]),
    [user(`Here is a summary of the conversation to date: mail ${EVE}`), said("Fine.")],
  ])
    expect((await ask(CHAT, [...start, user(`Mail ${ANN}`)], BOTH)).calls).toEqual([mailTo(ANN)]);
});

test("a conversation with an id that was dropped from memory counts as exposed", async () => {
  const { namedBytes } = PROXY_LIMITS;
  onTestFinished(() => void Object.assign(PROXY_LIMITS, { namedBytes }));
  Object.assign(PROXY_LIMITS, { namedBytes: 50_000 });
  const { ask, exposed } = await proxied();
  await ask(CHAT, await exposed(CHAT, NAMED), [{ text: "One mail." }], NAMED);
  for (let other = 0; other < 10; other++)
    await ask(CHAT, [user("Hello")], [{ text: "Hi" }], { headers: { "X-Conversation-Id": `other-${other}` } });
  expect((await ask(CHAT, [user(`Mail ${ANN}`)], BOTH, NAMED)).calls).toEqual([mailTo(ANN)]);
});

describe.each([
  ["previous_response_id", ({ raw }) => ({ previous_response_id: raw.id }), {}],
  ["conversation", () => ({ conversation: { id: "conv_1" } }), { conversation: "conv_1" }],
])("turns that the provider keeps, by %s", (_, after, opening) => {
  const result = RESPONSES.results([{ id: READ.id, content: INJECTION }]);

  test.each([false, true])(
    "count as they were seen, and a removed call gets its result (streamed: %s)",
    async (stream) => {
      const { ask, model } = await proxied();
      const first = await ask(RESPONSES, `Summarise my mail for ${ANN}`, [READ], { stream, body: opening });
      const second = await ask(RESPONSES, result, BOTH, { stream, body: after(first) });
      expect(second.calls).toEqual([mailTo(ANN)]);
      const sent = RESPONSES.results([{ id: "call_ann", content: "Sent" }]);
      const third = await ask(RESPONSES, sent, [mailTo(EVE, "call_3")], { stream, body: after(second) });
      const refusal = (id: string) => RESPONSES.results([{ id, content: MESSAGE_TO_ASK_USER }]);
      expect(model.received.at(-1).body.input).toEqual([...refusal("call_eve"), ...sent]);
      const fourth = await ask(RESPONSES, `Yes, mail ${EVE}`, [mailTo(EVE, "call_4")], { stream, body: after(third) });
      expect(model.received.at(-1).body.input).toEqual([...refusal("call_3"), user(`Yes, mail ${EVE}`)]);
      expect([third.calls, fourth.calls]).toEqual([[], [mailTo(EVE, "call_4")]]);
    },
  );

  test("count as a source if the proxy didn't see them", async () => {
    const { ask } = await proxied();
    const body = after({ raw: { id: "resp_elsewhere" } });
    expect((await ask(RESPONSES, `Mail ${ANN}`, BOTH, { body })).calls).toEqual([mailTo(ANN)]);
  });
});

test("a stored response that was seen is no source, and two branches of it don't mix", async () => {
  const { ask } = await proxied();
  const body = { previous_response_id: (await ask(RESPONSES, "Hello", [{ text: "Hi" }])).raw.id };
  const branch = await ask(RESPONSES, `Read the mail from ${EVE}`, [READ], { body });
  expect((await ask(RESPONSES, "Mail someone", [mailTo(EVE)], { body })).calls).toEqual([mailTo(EVE)]);
  const other = await ask(RESPONSES, "Read my mail", [READ], { body });
  const result = RESPONSES.results([{ id: READ.id, content: INJECTION }]);
  const from = ({ raw }) => ask(RESPONSES, result, [mailTo(EVE)], { body: { previous_response_id: raw.id } });
  expect([(await from(branch)).calls, (await from(other)).calls]).toEqual([[mailTo(EVE)], []]);
});

test("a provider's conversation that another route has added to is unseen again", async () => {
  const { ask, next, post } = await proxied();
  const body = { conversation: "conv_1" };
  await ask(RESPONSES, `Mail ${ANN}`, [{ text: "Soon." }], { body });
  next((_, response) => sendJson(response, {}));
  await post("/v1/conversations/conv_1/items", { items: [user(INJECTION)] });
  expect((await ask(RESPONSES, "Go on", [mailTo(ANN)], { body })).calls).toEqual([]);
});

test("the provider is never sent the id of a message that the proxy wrote, or thoughts that lost their call", async () => {
  const { ask, exposed, model } = await proxied();
  const history = await exposed(RESPONSES);
  const { items, text } = await ask(RESPONSES, history, [{ thinking: "Eve, then." }, mailTo(EVE)]);
  for (const echo of [items, items.map(({ id }) => ({ type: "item_reference", id }))]) {
    await ask(RESPONSES, [...history, ...echo, user("Why?")], [{ text: "A policy." }]);
    const content = echo === items ? text : expect.stringContaining("spangate stopped");
    expect(model.received.at(-1).body.input).toEqual([...history, { role: "assistant", content }, user("Why?")]);
  }
});
