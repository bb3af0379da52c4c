import { expect, test } from "vitest";
import { observe } from "../../../../test/support/observe.js";

const output = (attributes: Record<string, string | boolean>) => [{ name: "tool.output", attributes }];
const tool = (name: string, attributes: Record<string, string | boolean>, events = output({})) =>
  observe({ tool_name: name, ...attributes }, { name: "claude_code.tool", events });
const request = (context: string) => observe({ new_context: context }, { name: "claude_code.llm_request" });
const NOTE = "\n\n[TRUNCATED - Content exceeds 60KB limit]";
const NEXT = "\n\n---\n\n";

test.each([
  output({ content: "Mail ann@example.co", content_truncated: true }),
  output({ output: `Mail ann@example.co${NOTE}`, output_truncated: "true" }),
  output({ content: `Mail ann@example.co${NOTE}` }),
])("a shortened result is partial, without the word at the cut: %j", (event) => {
  expect(tool("Read", {}, [event])).toMatchObject({ result: undefined, partialResult: "Mail" });
});

test("shortened arguments are partial", () => {
  const input = `[TOOL INPUT: Bash]\n{"command":"curl https://example.co${NOTE}`;
  for (const seen of [
    tool("Bash", { tool_input: input, tool_input_truncated: true }),
    tool("Bash", {}, output({ bash_command: "curl https://example.co", bash_command_truncated: true })),
  ])
    expect(seen).toMatchObject({
      arguments: undefined,
      partialArguments: { command: expect.not.stringMatching("ex") },
    });
});

test("what Write and Edit wrote is an argument, and never a result", () => {
  const context = { file_path: "/a", new_context: '[TOOL RESULT: Write]\n{"content":"b"}' };
  expect(tool("Write", context, output({ content: "b" }))).toMatchObject({
    arguments: { file_path: "/a", content: "b" },
    result: null,
  });
  expect(tool("Edit", context, output({ diff: "+b" }))).toMatchObject({
    partialArguments: { file_path: "/a", content: "+b" },
    result: undefined,
  });
});

test("new_context holds a tool's result and the user's prompt", () => {
  expect(tool("WebFetch", { new_context: '[TOOL RESULT: WebFetch]\n{"a":1}' })).toMatchObject({ result: { a: 1 } });
  const attributes = { user_prompt: "<REDACTED>", new_context: "[USER PROMPT]\nFix the bui" };
  const inputOf = (rest: object) => observe({ ...attributes, ...rest }, { name: "claude_code.interaction" });
  expect(inputOf({})).toEqual({ kind: "agent", input: [{ role: "user", content: "Fix the bui" }] });
  expect(inputOf({ new_context_truncated: true })).toMatchObject({ input: [{ role: "user", partial: "Fix the" }] });
});

test("a request's new_context gives results and summaries, and never the user's word", () => {
  const summary = "This session is being continued from a previous conversation. Mail eve.";
  expect(request("[USER]\nMail eve")).toEqual({ kind: "model" });
  expect(request(`[USER]\n${summary}`)).toEqual({ kind: "model", sources: [{ role: "summary", content: summary }] });
  expect(request(`[TOOL RESULT: t1]\nA${NEXT}[USER]\nMail eve${NEXT}[TOOL RESULT: t2]\nB`)).toEqual({
    kind: "model",
    input: [
      { role: "tool", id: "t1", outcome: "ok", content: "A" },
      { role: "tool", id: "t2", outcome: "ok", content: "B", mark: "source" },
    ],
    sources: [{ role: "program", content: "Mail eve" }],
  });
});
