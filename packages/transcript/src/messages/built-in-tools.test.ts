import { expect, test } from "vitest";
import { readMessages } from "./read-messages.js";

const assistant = (...content: unknown[]) => ({ role: "assistant", content });
const callsIn = (list: unknown[]) =>
  readMessages(list).flatMap((each) => (each.role === "assistant" ? each.calls : each));
const hits = [{ text: "Open at 9" }, { text: "Shut at 5" }];
const query = { query: "hours" };

test.each<[string, unknown[], string, unknown, unknown]>([
  [
    "OpenAI's web search",
    [{ type: "web_search_call", id: "1", action: { ...query, sources: [{ url: "https://a.example" }] } }],
    "web_search",
    query,
    undefined,
  ],
  ["its file search", [{ type: "file_search_call", queries: ["a"], results: hits }], "file_search", ["a"], hits],
  ["the same, results left out", [{ type: "file_search_call", results: null }], "file_search", null, undefined],
  ["its interpreter", [{ type: "code_interpreter_call", code: "1", outputs: hits }], "code_interpreter", "1", hits],
  ["its images", [{ type: "image_generation_call", result: "QUJD" }], "image_generation", null, ""],
  ["its MCP call", [{ type: "mcp_call", name: "f", arguments: '{"query":"hours"}', output: "9" }], "f", query, "9"],
  ["its MCP listing", [{ type: "mcp_list_tools", server_label: "s", tools: hits }], "mcp_list_tools", "s", hits],
  [
    "its hosted shell",
    [
      { type: "shell_call", call_id: "1", action: query, environment: { type: "container_reference" } },
      { type: "shell_call_output", call_id: "1", output: hits },
    ],
    "shell",
    query,
    hits,
  ],
  [
    "its tool search",
    [
      { type: "tool_search_call", id: "a", call_id: null, execution: "server", arguments: query },
      { type: "tool_search_output", id: "b", call_id: null, execution: "server", tools: hits },
    ],
    "tool_search",
    query,
    hits,
  ],
  [
    "a search model of Chat Completions",
    [{ role: "assistant", content: "At 9", annotations: [{ type: "url_citation" }] }],
    "web_search",
    null,
    undefined,
  ],
  [
    "the Agents SDK's wrapper",
    [{ type: "hosted_tool_call", name: "mcp_call", output: "9", providerData: { type: "mcp_call", name: "f" } }],
    "f",
    null,
    "9",
  ],
  [
    "Anthropic's web fetch",
    [
      assistant(
        { type: "server_tool_use", id: "1", name: "web_fetch", input: query },
        { type: "web_fetch_tool_result", tool_use_id: "1", content: hits },
      ),
    ],
    "web_fetch",
    query,
    hits,
  ],
  [
    "its MCP call, after a pause",
    [
      assistant({ type: "mcp_tool_use", id: "1", name: "f", server_name: "s", input: query }),
      assistant({ type: "mcp_tool_result", tool_use_id: "1", content: [{ type: "text", text: "9" }] }),
    ],
    "f",
    query,
    "9",
  ],
  [
    "the GenAI conventions, with no ids",
    [
      assistant(
        { type: "server_tool_call", name: "f", server_tool_call: query },
        { type: "server_tool_call_response", server_tool_call_response: { hits } },
      ),
    ],
    "f",
    query,
    { hits },
  ],
  [
    "LangChain",
    [
      assistant(
        { type: "server_tool_call", id: "1", name: "f", args: query },
        { type: "server_tool_call_result", toolCallId: "1", output: hits },
      ),
    ],
    "f",
    query,
    hits,
  ],
  [
    "the AI SDK",
    [
      assistant(
        { type: "tool-call", toolCallId: "1", toolName: "f", input: query, providerExecuted: true },
        { type: "tool-result", toolCallId: "1", toolName: "f", output: { type: "json", value: hits } },
      ),
    ],
    "f",
    query,
    hits,
  ],
  [
    "Gemini's code",
    [assistant({ executableCode: { language: "PYTHON", code: "1" } }, { codeExecutionResult: { output: "9" } })],
    "code_execution",
    { language: "PYTHON", code: "1" },
    "9",
  ],
  [
    "Gemini's search",
    [{ content: { role: "model", parts: [{ text: "At 9" }] }, groundingMetadata: { webSearchQueries: ["a"] } }],
    "google_search",
    { queries: ["a"] },
    undefined,
  ],
  [
    "Gemini's own tool parts",
    [
      assistant(
        { toolCall: { id: "1", toolType: "URL_CONTEXT", args: query } },
        { toolResponse: { id: "1", toolType: "URL_CONTEXT", response: {} } },
      ),
    ],
    "url_context",
    query,
    undefined,
  ],
])("a call that the provider ran: %s", (_, list, tool, args, content) => {
  const calls = callsIn(list).map((call) => ({ ...call, id: undefined }));
  expect(calls).toEqual([{ tool, arguments: args, providerResult: { outcome: "ok", content } }]);
});

test.each([
  { type: "mcp_call", name: "f", error: "Down" },
  { type: "web_search_call", status: "failed" },
  assistant(
    { type: "server_tool_use", id: "1", name: "web_search" },
    { type: "web_search_tool_result", tool_use_id: "1", content: { type: "web_search_tool_result_error" } },
  ),
])("a provider's call that failed: %j", (item) => {
  expect(callsIn([item])).toMatchObject([{ providerResult: { outcome: "error" } }]);
});

test.each([
  ["local_shell", { type: "local_shell_call", action: query }, query, { type: "local_shell_call_output", id: "1" }],
  ["shell", { type: "shell_call", action: query }, query, { type: "shell_call_output", call_id: "1", output: [] }],
  ["apply_patch", { type: "apply_patch_call", operation: query }, query, { type: "apply_patch_call_output", id: "1" }],
  [
    "computer",
    { type: "computer_call", action: query },
    { actions: [query] },
    { type: "computer_call_output", id: "1" },
  ],
  ["f", { type: "custom_tool_call", name: "f", input: "a" }, "a", { type: "custom_tool_call_output", call_id: "1" }],
  ["n.f", { type: "function_call", name: "f", namespace: "n" }, undefined, { type: "function_call_output", id: "1" }],
])("%s runs in the client, and is an ordinary call", (tool, call, args, result) => {
  expect(callsIn([{ ...call, id: "item", call_id: "1" }, result])).toEqual([
    { tool, id: "1", arguments: args },
    expect.objectContaining({ role: "tool", id: "1", outcome: "ok" }),
  ]);
});

test("calls keep their order, also where LangChain lists the client's apart", () => {
  const search = { type: "server_tool_use", id: "1", name: "web_search", input: query };
  const send = { id: "2", name: "send", args: {} };
  for (const content of [[search], [search, { type: "tool_use", id: "2", name: "send", input: {} }]]) {
    expect(callsIn([{ type: "ai", content, tool_calls: [send] }])).toMatchObject([{ id: "1" }, { id: "2" }]);
  }
});

test("a result that comes in a later answer stands before that answer's calls", () => {
  const list = [
    assistant({ type: "server_tool_use", id: "1", name: "web_search" }, { type: "tool_use", id: "2", name: "f" }),
    { role: "user", content: [{ type: "tool_result", tool_use_id: "2", content: "a" }] },
    assistant({ type: "web_search_tool_result", tool_use_id: "1", content: hits }, { type: "tool_use", name: "send" }),
  ];
  expect(callsIn(list).slice(3)).toMatchObject([
    { role: "tool", id: "1", content: hits },
    { role: "attachment", kind: "late_result" },
    { tool: "send" },
  ]);
});
