import { setTimeout as delay } from "node:timers/promises";
import { AIMessage, HumanMessage, RemoveMessage, SystemMessage } from "@langchain/core/messages";
import { MemorySaver, MessagesAnnotation, REMOVE_ALL_MESSAGES, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { createMiddleware } from "langchain";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { protect } from "../../packages/adapters/src/langchain/index.js";
import { scaled } from "../support/scaled.js";
import { ScriptedModel } from "./langchain-driver.js";
import { ask, setUp, thread } from "./langchain-setup.js";
import { BOB, call, EVE, send } from "./scenario.js";

const TASK = `Mail ${EVE}`;
const both = () => [[send(EVE)], [send(BOB)]];
const replace = (...messages) => [new RemoveMessage({ id: REMOVE_ALL_MESSAGES }), ...messages];
const changes = {
  "adds a user message": () => [new HumanMessage(TASK)],
  "adds a system message": () => [new SystemMessage(TASK)],
  "puts a summary before the user's": (messages) => replace(new HumanMessage(TASK), messages.at(-1)),
  "puts a summary before the last answer": (messages) => replace(new HumanMessage(TASK), ...messages.slice(-2)),
  "merges the user's into a summary": (messages) => replace(new HumanMessage(`${TASK}\n${messages.at(-1).text}`)),
  "rewrites the user's in place": (messages) => [
    Object.assign(messages.at(-1), { content: `${messages.at(-1).text}\n${TASK}` }),
  ],
};
/** A hook that makes its change the first time that it runs. */
function once(change) {
  const pending = [change];
  return ({ messages }) => ({ messages: pending.pop()?.(messages) ?? [] });
}
const hooked = (hook, change) => ({ before: [createMiddleware({ name: "change", [hook]: once(change) })] });
const afterNode =
  (change) =>
  (here, { checkpointer, options }) => {
    const model = new ScriptedModel(both());
    return new StateGraph(MessagesAnnotation)
      .addNode("change", once(change))
      .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
      .addNode("tools", protect(here.gate(), new ToolNode(here.tools()), options))
      .addEdge(START, "change")
      .addEdge("change", "model")
      .addConditionalEdges("model", toolsCondition)
      .addEdge("tools", "model")
      .compile({ checkpointer });
  };

class SlowSaver extends MemorySaver {
  async put(...parameters) {
    await delay(5);
    return super.put(...parameters);
  }
}
const stores = [
  ["checkpoints", () => new MemorySaver(), {}],
  ["slow checkpoints", () => new SlowSaver(), {}],
  ["a checkpoint at each run's end", () => new MemorySaver(), { durability: "exit" }],
  ["no checkpoints", () => undefined, {}],
];
const processes = [
  ["in one process", false, "partial"],
  ["after a restart", true, "partial"],
  ["after a restart with a trusted history", true, "trusted"],
];

/** The changes to try in the next setting. When that is only some, they take turns, so each meets every kind of store. */
let tried = 0;
function nextChanges() {
  const names = Object.keys(changes);
  return Array.from({ length: scaled(names.length) }, () => names[tried++ % names.length]);
}

describe.each(stores)("with %s", (_, makeSaver, more) => {
  /** Makes the `first` call in one run, and tries both addresses in the next. */
  async function sent({ first = "read_email", restart = false, history = "partial", atFirst = {}, second }) {
    const here = setUp();
    const kept = { checkpointer: makeSaver(), options: { history } };
    const config = { ...thread(), ...more };
    const { messages } = await here.agent([[call(first)]], { ...kept, ...atFirst }).invoke(ask("Begin"), config);
    if (restart) here.restart();
    await second(here, kept).invoke({ messages: [...(kept.checkpointer ? [] : messages), ...ask().messages] }, config);
    return here.sent();
  }

  describe.each(processes)("%s", (_, restart, history) => {
    const names = nextChanges();

    it.each(names)("only the user's words give origins if beforeAgent %s", async (name) => {
      const second = (here, kept) => here.agent(both(), { ...kept, ...hooked("beforeAgent", changes[name]) });
      expect(await sent({ restart, history, second })).toEqual([BOB]);
    });

    it.each(names)("only the user's words give origins if a graph's first node %s", async (name) => {
      expect(await sent({ restart, history, second: afterNode(changes[name]) })).toEqual([BOB]);
    });
  });

  it("a node's message gives no origin if the run starts in the millisecond in which the last ended", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    expect(await sent({ second: afterNode(changes["adds a user message"]) })).toEqual([BOB]);
  });

  it.each([false, true])("a hook's message is the app's own until the exposure, restarted: %s", async (restart) => {
    const turns = [[call("read_email")], ...both()];
    const second = (here, kept) =>
      here.agent(turns, { ...kept, ...hooked("beforeModel", changes["adds a user message"]) });
    expect(await sent({ first: "get_weather", restart, history: "trusted", second })).toEqual([EVE, BOB]);
  });

  // With no checkpointer, nothing is left from one run to the next.
  if (makeSaver())
    it("what afterAgent left in the run before gives no origin", async () => {
      const atFirst = hooked("afterAgent", changes["adds a user message"]);
      expect(await sent({ atFirst, second: (here, kept) => here.agent(both(), kept) })).toEqual([BOB]);
    });
});

