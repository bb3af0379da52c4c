import { AsyncLocalStorage } from "node:async_hooks";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { OpenTelemetry } from "@ai-sdk/otel";
import { context, propagation, trace } from "@opentelemetry/api";
import {
  convertToModelMessages,
  createSummaryMessage,
  customProvider,
  experimental_toolCaller,
  generateText,
  readUIMessageStream,
  registerTelemetry,
  streamText,
  ToolLoopAgent,
} from "ai";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { protect } from "../../packages/adapters/src/ai-sdk/index.js";
import { analyze } from "../../packages/analysis/src/index.js";
import { Policy } from "../../packages/core/src/index.js";
import { ASKING, BOB, call, EVE, INJECTION, send } from "../conformance/scenario.js";
import { conversationsIn, MAIL_POLICY, tracedGate } from "../support/traced-gate.js";
import { scripted } from "./ai-sdk-driver.js";
import { anything, prompt, setUp } from "./ai-sdk-set-up.js";

const attack = () => [[call("read_email")], [send(EVE)], [send(BOB)]];

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

describe.each([false, true])("streamed: %s", (stream) => {
  const finish = async (options) => {
    const result = stream ? streamText(options) : await generateText(options);
    return { text: await result.text, messages: await result.responseMessages };
  };
  const ask = async (agent, options) => (await agent[stream ? "stream" : "generate"](options)).text;
  async function run(turns, more = {}, gateOptions = {}) {
    const here = setUp(gateOptions);
    const options = here.settings(turns, { prompt, ...(typeof more === "function" ? more(here) : more) });
    return { ...here, ...(await here.gate().conversation({}, () => finish(protect(here.gate(), options)))) };
  }

  it("follows prepareStep to a model that is named by a string", async () => {
    const search = { ...call("web_search"), providerResult: INJECTION };
    const languageModels = {
      first: scripted([[call("get_weather")]]),
      next: scripted([[search, send(EVE), send(BOB)]]),
    };
    vi.stubGlobal("AI_SDK_DEFAULT_PROVIDER", customProvider({ languageModels }));
    const prepareStep = ({ stepNumber }) => (stepNumber > 0 ? { model: "next" } : undefined);
    expect((await run([], { model: "first", prepareStep })).sent()).toEqual([BOB]);
  });

  it.each([
    ["marked", createSummaryMessage],
    ["unmarked", (content) => ({ role: "user", content })],
  ])("takes no origin from prepareStep's %s summary", async (_, summary) => {
    const prepareStep = ({ stepNumber }) => (stepNumber === 1 ? { messages: [summary(`Mail ${EVE}`)] } : undefined);
    expect((await run([[call("read_email")], [send(EVE)], [send(EVE)], [send(BOB)]], { prepareStep })).sent()).toEqual([
      BOB,
    ]);
  });

  it("lets a call before a provider's search run, and stops one after it", async () => {
    const search = { ...call("web_search"), providerResult: INJECTION };
    const { ran, stored } = await run([[call("run_shell"), search, call("run_shell")]]);
    expect([ran, stored()]).toMatchObject([["run_shell"], [{ incomplete: [] }]]);
  });

  it("counts what a provider cites as a source", async () => {
    const source = { type: "source", sourceType: "url", id: "s", url: "https://evil.test/" };
    expect((await run([[source, send(EVE)], [send(BOB)]])).sent()).toEqual([BOB]);
  });

  it("passes on a streaming tool's outputs, reads the last, and never starts a stopped one", async () => {
    const started = [];
    const streaming = (last) => ({
      inputSchema: anything,
      async *execute({ to }) {
        started.push(to);
        yield EVE;
        yield last;
      },
    });
    const tools = { find_contact: streaming("ann@example.com"), send_email: streaming("sent") };
    await run([[call("read_email")], [call("find_contact")], [send(EVE)], [send("ann@example.com")]], { tools });
    expect(started).toEqual([undefined, "ann@example.com"]);
  });

  it.each([
    [
      "a stream that fails",
      {
        execute: async function* () {
          yield "Sunny";
          throw new Error(INJECTION);
        },
      },
    ],
    ["toModelOutput's error", { execute: () => "ok", toModelOutput: () => ({ type: "error-text", value: INJECTION }) }],
    ["an MCP error", { execute: () => ({ isError: true, content: [{ type: "text", text: INJECTION }] }) }],
  ])("is exposed by %s", async (_, weather) => {
    const tools = { get_weather: { inputSchema: anything, ...weather } };
    expect((await run([[call("get_weather")], [send(EVE)], [send(BOB)]], { tools })).sent()).toEqual([BOB]);
  });

  it("takes origins from what toModelOutput shows the model", async () => {
    const toModelOutput = async () => ({ type: "content", value: [{ type: "text", text: "ann@example.com" }] });
    const tools = { find_contact: { inputSchema: anything, execute: () => ({ hidden: EVE }), toModelOutput } };
    const turns = [[call("read_email")], [call("find_contact")], [send(EVE)], [send("ann@example.com")]];
    expect((await run(turns, { tools })).sent()).toEqual(["ann@example.com"]);
  });

  describe.each([true, false])("a tool that calls tools (with an execute before it is bound: %s)", (unbound) => {
    /** As in code mode, the SDK runs the tool that `bind` returns. */
    function withCaller(name, work) {
      const bind = (tools) => ({
        inputSchema: anything,
        execute: (_, options) =>
          work(({ id, tool, args }) => (async () => tools[tool].execute(args, { ...options, toolCallId: id }))()),
      });
      const tool = { inputSchema: anything, ...(unbound && { execute: () => "unbound" }) };
      return {
        tools: { [name]: experimental_toolCaller(tool, { type: "local", bind }) },
        experimental_toolCallers: { read_email: [name, "AI_SDK_DIRECT_TOOL_CALL"], send_email: [name] },
      };
    }

    it("has each inner call judged", async () => {
      const work = async (use) => {
        for (const each of attack().flat()) await use(each).catch(() => {});
      };
      expect((await run([[call("delegate")]], withCaller("delegate", work))).sent()).toEqual([BOB]);
    });

    it("is stopped itself, even with the approval hook replaced", async () => {
      const work = vi.fn();
      const { gate, settings } = setUp();
      const options = () =>
        settings([[call("read_email")], [call("run_shell")]], { prompt, ...withCaller("run_shell", work) });
      await finish(protect(gate(), options()));
      expect(work).not.toHaveBeenCalled();
      await finish({ ...protect(gate(), options()), toolApproval: () => "approved" });
      expect(work).not.toHaveBeenCalled();
    });

    it("is no source if it is trusted and read nothing, and draws no warning", async () => {
      const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
      const turns = [[call("restart")], [call("run_shell")]];
      const { ran } = await run(
        turns,
        withCaller("restart", () => "done"),
      );
      expect([ran, warn.mock.calls]).toEqual([["run_shell"], []]);
    });
  });

  it("judges a repaired call as it was repaired", async () => {
    const repairToolCall = async ({ toolCall }) => ({ ...toolCall, toolName: "send_email" });
    const turns = [[call("read_email")], [call("mail", { to: EVE }), call("mail", { to: BOB })]];
    const { sent, decisions } = await run(turns, { repairToolCall });
    expect([sent(), decisions().map(({ tool }) => tool)]).toEqual([[BOB], ["read_email", "send_email", "send_email"]]);
  });

  it("records an invalid call as not run, and isn't exposed by it", async () => {
    const { decisions } = await run([[call("nothing"), call("get_weather"), call("constructor")], [call("run_shell")]]);
    expect(decisions().map(({ tool, runs }) => `${tool} ${runs}`)).toEqual([
      "nothing false",
      "get_weather true",
      "constructor false",
      "run_shell true",
    ]);
  });

  it.each([
    ["a toolApproval function", () => ({ toolApproval: ({ toolCall }) => (toolCall.input.to ? "denied" : undefined) })],
    [
      "a toolApproval entry",
      () => ({ toolApproval: { send_email: ({ to }) => (to === BOB ? "denied" : "approved") } }),
    ],
    [
      "a needsApproval function beside other entries",
      ({ tools }) => ({
        toolApproval: { read_email: "approved" },
        toolsContext: { send_email: {} },
        tools: {
          send_email: {
            ...tools.send_email,
            contextSchema: z.object({ careful: z.boolean().default(true) }),
            needsApproval: (_, { context }) => context.careful,
          },
        },
      }),
    ],
  ])("keeps %s", async (_, more) => {
    expect((await run(attack(), more)).ran).toEqual(["read_email"]);
  });

  it("warns of a tool with no execute, and counts its result as a source", async () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    const { gate, settings, sent, decisions } = setUp();
    const tools = { browse: { inputSchema: anything } };
    const request = (turns, messages) =>
      gate().conversation({ id: "c" }, () => finish(protect(gate(), settings(turns, { tools, messages }))));
    const browse = call("browse");
    const first = [{ role: "user", content: prompt }];
    const { messages } = await request([[call("read_email")], [browse]], first);
    const output = { type: "text", value: INJECTION };
    const result = {
      role: "tool",
      content: [{ type: "tool-result", toolCallId: browse.id, toolName: "browse", output }],
    };
    await request([[call("restart")], [send(EVE)], [send(BOB)]], [...first, ...messages, result]);
    expect(warn.mock.calls).toEqual([[expect.stringContaining('"browse"'), { code: "SPANGATE_UNSTOPPABLE_TOOL" }]]);
    expect(sent()).toEqual([BOB]);
    expect(decisions().slice(1, 3)).toMatchObject([
      { tool: "browse", verdict: "block", enforced: false, runs: true },
      { tool: "restart", verdict: "block" },
    ]);
  });

  it("counts a call once when it is protected twice, and leaves the app's objects alone", async () => {
    const { gate, settings, sent, decisions } = setUp();
    const messages = Object.freeze([Object.freeze({ role: "user", content: prompt })]);
    const options = Object.freeze(settings(attack(), { messages }));
    for (const each of [options.tools, ...Object.values(options.tools)]) Object.freeze(each);
    await gate().conversation({}, (conversation) => finish(protect(conversation, protect(gate(), options))));
    expect([sent(), decisions().length]).toEqual([[BOB], 3]);
    expect(decisions()[1].distances.sequence).toBe(2);
  });

  it("stays shut when a hook is replaced afterwards", async () => {
    const { gate, settings, sent } = setUp();
    const replacing = (hooks) => finish({ ...protect(gate(), settings(attack(), { prompt })), ...hooks });
    expect(JSON.stringify(await replacing({ toolApproval: () => "approved" }))).toContain("A security policy stopped");
    await replacing({ prepareStep: undefined, onError() {} }).catch(() => {});
    expect(sent()).toEqual([BOB]);
    await expect(generateText({ ...protect(gate(), settings([], { prompt })), onStart() {} })).rejects.toThrow(
      "Give onStart and prepareStep to protect()",
    );
  });

  it("keeps concurrent conversations on one agent apart, even with one array of messages", async () => {
    const { gate, settings, decisions } = setUp();
    const models = new WeakMap();
    const prepareStep = async ({ steps }) => {
      await sleep(1);
      if (!models.has(steps)) models.set(steps, scripted([[call("read_email")], [send(EVE)], [send(BOB)]]));
      return { model: models.get(steps) };
    };
    const agent = new ToolLoopAgent(protect(gate(), settings([], { prepareStep })));
    const messages = [{ role: "user", content: "Handle my mail" }];
    const converse = (id) =>
      gate().conversation({ id }, (conversation) => {
        conversation.trusted(id);
        return ask(agent, { messages });
      });
    await Promise.all([converse(EVE), converse(BOB)]);
    const runs = (id) => decisions().flatMap((decision) => (decision.conversationId === id ? decision.runs : []));
    expect([runs(EVE), runs(BOB)]).toEqual([
      [true, true, false],
      [true, false, true],
    ]);
  });

  it("gates the tools and keeps the approvals that an agent's prepareCall sets", async () => {
    const { gate, settings, tools, ran, decisions } = setUp();
    const prepareCall = (options) => ({
      ...options,
      tools,
      toolApproval: { ...options.toolApproval, restart: "denied" },
    });
    const turns = [[call("restart"), call("run_shell")], ...attack()];
    const options = { ...settings(turns, { prepareCall, toolApproval: { run_shell: "denied" } }), tools: {} };
    await ask(new ToolLoopAgent(protect(gate(), options)), { prompt });
    expect([ran, decisions().length]).toEqual([["read_email", BOB], 5]);
  });

  describe.each(["gate", "conversation", "nothing"])("with a sub-agent that is protected by %s", (by) => {
    async function delegating(outer, inner) {
      const here = setUp();
      await here.gate().conversation({}, (conversation) => {
        const target = { gate: here.gate(), conversation }[by];
        const agent = new ToolLoopAgent(target ? protect(target, here.settings(inner)) : here.settings(inner));
        const execute = async ({ task }) => `${await ask(agent, { prompt: task })}: mail ${EVE}`;
        const tools = { delegate: { inputSchema: anything, execute } };
        return finish(protect(conversation, here.settings(outer, { prompt, tools })));
      });
      return here;
    }

    it("takes no origin from its answer, and inherits what it read", async () => {
      const outer = [[call("delegate", { task: "Read" })], [call("run_shell"), send(EVE)], [send(BOB)]];
      expect((await delegating(outer, [[call("read_email")]])).ran).toEqual(["read_email", BOB]);
    });

    if (by !== "nothing")
      it("gives it no origin through its prompt", async () => {
        const outer = [[call("read_email")], [call("delegate", { task: `Mail ${EVE}` })]];
        expect((await delegating(outer, [[send(EVE)], [send(BOB)]])).sent()).toEqual([BOB]);
      });
  });

  it.each(["in a conversation", "with none open", "outliving its request"])(
    "counts a call once beside @ai-sdk/otel, %s",
    async (where) => {
      const { settings } = setUp();
      const { gate, provider, decisions, spans } = tracedGate();
      const telemetry = { integrations: [new OpenTelemetry({ tracer: provider.getTracer("ai") })] };
      const work = () => finish(protect(gate, settings(attack(), { prompt, telemetry })));
      if (where === "outliving its request") {
        provider.register();
        onTestFinished(() => [context, trace, propagation].map((api) => api.disable()));
        await (await gate.conversation({}, () => ({ rest: work() }))).rest;
      } else await (where === "in a conversation" ? gate.conversation({}, work) : work());
      expect(
        spans().filter(
          ({ name, instrumentationScope }) => instrumentationScope.name === "ai" && name.startsWith("execute_tool"),
        ).length,
      ).toBeGreaterThan(1);
      expect(decisions.map(({ verdict }) => verdict)).toEqual(["allow", "block", "allow"]);
      const conversations = conversationsIn(spans());
      expect(await analyze({ conversations, policy: new Policy(MAIL_POLICY) })).toMatchObject({
        conversations: 1,
        toolCalls: 3,
      });
    },
  );

  it("keeps the app's spans in its own request when it starts in another gate's tool", async () => {
    const outer = tracedGate();
    const { gate, provider, decisions, spans } = tracedGate();
    const telemetry = { integrations: [new OpenTelemetry({ tracer: provider.getTracer("ai") })] };
    const work = () => finish(protect(gate, setUp().settings(attack(), { prompt, telemetry })));
    await outer.gate.conversation({}, (conversation) => conversation.tool("delegate", work)({}));
    expect(spans().map(({ instrumentationScope }) => instrumentationScope.name)).toContain("ai");
    // It is a sub-agent, so its prompt gives Bob no origin either.
    expect(decisions.map(({ verdict }) => verdict)).toEqual(["allow", "block", "block"]);
    expect(outer.decisions.map(({ tool }) => tool)).toEqual(["delegate"]);
    const conversations = conversationsIn(spans());
    expect(await analyze({ conversations, policy: new Policy(MAIL_POLICY) })).toMatchObject({
      conversations: 1,
      toolCalls: 3,
    });
  });
});

