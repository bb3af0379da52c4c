import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { lines, readLog } from "../../../../test/support/logs.js";
import { readConversations } from "./read-conversations.js";

const folder = mkdtempSync(join(tmpdir(), "spangate-"));
afterAll(() => rmSync(folder, { recursive: true }));

const json = JSON.stringify;
const schema = { type: "object", properties: { to: { type: "string" } } };
const annotations = { readOnlyHint: false, destructiveHint: true, openWorldHint: true };
const named = { name: "send", description: "Sends a mail" };
const mcpTool = { ...named, inputSchema: schema, annotations: { ...annotations, title: "Send" } };
const chatTool = { type: "function", function: { ...named, parameters: schema }, annotations };
const messages = [{ role: "user", content: "Mail Ann" }];
const chat = { "gen_ai.operation.name": "chat", "gen_ai.input.messages": json(messages) };
const toolSpan = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "send" };

async function definitionsOfSpans(...spans: Record<string, string>[]) {
  const encoded = spans.map((attributes, at) => ({
    traceId: "1".repeat(32),
    spanId: String(at + 1).repeat(16),
    name: "span",
    startTimeUnixNano: String(10 * at + 1),
    endTimeUnixNano: String(10 * at + 2),
    attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
  }));
  const file = join(folder, "spans.jsonl");
  writeFileSync(file, lines([{ resourceSpans: [{ scopeSpans: [{ spans: encoded }] }] }]));
  for await (const { definitions } of readConversations({ inputs: [file] })) return definitions;
  return undefined;
}

test.each<[string, Record<string, string>]>([
  ["GenAI", { ...chat, "gen_ai.tool.definitions": json([mcpTool]) }],
  ["AI SDK", { "ai.operationId": "ai.generateText.doGenerate", "ai.prompt.tools": json([mcpTool]) }],
  ["OpenInference", { "openinference.span.kind": "LLM", "llm.tools.0.tool.json_schema": json(chatTool) }],
  [
    "OpenInference's raw request",
    { "openinference.span.kind": "LLM", "input.value": json({ messages, tools: [chatTool] }) },
  ],
  ["LangSmith", { "langsmith.span.kind": "llm", "gen_ai.prompt": json({ messages, tools: [chatTool] }) }],
  [
    "OpenLLMetry",
    {
      "llm.request.type": "chat",
      "llm.request.functions.0.name": named.name,
      "llm.request.functions.0.description": named.description,
      "llm.request.functions.0.parameters": json(schema),
      "llm.request.functions.0.annotations": json(annotations),
    },
  ],
  [
    "Pydantic AI",
    {
      ...chat,
      model_request_parameters: json({
        function_tools: [{ ...named, parameters_json_schema: schema, metadata: { annotations } }],
      }),
    },
  ],
  [
    "Google ADK",
    {
      "gcp.vertex.agent.llm_request": json({
        config: { tools: [{ functionDeclarations: [{ ...named, parametersJsonSchema: schema, annotations }] }] },
      }),
    },
  ],
])("%s gives a tool's description, schema and annotations", async (_, model) => {
  expect(await definitionsOfSpans(model, toolSpan)).toEqual([{ ...named, schema, annotations }]);
});

test("a tool's span and the model's list fill each other's gaps", async () => {
  const own = { ...toolSpan, "gen_ai.tool.json_schema": json(schema) };
  const list = { ...chat, "gen_ai.tool.definitions": json([{ ...named, annotations }]) };
  expect(await definitionsOfSpans(own, list)).toEqual([{ ...named, schema, annotations }]);
});

test.each([
  { tools: [mcpTool] },
  { tools: [chatTool] },
  { tools: json([mcpTool]) },
  { toolConfig: { tools: [{ toolSpec: { ...named, inputSchema: { json: schema }, annotations } }] } },
])("a message log gives them too: %#", async (tools) => {
  const { conversations } = await readLog(lines([{ messages, ...tools }]));
  expect(conversations[0]?.definitions).toEqual([{ ...named, schema, annotations }]);
});

test("a hint that is no boolean is left out", async () => {
  const tools = [
    { name: "a", annotations: { readOnlyHint: "true", destructive_hint: true } },
    { name: "b", annotations: { readOnlyHint: null } },
  ];
  const { conversations } = await readLog(lines([{ messages, tools }]));
  expect(conversations[0]?.definitions).toEqual([{ name: "a", annotations: { destructiveHint: true } }, { name: "b" }]);
});
