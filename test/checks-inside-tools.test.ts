import { expect, test } from "vitest";
import { createGate } from "../packages/instrumentation/src/index.js";

const SECRET = "sk-made-up-4f9a8b7c6d5e";
const TOOLS = { outer: { output: "trusted" }, get: { private: true }, post: { audience: "public" } };

/** Runs `work` in an exposed conversation, and returns the rule that stopped the last `post`. */
async function ruleOfPost(work, { tools = {}, ...options } = {}) {
  const rules = [];
  const policy = { version: 1, gate: { leak: "quoted" }, tools: { ...TOOLS, ...tools } };
  const onDecision = ({ tool, rule }) => tool === "post" && rules.push(rule ?? "none");
  await createGate({ policy, onDecision, ...options }).conversation({}, (conversation) => {
    conversation.untrusted("An issue");
    return work(conversation);
  });
  return rules.at(-1);
}
const get = (conversation, result = SECRET) => conversation.tool("get", () => result)();
const post = (conversation, ...parameters) =>
  conversation
    .tool(
      "post",
      (..._) => "ok",
    )(...parameters)
    .catch(() => {});

test("a tool's code hands a private result to a sub-agent", async () => {
  const inner = async (conversation) => {
    const body = await get(conversation);
    await conversation.subAgent({}, (agent) => post(agent, { body }));
  };
  expect(await ruleOfPost((conversation) => conversation.tool("outer", () => inner(conversation))())).toBe("leak");
});

test("a sub-agent that still runs hands one to its parent", async () => {
  const work = async (conversation) => {
    let [hand, finish] = [];
    const handed = new Promise((resolve) => (hand = resolve));
    const finished = new Promise((resolve) => (finish = resolve));
    const agent = conversation.subAgent({}, (inner) =>
      get(inner)
        .then(hand)
        .then(() => finished),
    );
    await post(conversation, { body: await handed });
    finish();
    await agent;
  };
  expect(await ruleOfPost(work)).toBe("leak");
});

test("the host runs a private tool and doesn't report its result", async () => {
  const work = async (conversation) => {
    conversation.modelTurn({ calls: ["get"] });
    await conversation.check({ id: "1", tool: "get", arguments: {} });
    await post(conversation, { body: SECRET });
  };
  expect(await ruleOfPost(work)).toBe("leak");
});

test("a quote in a later parameter counts", async () => {
  expect(await ruleOfPost(async (conversation) => post(conversation, { repo: "a" }, await get(conversation)))).toBe(
    "leak",
  );
});

test("a quote of what YAML takes for a comment counts", async () => {
  const work = async (conversation) => {
    await get(conversation, `from: a@example.com\nbody: ticket #12 ${SECRET}`);
    await post(conversation, { body: SECRET });
  };
  expect(await ruleOfPost(work, { tools: { get: { private: true, readers: "from" } } })).toBe("leak");
});

test("a person who is asked under another rule hears of the leak too", async () => {
  let shown = "";
  const approver = ({ explanation }) => {
    shown = explanation.text;
    return false;
  };
  const tools = { post: { audience: "public", action: "ask", guard: { repo: "user" } } };
  const work = async (conversation) => post(conversation, { repo: "evil/x", body: await get(conversation) });
  expect(await ruleOfPost(work, { tools, approver })).toBe("origin");
  expect(shown).toContain("also, it quotes private data from get");
});

test("a call that a history shows to have run counts for maxCalls, though it would be stopped now", async () => {
  const tools = { get_order: { output: "trusted" }, read: {}, refund: { maxCalls: 1, guard: { id: "trusted" } } };
  const asks = (id, name, args) => ({
    role: "assistant",
    tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }],
  });
  const ran = (id, name, args, content) => [asks(id, name, args), { role: "tool", tool_call_id: id, content }];
  const messages = [
    { role: "user", content: "Refund my order" },
    ...ran("1", "read", {}, "A ticket"),
    ...ran("2", "get_order", {}, "A1001"),
    ...ran("3", "refund", { id: "A1001" }, "done"),
    { role: "user", content: "And B2002" },
    asks("4", "refund", { id: "B2002" }),
  ];
  await createGate({ policy: { version: 1, tools } }).conversation(
    { id: "a", continued: true, history: "complete" },
    async (conversation) => {
      const [requested] = conversation.messages(messages);
      expect((await conversation.check(requested)).decision.rule).toBe("limit");
    },
  );
});
