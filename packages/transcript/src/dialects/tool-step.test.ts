import { expect, test } from "vitest";
import { observe } from "../../../../test/support/observe.js";

const json = JSON.stringify;
const tool = (name: string, input?: unknown, output?: unknown) =>
  observe({
    "openinference.span.kind": "TOOL",
    "tool.name": name,
    "input.value": json(input),
    "output.value": json(output),
  });
const asked = (name: string) => ({ type: "ai", content: "", tool_calls: [{ id: "1", name, args: { q: "x" } }] });
const answered = { type: "tool", tool_call_id: "1", content: "Found" };
const call = { tool: "find", arguments: { q: "x" } };

test.each<[string, unknown, unknown]>([
  ["tools", { messages: [{ type: "human", content: "Hi" }, asked("find")] }, { messages: [answered] }],
  ["act", { messages: [asked("find")] }, { messages: [answered] }],
  ["tools", { tool_call: { id: "1", name: "find", args: { q: "x" } } }, { messages: [answered] }],
  ["run - ['find']", [{ tool_name: "find", arguments: { q: "x" } }], [{ tool_name: "find", result: "Found" }]],
  [
    "ToolInvoker.run",
    { messages: [{ role: "assistant", content: [{ tool_call: { tool_name: "find", arguments: { q: "x" } } }] }] },
    { tool_messages: [{ role: "tool", content: [{ tool_call_result: { result: "Found" } }] }] },
  ],
])("the step %s is no call, and shows the calls that it ran", (name, input, output) => {
  expect(tool(name, input, output)).toMatchObject({ kind: "agent", input: [{ calls: [call] }, { content: "Found" }] });
});

test("with no content, its name is all there is", () => {
  for (const name of ["running 2 tools", "running tools", "tools"]) expect(tool(name)).toEqual({ kind: "agent" });
  expect(tool("tool_invoker - ['find (x2)', 'send']")).toMatchObject({
    input: [{ calls: [{ tool: "find" }, { tool: "find" }, { tool: "send" }] }],
  });
});

test.each<[string, unknown, unknown]>([
  ["tools", { action: "list" }, "None"],
  ["send", { messages: [asked("find")] }, "Sent"],
  ["transfer", { messages: [asked("transfer")] }, { messages: [answered] }],
])("the tool %s only resembles a step", (name, input, output) => {
  expect(tool(name, input, output)).toMatchObject({ kind: "tool", tool: name });
});
