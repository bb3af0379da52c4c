import { inspect } from "node:util";
import { LegacyOpenTelemetry, OpenTelemetry } from "@ai-sdk/otel";
import { RunState, run } from "@openai/agents";
import { expect, it } from "vitest";
import { explanationOf } from "../../packages/adapters/src/openai-agents/index.js";
import { ASKING, BOB, call, EVE, send } from "../conformance/scenario.js";
import { tracedGate } from "../support/traced-gate.js";
import { scripted } from "./ai-sdk-driver.js";
import { chat, prompt } from "./ai-sdk-set-up.js";
import { read, setUp, user } from "./openai-agents-set-up.js";

const WHERE = "came from read_email";

it.each([false, true])(
  "the AI SDK's request explains the call, but not to a model or a span (stream: %s)",
  async (stream) => {
    const { post, messages, sent } = chat(stream, { policy: ASKING });
    const { provider, spans } = tracedGate();
    const tracer = provider.getTracer("ai");
    const telemetry = { integrations: [new OpenTelemetry({ tracer }), new LegacyOpenTelemetry({ tracer })] };
    const toolApproval = { send_email: { type: "user-approval", reason: "Mail is reviewed." } };
    await post(prompt, [[call("read_email")], [send(EVE)]], { telemetry, toolApproval });
    const { approvalId, reason } = messages.at(-1).content.at(-1);
    expect(reason).toMatch(/^Mail is reviewed.\nA security policy needs a person/);
    expect(reason).toContain(WHERE);

    const model = scripted([]);
    await post({ role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] }, [], {
      telemetry,
      model,
    });
    expect(sent()).toEqual([EVE]);
    const elsewhere = JSON.stringify([
      model.doGenerateCalls,
      model.doStreamCalls,
      spans().map(({ attributes }) => attributes),
    ]);
    expect(elsewhere).toContain("needs a person");
    expect(elsewhere).not.toContain(WHERE);
  },
);

it.each([false, true])("no hook of a telemetry integration gets the explanation (stream: %s)", async (stream) => {
  const { post, messages } = chat(stream, { policy: ASKING });
  const heard: string[] = [];
  const hear = (event) => {
    heard.push(inspect(event, { depth: 12 }));
    return event.execute?.();
  };
  const telemetry = {
    integrations: [new Proxy({}, { get: (_, key) => (/^(on|execute)/.test(String(key)) ? hear : undefined) })],
  };
  await post(prompt, [[call("read_email")], [send(EVE)]], { telemetry });
  const { approvalId } = messages.at(-1).content.at(-1);
  const content = [{ type: "tool-approval-response", approvalId, approved: true }];
  await post({ role: "tool", content }, [], { telemetry });
  expect(heard.join()).toContain("needs a person");
  expect(heard.flatMap((event) => (event.includes(WHERE) ? event.match(/^ {2}\w+/gm).join("") : []))).toEqual([]);
});

it("explanationOf explains an interruption of OpenAI Agents, also from a stored state", async () => {
  const here = setUp({ policy: ASKING }, {}, { send_email: { needsApproval: true } });
  const agent = here.guarded(here.agent("mail", [[read()], [send(EVE), send(BOB)]]));
  const result = await here.inRequest(() => run(agent, user));
  for (const state of [result.state, await RunState.fromString(agent, result.state.toString())]) {
    const texts = state.getInterruptions().map((item) => explanationOf(state, item)?.text);
    expect(texts).toEqual([expect.stringContaining(WHERE), undefined]);
  }
  for (const item of result.interruptions) result.state.approve(item);
  const { history } = await here.inRequest(() => run(agent, result.state));
  expect(here.sent()).toEqual([EVE, BOB]);
  expect(JSON.stringify([history, agent.model.lastCall.request])).not.toContain(WHERE);
});

it("explanationOf explains the interruption of an agent that runs as a tool", async () => {
  const here = setUp({ policy: ASKING });
  const tools = [here.agent("inner", [[read()], [send(EVE)]]).asTool({ toolName: "delegate", toolDescription: "" })];
  const agent = here.guarded(here.agent("outer", [[call("delegate", { input: "Go" })]], { tools }));
  const { state, interruptions } = await here.inRequest(() => run(agent, user), { history: "trusted" });
  expect(explanationOf(state, interruptions[0])?.text).toContain(WHERE);
});
