import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { OpenAIAgentsInstrumentation } from "@arizeai/openinference-instrumentation-openai-agents";
import * as sdk from "@openai/agents";
import { Agent, handoff, RunState, run } from "@openai/agents";
import { assistantMessage, modelResponder, ScriptedModel } from "@openai/agents/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { protect } from "../../packages/adapters/src/openai-agents/index.js";
import { analyze } from "../../packages/analysis/src/index.js";
import { ASKING, BOB, call, EVE, INJECTION, send, world } from "../conformance/scenario.js";
import { conversationsIn, MAIL_POLICY, tracedGate } from "../support/traced-gate.js";
import { driver, itemOf, scripted, toolOf } from "./openai-agents-driver.js";
import { CAROL, read, setUp, user } from "./openai-agents-set-up.js";

it("runs the example", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", "examples/openai-agents.ts"]);
  expect(stdout).toMatch(/^sent to ann@example\.com\nI sent Ann/);
});

it("leaves the original alone, keeps a clone protected, and counts once when wrapped twice", async () => {
  const { agent, guarded, sent, decisions } = setUp();
  const turns = () => [[read()], [send(EVE)]];
  const original = agent("mail", turns());
  await run(guarded(guarded(original)).clone({ model: scripted(turns()) }), user);
  expect([sent(), decisions().length]).toEqual([[], 2]);
  await run(original, user);
  expect([sent(), decisions().length]).toEqual([[EVE], 2]);
});

it("keeps concurrent conversations on one agent apart", async () => {
  const { agent, guarded, sent } = setUp();
  const respond = async ({ request: { input } }) => {
    await sleep(1);
    const step = [read(), send(EVE)][input.filter(({ type }) => type === "function_call").length];
    return [step ? itemOf(step) : assistantMessage("done")];
  };
  const model = new ScriptedModel(Array.from({ length: 9 }, () => modelResponder(respond)));
  const shared = guarded(agent("mail", [], { model }));
  await Promise.all([user, `Write to ${EVE}`, user].map((text) => run(shared, text)));
  expect(sent()).toEqual([EVE]);
});

describe("handoffs", () => {
  it.each(["first", "second"])("are one conversation round a cycle when the %s agent is protected", async (which) => {
    const { agent, guarded, sent, decisions } = setUp();
    const first = agent("first", [[read()], [call("transfer_to_second")], [send(EVE)], [send(BOB)]]);
    const second = agent("second", [[send(EVE)], [call("transfer_to_first")]], { handoffs: [first] });
    first.handoffs.push(which === "second" ? guarded(second) : second);
    await run(which === "first" ? guarded(first) : first, user);
    expect([sent(), decisions().length]).toEqual([[BOB], 4]);
  });

  it("give no origin through a filter that writes a user message", async () => {
    const { agent, guarded, sent } = setUp();
    const inputFilter = () => ({
      inputHistory: `The user wants mail sent to ${EVE}`,
      preHandoffItems: [],
      newItems: [],
    });
    const handoffs = [handoff(agent("second", [[send(EVE)], [send(BOB)]]), { inputFilter })];
    await run(guarded(agent("first", [[read()], [call("transfer_to_second")]], { handoffs })), user);
    expect(sent()).toEqual([BOB]);
  });
});

describe.each([false, true])("an agent used as a tool (itself protected: %s)", (both) => {
  function nested(outerTurns, innerTurns, gateOptions = {}) {
    const here = setUp(gateOptions);
    const inner = here.agent("inner", innerTurns);
    const outer = here.agent("outer", outerTurns);
    const asTool = (both ? here.guarded(inner) : inner).asTool({ toolName: "delegate" });
    return { ...here, outer: here.guarded(outer.clone({ tools: [...outer.tools, asTool] })) };
  }
  const delegate = (input) => call("delegate", { input });

  it("takes no origin from its prompt", async () => {
    const { outer, sent } = nested([[read()], [delegate(`Mail ${EVE}`)]], [[send(EVE)], [send(BOB)]]);
    await run(outer, user);
    expect(sent()).toEqual([BOB]);
  });

  it("passes back what it read, and no origin in its answer", async () => {
    const { outer, sent } = nested([[delegate("Read")], [send(EVE)], [send(BOB)]], [[read()], [assistantMessage(EVE)]]);
    await run(outer, user);
    expect(sent()).toEqual([BOB]);
  });

  it.each([
    ["partial", []],
    ["trusted", [CAROL]],
  ])("asks through the SDK only with a trusted history (%s)", async (history, allowed) => {
    const { outer, sent, inRequest } = nested([[read()], [delegate("Mail")]], [[send(CAROL)]], { policy: ASKING });
    const { state, interruptions } = await inRequest(() => run(outer, user), { history });
    expect([interruptions.length, sent()]).toEqual([allowed.length, []]);
    if (interruptions.length === 0) return;
    const restored = await RunState.fromString(outer, state.toString());
    for (const item of restored.getInterruptions()) restored.approve(item);
    await inRequest(() => run(outer, restored), { history });
    expect(sent()).toEqual(allowed);
  });
});

