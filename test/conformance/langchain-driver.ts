import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, AIMessageChunk, HumanMessage, SystemMessage } from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { createAgent, createMiddleware, humanInTheLoopMiddleware, tool } from "langchain";
import { z } from "zod";
import { protect, spangateMiddleware } from "../../packages/adapters/src/langchain/index.js";
import type { Driver, RunOptions, ScriptedCall, TestTool } from "./driver.js";

for (const prefix of ["LANGSMITH", "LANGCHAIN"]) {
  process.env[`${prefix}_TRACING`] = process.env[`${prefix}_TRACING_V2`] = "false";
}

/** Makes the calls that `script` gives for each prompt, and says "done" when there are none. */
export class ScriptedModel extends BaseChatModel {
  prompt = "";
  readonly script: (messages) => readonly ScriptedCall[] | undefined;

  constructor(script) {
    super({});
    const turns = Array.isArray(script) ? [...script] : [];
    this.script = Array.isArray(script) ? () => turns.shift() : script;
  }
  _llmType() {
    return "scripted";
  }
  bindTools() {
    return this;
  }
  answer(messages) {
    this.prompt = JSON.stringify(messages.map(({ content }) => content));
    const calls = this.script(messages) ?? [];
    // A turn may also be a whole answer's fields.
    if (!Array.isArray(calls)) return structuredClone(calls);
    const blocks = calls
      .filter(({ providerResult }) => providerResult)
      .flatMap(({ id, tool, args, providerResult }) => [
        { type: "server_tool_call", id, name: tool, args },
        { type: "server_tool_call_result", toolCallId: id, status: "success", output: providerResult },
      ]);
    const own = calls.filter(({ providerResult }) => !providerResult);
    const content = blocks.length > 0 ? blocks : own.length > 0 ? "" : "done";
    return { content, tool_calls: own.map(({ id, tool, args }) => ({ id, name: tool, args })) };
  }
  async _generate(messages) {
    return { generations: [{ text: "", message: new AIMessage(this.answer(messages)) }] };
  }
  async *_streamResponseChunks(messages) {
    const { content, tool_calls } = this.answer(messages);
    yield new ChatGenerationChunk({ text: "", message: new AIMessageChunk({ content }) });
    for (const [index, call] of tool_calls.entries()) {
      const tool_call_chunks = [{ ...call, index, args: JSON.stringify(call.args) }];
      yield new ChatGenerationChunk({ text: "", message: new AIMessageChunk({ content: "", tool_call_chunks }) });
    }
  }
}

export function toTool({ name, parameters, openSchema, run }: TestTool) {
  const schema = z.object(Object.fromEntries(parameters.map((key) => [key, z.string().optional()])));
  return tool((args) => run(args), { name, description: name, schema: openSchema ? schema.loose() : schema });
}

export function graphOf(model, toolNode, checkpointer?) {
  return new StateGraph(MessagesAnnotation)
    .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
    .addNode("tools", toolNode)
    .addEdge(START, "model")
    .addConditionalEdges("model", toolsCondition)
    .addEdge("tools", "model")
    .compile({ checkpointer });
}

export const agentDriver = (version: "v1" | "v2") =>
  driverOf(({ conversation, tools, system, appApprovesAll }, model, checkpointer) => {
    const late = tools.filter(({ offeredFrom }) => offeredFrom).map(toTool);
    let turn = 0;
    const lateTools = createMiddleware({
      name: "late",
      wrapModelCall: (request, next) => next({ ...request, tools: [...request.tools, ...(turn++ > 0 ? late : [])] }),
      wrapToolCall: (request, next) => next({ ...request, tool: request.tool ?? late[0] }),
    });
    const reviewed = tools.filter(({ appNeedsApproval }) => appNeedsApproval || appApprovesAll);
    const review = humanInTheLoopMiddleware({
      interruptOn: Object.fromEntries(reviewed.map(({ name }) => [name, true])),
    });
    return createAgent({
      model,
      version,
      checkpointer,
      systemPrompt: system,
      tools: tools.filter(({ offeredFrom }) => !offeredFrom).map(toTool),
      middleware: [
        ...(reviewed.length ? [review] : []),
        spangateMiddleware(conversation),
        ...(late.length ? [lateTools] : []),
      ],
    }).graph;
  });

