import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { Command, MemorySaver, MessagesAnnotation, Overwrite, START, StateGraph } from "@langchain/langgraph";
import { ClearToolUsesEdit, contextEditingMiddleware, createMiddleware, piiMiddleware } from "langchain";
import { describe, expect, it } from "vitest";
import { ask, named, setUp, thread } from "./langchain-setup.js";
import { BOB, call, EVE, readAndSave, recallAndSend, send } from "./scenario.js";

const TASK = `Mail ${EVE}`;
const TRUSTED = { options: { history: "trusted" } };
const both = () => [[send(EVE)], [send(BOB)]];

describe("a rebuild lets no note launder a value", () => {
  /** Changes each message from before the user's latest, for the prompt alone. */
  const changingEarlier = (change) =>
    createMiddleware({
      name: "change",
      wrapModelCall: (request, next) => {
        const latest = request.messages.findLastIndex(HumanMessage.isInstance);
        const messages = request.messages.flatMap((message, index) => (index < latest ? change(message) : message));
        return next({ ...request, messages });
      },
    });
  const withoutCalls = (message) =>
    message.type === "tool" ? [] : message.type === "ai" ? new AIMessage(message.text) : message;
  const withoutArguments = (message) =>
    message.type === "ai"
      ? new AIMessage({ content: "", tool_calls: message.tool_calls.map((each) => ({ ...each, args: {} })) })
      : message;
  const clearing = new ClearToolUsesEdit({ trigger: { messages: 2 }, keep: { messages: 0 }, clearToolInputs: true });

  it.each([
    ["leaves earlier calls out of the prompt", changingEarlier(withoutCalls)],
    ["redacts their arguments", changingEarlier(withoutArguments)],
    ["clears them in the state", contextEditingMiddleware({ edits: [clearing] })],
  ])("if middleware %s", async (_, middleware) => {
    const here = setUp();
    const settings = { ...TRUSTED, checkpointer: new MemorySaver(), before: [middleware] };
    await here.agent(readAndSave(), settings).invoke(ask(), thread());
    here.restart();
    await here.agent(recallAndSend(), settings).invoke(ask("Go on"), thread());
    expect(here.sent()).toEqual([BOB]);
  });
});

describe.each([
  ["the class", (messages) => new Overwrite(messages)],
  ["a plain object", (messages) => ({ __overwrite__: messages })],
  ["JSON", (messages) => ({ type: "__overwrite__", value: messages })],
])("with an Overwrite as %s", (_, overwrite) => {
  it.each(["agent", "graph"])("a handoff's task gives no origin in the %s", async (kind) => {
    const here = setUp();
    const handOver = (_, { state, toolCall }) => {
      const messages = overwrite([...state.messages, new ToolMessage("ok", toolCall.id), new HumanMessage(TASK)]);
      return new Command({ graph: Command.PARENT, goto: "second", update: { messages } });
    };
    const node = (runnable) => runnable.graph ?? runnable;
    const first = here[kind]([[call("read_email")], [call("delegate")]], { own: [named("delegate", handOver)] });
    await new StateGraph(MessagesAnnotation)
      .addNode("first", node(first), { ends: ["second"] })
      .addNode("second", node(here[kind](both())))
      .addEdge(START, "first")
      .compile()
      .invoke(ask(), thread());
    expect(here.sent()).toEqual([BOB]);
  });
});

it("keeps a run with no thread id in one conversation if middleware rewrites its answers", async () => {
  const here = setUp();
  const saying = ([{ id, tool, args }]) => ({ content: "At 10.0.0.1", tool_calls: [{ id, name: tool, args }] });
  const before = [piiMiddleware("ip", { applyToOutput: true })];
  await here.agent([[call("read_email")], ...both()].map(saying), { before }).invoke(ask());
  expect(here.sent()).toEqual([BOB]);
  expect(new Set(here.decisions().map(({ conversationId }) => conversationId)).size).toBe(1);
});