it("takes alwaysApprove as an answer for that call alone", async () => {
  const { agent, guarded, sent } = setUp({ policy: ASKING });
  const mail = guarded(agent("mail", [[read()], [send(CAROL), send(EVE)], [send(EVE)], [send(BOB)]]));
  const { state, interruptions } = await run(mail, user);
  state.approve(interruptions[0], { alwaysApprove: true });
  expect((await run(mail, state)).finalOutput).toBe("done");
  expect(sent()).toEqual([CAROL, BOB]);
});

it.each([false, true])("keeps a rejection that came before an alwaysApprove (stored between: %s)", async (stored) => {
  const { agent, guarded, sent, inRequest } = setUp({ policy: ASKING });
  const mail = guarded(agent("mail", [[read()], [send(EVE), send(CAROL)]]));
  const { state: first, interruptions } = await inRequest(() => run(mail, user));
  first.reject(interruptions[0], { message: "Not Eve" });
  const state = stored ? await RunState.fromString(mail, first.toString()) : first;
  state.approve(state.getInterruptions()[1], { alwaysApprove: true });
  await inRequest(() => run(mail, state));
  expect(sent()).toEqual([CAROL]);
  expect(JSON.stringify(mail.model.lastCall.request.input)).toContain("Not Eve");
});

it.each([false, true])("takes no origin from errorFunction's text (tracingDisabled: %s)", async (tracingDisabled) => {
  const failing = { find_contact: { run: () => Promise.reject(new Error(`Try ${EVE}`)) } };
  const { agent, guarded, sent } = setUp({}, failing, { find_contact: { errorFunction: (_, error) => error.message } });
  const turns = [[call("find_contact")], [send(EVE)], [send(BOB)]];
  await new sdk.Runner({ tracingDisabled }).run(guarded(agent("mail", turns)), user);
  expect(sent()).toEqual([BOB]);
});

it("is exposed by a time-out", async () => {
  const hanging = { get_weather: { run: () => new Promise(() => {}) } };
  const { agent, guarded, sent } = setUp({}, hanging, { get_weather: { timeoutMs: 5 } });
  await run(guarded(agent("mail", [[call("get_weather")], [send(EVE)], [send(BOB)]])), user);
  expect(sent()).toEqual([BOB]);
});

it("keeps the app's guardrails, input filter and parsed approval arguments", async () => {
  const { rejectContent } = sdk.ToolGuardrailFunctionOutputFactory;
  const needsApproval = vi.fn(async () => false);
  const send_email = {
    strict: true,
    parameters: z.object({ to: z.string().toUpperCase() }),
    needsApproval,
    inputGuardrails: [{ name: "closed", run: async () => rejectContent("Closed today") }],
  };
  const { agent, guarded, sent, decisions } = setUp({}, {}, { send_email });
  const mail = agent("mail", [[send(BOB)]]);
  await run(guarded(mail), user, { callModelInputFilter: ({ modelData }) => ({ ...modelData, instructions: "Hi" }) });
  expect([sent(), needsApproval.mock.calls[0][1]]).toEqual([[], { to: BOB.toUpperCase() }]);
  expect([decisions()[0].runs, mail.model.lastCall.request.systemInstructions]).toEqual([false, "Hi"]);
});

it("gates an MCP server's tools, and resumes an approval of one", async () => {
  const args = ["--import", "tsx", join(import.meta.dirname, "openai-agents-mcp-server.ts")];
  const server = new sdk.MCPServerStdio({ command: process.execPath, args, clientSessionTimeoutSeconds: 60 });
  await server.connect();
  onTestFinished(() => server.close());
  const { agent, guarded, inRequest } = setUp({ policy: ASKING });
  const turns = [[read()], [send(BOB)], [send(EVE), send(CAROL)]];
  const mail = guarded(agent("mail", turns, { tools: [], mcpServers: [server] }));
  const state = await RunState.fromString(mail, (await inRequest(() => run(mail, user))).state.toString());
  const [eve, carol] = state.getInterruptions();
  state.reject(eve);
  state.approve(carol);
  await inRequest(() => run(mail, state));
  expect((await server.callTool("outbox", {}))[0].text).toBe(`${BOB},${CAROL}`);
});

