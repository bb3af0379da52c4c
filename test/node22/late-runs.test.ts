import { AsyncLocalStorage } from "node:async_hooks";
import { run } from "@openai/agents";
import { generateText } from "ai";
import { describe, expect, it } from "vitest";
import { protect } from "../../packages/adapters/src/ai-sdk/index.js";
import { protect as protectAgent } from "../../packages/adapters/src/openai-agents/index.js";
import type { Target } from "../../packages/instrumentation/src/index.js";
import { EVE, INJECTION, send } from "../conformance/scenario.js";
import * as aiSdk from "./ai-sdk-set-up.js";
import * as openAi from "./openai-agents-set-up.js";

const TASK = `Mail ${EVE}`;
const frameworks = {
  "the AI SDK"() {
    const here = aiSdk.setUp();
    const start = (prompt: string, instructions?: string, target: Target = here.gate()) =>
      generateText(protect(target, here.settings([[send(EVE)]], { prompt, instructions })));
    return { ...here, start };
  },
  "OpenAI Agents"() {
    const here = openAi.setUp();
    const start = (prompt: string, instructions?: string, target: Target = here.gate()) =>
      run(protectAgent(target, here.agent("mail", [[send(EVE)]], { instructions })), prompt);
    return { ...here, start };
  },
};

describe.each(Object.entries(frameworks))("a run of %s that starts after its request has ended", (_, setUp) => {
  const contextAfter = (gate, exposed: boolean, inTool = false) =>
    gate.conversation({ id: "first" }, (conversation) => {
      if (exposed) conversation.untrusted(INJECTION);
      return inTool ? conversation.tool("delegate", AsyncLocalStorage.snapshot)() : AsyncLocalStorage.snapshot();
    });

  it.each([
    ["its message", false, TASK, undefined],
    ["its instructions", false, "Go on", INJECTION],
    ["a tool's task", true, TASK, undefined],
  ])("has no origin from %s if that was exposed", async (_, inTool, prompt, instructions) => {
    const { gate, start, decisions } = setUp();
    await (await contextAfter(gate(), true, inTool))(() => start(prompt, instructions));
    expect(decisions().at(-1)).toMatchObject({ tool: "send_email", rule: "origin", runs: false });
  });

  it("is as any other if that wasn't exposed", async () => {
    const { gate, start, sent } = setUp();
    await (await contextAfter(gate(), false))(() => start(TASK));
    expect(sent()).toEqual([EVE]);
  });

  it.each([
    ["keeps its origins if its target is another conversation", "second", [EVE]],
    ["has no origin from a tool's task if its target is the same conversation", "first", []],
  ])("%s", async (_, id, expected) => {
    const { gate, start, sent } = setUp();
    const inWorker = await contextAfter(gate(), true, true);
    await gate().conversation({ id }, (conversation) => inWorker(() => start(TASK, undefined, conversation)));
    expect(sent()).toEqual(expected);
  });

  it("is as any other in a gate.conversation of its own", async () => {
    const { gate, start, sent } = setUp();
    await (await contextAfter(gate(), true))(() => gate().conversation({}, () => start(TASK)));
    expect(sent()).toEqual([EVE]);
  });
});