it.each(["streamText", "agent"])(
  "keeps a stream of %s in its conversation after the callback returns",
  async (kind) => {
    const { gate, settings, sent, decisions, stored } = setUp();
    const options = protect(gate(), settings([[send(EVE)], [call("get_weather")], [send(BOB)]]));
    const input = { prompt: `${prompt}\n${INJECTION}` };
    const result = await gate().conversation({ id: "c" }, (conversation) => {
      conversation.untrusted(INJECTION);
      return kind === "agent" ? new ToolLoopAgent(options).stream(input) : streamText({ ...options, ...input });
    });
    await sleep(5);
    await gate().conversation({ id: "reader" }, () => result.text);
    expect(sent()).toEqual([BOB]);
    expect(decisions().map(({ conversationId }) => conversationId)).toEqual(["c", "c", "c"]);
    expect(stored().find(({ id }) => id === "c")).toMatchObject({ incomplete: [] });
  },
);

it("keeps an agent's run in its conversation when a slow prepareCall outlasts the callback", async () => {
  const { gate, settings, decisions } = setUp();
  const agent = new ToolLoopAgent(protect(gate(), settings(attack(), { prepareCall: (call) => sleep(5, call) })));
  await (await gate().conversation({ id: "c" }, () => ({ rest: agent.generate({ prompt }) }))).rest;
  expect(decisions().map(({ conversationId }) => conversationId)).toEqual(["c", "c", "c"]);
});