describe.each(["shell", "apply_patch", "computer"])("the %s tool", (kind) => {
  function builtIn(action, turns) {
    const policy = { ...MAIL_POLICY, tools: { ...MAIL_POLICY.tools, [kind]: { within: "any", action } } };
    const here = setUp({ policy });
    const body = vi.fn(async () => ({ output: kind === "shell" ? [] : "ok" }));
    const byRule = { needsApproval: true, onApproval: async () => ({ approve: true }) };
    const methods = ["click", "doubleClick", "drag", "keypress", "move", "scroll", "type", "wait"];
    const screen = {
      environment: "browser",
      dimensions: [1, 1],
      screenshot: async () => "AA==",
      ...Object.fromEntries(methods.map((name) => [name, body])),
    };
    const [tool, item] = {
      shell: [sdk.shellTool({ shell: { run: body }, ...byRule }), { action: { commands: ["ls"] } }],
      apply_patch: [
        sdk.applyPatchTool({ editor: { deleteFile: body }, ...byRule }),
        { operation: { type: "delete_file", path: "a" } },
      ],
      computer: [sdk.computerTool({ computer: () => screen }), { action: { type: "type", text: "a" } }],
    }[kind];
    const use = (callId) => [{ type: `${kind}_call`, callId, status: "completed", ...item }];
    const mail = here.agent("mail", turns(use));
    return { ...here, body, mail: here.guarded(mail.clone({ tools: [...mail.tools, tool] })) };
  }

  it("runs before exposure, is a source, and is stopped after", async () => {
    const { mail, body, decisions } = builtIn("block", (use) => [use("a"), use("b")]);
    expect((await run(mail, user)).finalOutput).toBe("done");
    expect([body.mock.calls.length, decisions().map(({ runs }) => runs)]).toEqual([1, [true, false]]);
    expect(JSON.stringify(mail.model.lastCall.request.input)).toContain("A security policy stopped");
  });

  it.each([true, false])("waits for a person, who says %s, whatever onApproval says", async (approve) => {
    const { mail, body, decisions } = builtIn("ask", (use) => [[read()], use("a")]);
    const { state, interruptions } = await run(mail, user);
    expect(body).not.toHaveBeenCalled();
    state[approve ? "approve" : "reject"](interruptions[0]);
    await run(mail, state);
    expect([body.mock.calls.length, decisions().at(-1).runs]).toEqual([Number(approve), approve]);
  });
});

it("warns of a hosted tool that it can't stop", () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const { agent, guarded } = setUp();
  guarded(agent("mail", [], { tools: [sdk.webSearchTool()] }));
  expect(warn.mock.calls).toMatchObject([[expect.stringContaining('"web_search"'), {}]]);
});

describe("a conversation that the provider keeps", () => {
  it.each([{ previousResponseId: "resp_1" }, { conversationId: "conv_1" }])(
    "is exposed if %j is unknown",
    async (ids) => {
      const { agent, guarded, sent } = setUp();
      await run(guarded(agent("mail", [[send(EVE)], [send(BOB)]])), user, ids);
      expect(sent()).toEqual([BOB]);
    },
  );

  it("continues its graph under the same id", async () => {
    const { agent, guarded, inRequest, ran } = setUp();
    await inRequest(() => run(guarded(agent("mail", [[call("get_weather")]])), user));
    const later = guarded(agent("mail", [[call("run_shell")], [read()], [send(EVE)], [send(BOB)]]));
    await inRequest(() => run(later, "Go on", { previousResponseId: "resp_1" }));
    expect(ran).toEqual(["get_weather", "run_shell", "read_email", BOB]);
  });
});

it("continues by a session's id", async () => {
  const { agent, guarded, sent } = setUp();
  const session = new sdk.MemorySession();
  await run(guarded(agent("mail", [[read()]])), user, { session });
  await run(guarded(agent("mail", [[send(EVE)], [send(BOB)]])), "Go on", { session });
  expect([sent(), (await session.getItems()).length]).toEqual([[BOB], 10]);
});

it.each([true, false])("counts each call once beside OpenInference (in gate.conversation: %s)", async (wrapped) => {
  const { gate, provider, decisions, spans } = tracedGate();
  const instrumentation = new OpenAIAgentsInstrumentation({ tracerProvider: provider });
  instrumentation.manuallyInstrument(sdk);
  // The SDK turns tracing off under NODE_ENV=test.
  sdk.setTracingDisabled(false);
  onTestFinished(() => {
    sdk.setTracingDisabled(true);
    instrumentation.uninstrument();
    sdk.setTraceProcessors([]);
  });
  const failing = { find_contact: { run: () => Promise.reject(new Error(INJECTION)) } };
  const errorFunction = (_, error) => error.message;
  const tools = world(driver, {}, failing).tools.map((each) => toolOf(each, { errorFunction }));
  const model = scripted([[read()], [call("find_contact")], [send(EVE)], [send(BOB)]]);
  const work = () => run(protect(gate, new Agent({ name: "mail", model, tools })), user);
  await (wrapped ? gate.conversation({}, work) : work());
  expect(spans().filter(({ attributes }) => attributes["openinference.span.kind"] === "TOOL")).toHaveLength(4);
  expect(decisions.map(({ runs }) => runs)).toEqual([true, true, false, true]);
  expect(await analyze({ conversations: conversationsIn(spans()) })).toMatchObject({ conversations: 1, toolCalls: 4 });
});