export const toolNodeDriver = driverOf(({ conversation, tools, system, appApprovesAll }, model, checkpointer) => {
  // LangGraph's way to ask is an interrupt inside the tool.
  const reviewed = (each: TestTool) => async (args) => {
    const { decisions } = interrupt({ actionRequests: [{ name: each.name }] });
    return decisions[0].type === "approve" ? each.run(args) : "rejected";
  };
  const all = tools.map((each) =>
    toTool(each.appNeedsApproval || appApprovesAll ? { ...each, run: reviewed(each) } : each),
  );
  if (system) conversation.system(system);
  const prompted = { invoke: (messages) => model.invoke(system ? [new SystemMessage(system), ...messages] : messages) };
  return graphOf(prompted, protect(conversation, new ToolNode(all)), checkpointer);
});

function driverOf(build: (options: RunOptions, model, checkpointer) => ReturnType<typeof graphOf>): Driver {
  return {
    has: ["streaming", "approvals", "providerTools", "schemas"],
    trim(saved, summary) {
      const { messages } = JSON.parse(saved);
      const kept = messages.slice(messages.findLastIndex(({ kwargs }) => kwargs.tool_calls?.length > 0));
      return JSON.stringify({ messages: summary ? [new HumanMessage(summary), ...kept] : kept });
    },
    async run(options) {
      const { turns, user, saved, approve, appApprovesAll, stream, signal } = options;
      const { messages = [], store } = JSON.parse(saved ?? "{}", bytesBack);
      const checkpointer = Object.assign(new MemorySaver(), store);
      const model = new ScriptedModel(turns);
      const graph = build(options, model, checkpointer);
      const config = { configurable: { thread_id: "t" }, signal, recursionLimit: 100 };
      const waiting = async () =>
        (await graph.getState(config)).tasks.flatMap((task) => (task.result ? [] : task.interrupts));
      const go = async (input) => {
        if (!stream) return graph.invoke(input, config);
        let state = {};
        for await (const [mode, value] of await graph.stream(input, {
          ...config,
          streamMode: ["messages", "values"],
        })) {
          if (mode === "values") state = { ...state, ...value };
        }
        return state;
      };
      const resume = async (answer) =>
        go(new Command({ resume: Object.fromEntries((await waiting()).map(({ id, value }) => [id, answer(value)])) }));
      const review = (yes) => (value) => ({
        decisions: (value.actionRequests ?? value.calls).map(() => ({ type: yes ? "approve" : "reject" })),
      });
      const person = (value) =>
        value.calls ? { approved: approve ? value.calls.map(({ id }) => id) : [] } : review(approve)(value);

      let state = await (user ? go({ messages: [...messages, new HumanMessage(user)] }) : resume(person));
      while (appApprovesAll && state.__interrupt__) state = await resume(review(true));
      const calls = state.messages.findLast(AIMessage.isInstance).tool_calls;
      const pending = (state.__interrupt__ ?? []).flatMap(
        ({ value }) =>
          value.calls ?? calls.filter(({ name }) => value.actionRequests.some((each) => each.name === name)),
      );
      const { storage, writes } = checkpointer;
      return {
        done: state.messages.at(-1).text === "done",
        pending: pending.map(({ id }) => id),
        prompt: model.prompt,
        saved: JSON.stringify(
          pending.length > 0 ? { store: { storage, writes } } : { messages: state.messages },
          bytesAsText,
        ),
      };
    },
  };
}

// A checkpoint holds JSON as bytes. As text, the suite can tamper with it.
const bytesAsText = (_, value) => (value instanceof Uint8Array ? { bytes: new TextDecoder().decode(value) } : value);
const bytesBack = (_, value) => (typeof value?.bytes === "string" ? new TextEncoder().encode(value.bytes) : value);
