import { Agent, RunContext, Runner, RunState, RunToolApprovalItem, setTraceProcessors, tool } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { protect } from "../../packages/adapters/src/openai-agents/index.js";
import type { Driver, ScriptedCall, TestTool } from "../conformance/driver.js";

setTraceProcessors([]);

export const itemOf = ({ id, tool: name, args, providerResult }: ScriptedCall) =>
  providerResult
    ? { type: "hosted_tool_call", id, name: `${name}_call`, status: "completed", output: providerResult }
    : functionCall(name, args, { callId: id });

/** Each turn is a list of scripted calls or of the SDK's own items. */
export const scripted = (turns) =>
  new ScriptedModel([
    ...turns.map((turn) => turn.map((each) => (each.type ? each : itemOf(each)))),
    [assistantMessage("done")],
  ]);

export const toolOf = ({ name, parameters, run, appNeedsApproval, openSchema = false }: TestTool, more = {}) =>
  tool({
    name,
    description: name,
    strict: false,
    parameters: {
      type: "object",
      properties: Object.fromEntries(parameters.map((key) => [key, { type: "string" }])),
      required: [],
      additionalProperties: openSchema,
    },
    needsApproval: appNeedsApproval ?? false,
    execute: run,
    ...more,
  });

export const driver: Driver = {
  has: ["streaming", "approvals", "providerTools", "schemas"],
  trim(saved, summary) {
    const items = JSON.parse(saved);
    const kept = items.slice(items.findLastIndex(({ type }) => type === "function_call"));
    return JSON.stringify(summary ? [{ role: "user", content: summary }, ...kept] : kept);
  },
  async run({ conversation, tools, turns, system, user, saved, approve, appApprovesAll, stream, signal }) {
    const model = scripted(turns);
    const offered = tools.map((each) =>
      toolOf(each, { isEnabled: () => model.calls.length >= (each.offeredFrom ?? 0) }),
    );
    const agent = protect(
      conversation,
      new Agent({ name: "mail", model: "scripted", instructions: system, tools: offered }),
    );
    const context = new RunContext();
    for (const { name } of appApprovesAll ? tools : []) {
      const item = new RunToolApprovalItem(functionCall(name, {}, { callId: `rule_${name}` }), agent);
      context.approveTool(item, { alwaysApprove: true });
    }
    const input =
      approve === undefined
        ? [...JSON.parse(saved ?? "[]"), { role: "user", content: user }]
        : await RunState.fromString(agent, saved);
    if (input instanceof RunState)
      for (const item of input.getInterruptions()) input[approve ? "approve" : "reject"](item);

    const runner = new Runner({ modelProvider: { getModel: () => model } });
    const result = await runner.run(agent, input, { stream, signal, context, maxTurns: 20 });
    if (stream) {
      for await (const _ of result);
      await result.completed;
    }
    const pending = result.interruptions.map(({ rawItem }) => rawItem.callId);
    return {
      done: pending.length === 0 && result.finalOutput === "done",
      pending,
      prompt: JSON.stringify(model.lastCall?.request.input),
      saved: pending.length > 0 ? result.state.toString() : JSON.stringify(result.history),
    };
  },
};