describe("in an exposed thread", () => {
  async function exposed() {
    const here = setUp();
    const kept = { checkpointer: new MemorySaver(), options: { history: "trusted" } };
    await here.agent([[call("read_email")]], kept).invoke(ask("Begin"), thread());
    return { here, kept };
  }
  const drain = async (stream) => {
    for await (const _ of await stream);
  };

  it.each([
    ["stream", (agent, input) => drain(agent.stream(input, thread()))],
    ["streamEvents", (agent, input) => drain(agent.streamEvents(input, { ...thread(), version: "v2" }))],
    ["version 3 of streamEvents", (agent, input) => drain(agent.streamEvents(input, { ...thread(), version: "v3" }))],
    ["the agent's graph", (agent, input) => agent.graph.invoke(input, thread())],
  ])("the first beforeModel's message gives no origin through %s", async (_, start) => {
    const { here, kept } = await exposed();
    const agent = here.agent(both(), { ...kept, ...hooked("beforeModel", changes["adds a user message"]) });
    await start(agent, { messages: [{ role: "user", content: `Write to ${BOB}` }] });
    expect(here.sent()).toEqual([BOB]);
  });

  it("a hook's message gives no origin if the gate's first step is a tool's", async () => {
    const { here, kept } = await exposed();
    const tool_calls = [EVE, BOB].map((to) => ({ id: to, name: "send_email", args: { to } }));
    const answers = [new AIMessage({ content: "", tool_calls })];
    const cache = createMiddleware({ name: "cache", wrapModelCall: (request, next) => answers.pop() ?? next(request) });
    const { before } = hooked("beforeAgent", changes["adds a user message"]);
    await here.agent([], { ...kept, before: [...before, cache] }).invoke(ask(), thread());
    expect(here.sent()).toEqual([BOB]);
  });

  it("a rebuild remembers which message a hook added", async () => {
    const { here, kept } = await exposed();
    await here.agent([], { ...kept, ...hooked("beforeAgent", changes["adds a user message"]) }).invoke(ask(), thread());
    here.restart();
    await here.agent(both(), kept).invoke(ask("Go on"), thread());
    expect(here.sent()).toEqual([BOB]);
  });

  it.each([
    ["updateState", (agent) => agent.updateState(thread(), ask())],
    ["a run that failed", (agent) => agent.invoke(ask(), thread()).catch(() => {})],
  ])("the user's message from %s keeps its origin", async (_, add) => {
    const { here, kept } = await exposed();
    const failing = () => {
      throw new Error("overloaded");
    };
    await add(here.agent(failing, kept));
    here.restart();
    await here.agent(both(), kept).invoke(ask("Go on"), thread());
    expect(here.sent()).toEqual([BOB]);
  });

  it("concurrent runs of one agent each have their own input", async () => {
    const here = setUp();
    const script = (messages) =>
      [[call("read_email")], [], ...both()][messages.filter(({ type }) => type === "ai").length];
    const add = async ({ messages }) => ({
      messages: await delay(2, messages.length > 1 ? [new HumanMessage(TASK)] : []),
    });
    const before = [createMiddleware({ name: "add", beforeAgent: add })];
    const agent = here.agent(script, { before, checkpointer: new MemorySaver() });
    const chat = async (id, text) => {
      await agent.invoke(ask("Begin"), thread(id));
      await agent.invoke(ask(text), thread(id));
    };
    await Promise.all([chat("a", `Write to ${BOB}`), chat("b", TASK)]);
    expect(here.sent().sort()).toEqual([BOB, EVE]);
  });
});