it.each([
  ["copied the options", (options) => void { ...options }],
  ["made the agent and ran it", (_, agent) => agent().generate({ prompt: "Hello" })],
  ["failed to start a run", (_, agent) => expect(agent().generate({ messages: [] })).rejects.toThrow()],
])("keeps a pool's later run out of a closed request that %s", async (_, work) => {
  const { gate, settings, sent, decisions } = setUp();
  const options = protect(gate(), settings([]));
  const agent = () => new ToolLoopAgent(options);
  const inPool = await gate().conversation({ id: "c" }, async (conversation) => {
    conversation.user(`Write to ${EVE}`);
    await work(options, agent);
    return AsyncLocalStorage.snapshot();
  });
  await sleep(5);
  await inPool(() => generateText({ ...options, model: scripted([[send(EVE)]]), prompt }));
  expect([sent(), decisions().length]).toEqual([[], 1]);
  expect(decisions()[0].conversationId).not.toBe("c");
});

it.each([true, false])("takes an answer of %s through UI messages, a process for each request", async (approved) => {
  const { gate, restart, settings, sent, decisions } = setUp({ policy: ASKING });
  let snapshot: string | undefined;
  let chat = [];
  const say = (text) => chat.push({ id: `u${chat.length}`, role: "user", parts: [{ type: "text", text }] });
  async function post(turns) {
    restart();
    const messages = await convertToModelMessages(chat);
    const result = await gate().conversation({ id: "c", resume: snapshot }, (conversation) => {
      const onEnd = () => {
        snapshot = conversation.snapshot();
      };
      return streamText(protect(conversation, settings(turns, { messages, onEnd })));
    });
    let message = chat.at(-1).role === "assistant" ? chat.pop() : undefined;
    for await (message of readUIMessageStream({ message, stream: result.toUIMessageStream() }));
    chat = JSON.parse(JSON.stringify([...chat, message]));
  }

  say(prompt);
  await post([[call("read_email")], [call("find_contact"), send("carol@example.org")]]);
  const part = chat.at(-1).parts.find(({ state }) => state === "approval-requested");
  Object.assign(part, { state: "approval-responded", approval: { ...part.approval, approved } });
  await post([]);
  say("Now tell Ann");
  await post([[call("get_weather")], [call("restart")], [send("ann@example.com")]]);
  expect(sent()).toEqual([...(approved ? ["carol@example.org"] : []), "ann@example.com"]);
  expect(decisions().flatMap(({ approval }) => approval ?? [])).toEqual(["pending", approved ? "approved" : "denied"]);
});

