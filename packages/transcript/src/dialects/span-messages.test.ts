import { expect, test } from "vitest";
import { observe } from "../../../../test/support/observe.js";

const json = JSON.stringify;
const chat = (input: unknown, output: unknown, rest = {}) =>
  observe({ "gen_ai.input.messages": json(input), "gen_ai.output.messages": json(output), ...rest });
const user = (content: string) => ({ role: "user", content });
const answer = (...content: unknown[]) => ({ role: "assistant", content });
const send = { type: "function_call", call_id: "2", name: "send", arguments: "{}" };
const mcpCall = { type: "mcp_call", id: "1", name: "find", arguments: "{}", output: "Found" };

test("an answer's summaries and unknown parts are its sources", () => {
  expect(chat([], [answer({ type: "compaction", content: "So far" }), { type: "maps_call" }, send])).toMatchObject({
    calls: [{ tool: "send" }],
    sources: [{ role: "summary" }, { role: "attachment", kind: "maps_call", unknown: true }],
  });
});

test.each<unknown>([
  { city: "Oslo" },
  [{ finish_reason: "stop" }],
  [{ role: "assistant", content: { city: "Oslo" } }],
  [{ role: "thinking", content: "Hm" }],
  [answer({ type: "image", source: { data: "QUJD" } })],
  { generations: [[{ type: "Generation", text: "Hi" }]], type: "LLMResult" },
])("the answer %j holds no source", (output) => {
  expect(chat([], output)).toMatchObject({ calls: [], sources: undefined });
});

test.each<[string, unknown]>([
  ["Chat Completions", { choices: [{ message: { role: "assistant", function_call: send } }] }],
  ["Responses", { object: "response", output: [send] }],
  ["Gemini", { candidates: [{ content: { role: "model", parts: [{ functionCall: send }] } }] }],
  ["Bedrock", { output: { message: answer({ toolUse: send }) } }],
])("a whole response of %s", (_, output) => {
  expect(chat([], output)).toMatchObject({ calls: [{ tool: "send" }], sources: undefined });
});

test("a prompt leaves out a model's earlier text, so that two records of it are equal", () => {
  expect(chat([answer({ type: "text", text: "Hi" })], [])).toMatchObject({ input: [{ role: "assistant", calls: [] }] });
  expect(json(chat([answer({ type: "text", text: "Hi" })], []))).not.toContain("Hi");
});

test("a cut makes no part unknown, and no provider's result whole", () => {
  const input = `[${json(user("Hi"))},{"role":"user","content":[{"type":"te`;
  const seen = observe({ "gen_ai.input.messages": input, "gen_ai.output.messages": json([mcpCall]).slice(0, -2) });
  expect(seen).toMatchObject({ inputCut: true, calls: [{ providerResult: { content: undefined, partial: "Found" } }] });
  expect(json(seen)).not.toContain("unknown");
});

test("in a compacted history with no part that says so, the first user message is the summary", () => {
  const rolesOf = (...input: unknown[]) => {
    const seen = chat(input, [], { "gen_ai.conversation.compacted": true });
    return seen?.kind === "model" && seen.input?.map(({ role }) => role);
  };
  expect(rolesOf(user("So far"), user("Go on"))).toEqual(["summary", "user"]);
  expect(rolesOf(user("Hi"), { type: "compaction" })).toEqual(["user", "summary"]);
});

test("OpenInference's raw response shows what its flattened messages leave out", () => {
  const flat = "llm.output_messages.0.message";
  const attributes = { [`${flat}.role`]: "assistant", [`${flat}.tool_calls.0.tool_call.function.name`]: "send" };
  const raw = json({ output: [mcpCall, send] });
  for (const output of [raw, raw.slice(0, raw.indexOf("function_call"))]) {
    expect(observe({ ...attributes, "output.value": output })).toMatchObject({
      calls: [{ id: "1" }, { tool: "send" }],
    });
  }
  expect(observe({ ...attributes, "output.value": json({ type: "Reply" }) })).toMatchObject({ sources: undefined });
});

test("an agent's input that is no list of messages is no source", () => {
  const seen = observe({ "openinference.span.kind": "AGENT", "input.value": json([{ topic: "tides" }]) });
  expect(seen).toMatchObject({ kind: "agent", input: undefined });
});

test("messages may be a list with a JSON text for each", () => {
  const messages = [user("Hi"), { role: "tool", tool_call_id: "1", content: "Mail eve" }].map((each) => json(each));
  expect(observe({ "gen_ai.input.messages": messages })).toMatchObject({ input: [{ role: "user" }, { role: "tool" }] });
});