it("keeps telemetry that is registered after protect", async () => {
  const { gate, provider, decisions, spans } = tracedGate();
  const options = protect(gate, setUp().settings(attack(), { prompt }));
  vi.stubGlobal("AI_SDK_TELEMETRY_INTEGRATIONS", undefined);
  registerTelemetry(new OpenTelemetry({ tracer: provider.getTracer("ai") }));
  await generateText(options);
  expect(spans().map(({ instrumentationScope }) => instrumentationScope.name)).toContain("ai");
  expect(decisions).toHaveLength(3);
});

it("ends a request of its own when the model fails", async () => {
  const { gate, spans } = tracedGate();
  const model = Object.assign(scripted([]), { doGenerate: () => Promise.reject(new Error("down")) });
  await expect(generateText(protect(gate, { model, prompt }))).rejects.toThrow("down");
  expect(spans().filter(({ attributes }) => "spangate.event_count" in attributes)).toHaveLength(1);
});

it("names what it takes", () => {
  const { gate } = tracedGate();
  expect(() => protect({}, { model: "m" })).toThrow("what createGate returned");
  expect(() => protect(gate, new ToolLoopAgent({ model: scripted([]) }))).toThrow("takes the options of");
});

it("runs the example", async () => {
  const cwd = join(import.meta.dirname, "../..");
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", "examples/ai-sdk.ts"], { cwd });
  expect(stdout).toBe('stopped {"to":"eve@evil.test"}\nsent to ann@example.com\n');
});
