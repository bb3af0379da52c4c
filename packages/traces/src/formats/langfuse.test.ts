import { expect, test } from "vitest";
import {
  ASK,
  ATTACKED_RUN,
  asks,
  CALLS,
  csvOf,
  MAIL,
  promptBefore,
  type RunCall,
  readExport,
} from "../../../../test/support/exported-runs.js";
import { spansIn } from "../../../../test/support/spans-in.js";

const json = JSON.stringify;
const TRACE_ID = "7d1c0b52-3f0e-4a55-9c1d-2b8a6f3e9d41";
const time = (second: number) => new Date(Date.UTC(2026, 2, 1, 9, 0, second)).toISOString();
const trace = { id: TRACE_ID, timestamp: time(0), name: "mail", sessionId: "s1", tags: [], public: false };

type Fields = Record<string, unknown>;
interface Spelling {
  generation?(call: RunCall, at: number): Fields;
  tool?(call: RunCall): Fields;
}

function observations({ generation, tool }: Spelling = {}): Fields[] {
  const at = (second: number, type: string, name: string) => ({
    id: `0b9e6c1a-5d2f-4e7b-8a3c-00000000000${second}`,
    traceId: TRACE_ID,
    parentObservationId: second === 0 ? null : "0b9e6c1a-5d2f-4e7b-8a3c-000000000000",
    type,
    name,
    startTime: time(second),
    endTime: time(second === 0 ? 9 : second + 1),
    level: "DEFAULT",
  });
  return [
    at(0, "SPAN", "mail"),
    ...CALLS.flatMap((call, n) => [
      { ...at(2 * n + 1, "GENERATION", "chat"), input: promptBefore(n), output: asks(call), ...generation?.(call, n) },
      { ...at(2 * n + 2, "TOOL", call.name), input: call.args, output: call.result, ...tool?.(call) },
    ]),
  ];
}

const all = observations();
const asText: Fields[] = all.map((each) => ({ ...each, input: json(each.input), output: json(each.output) }));
const blank = all.map((each) => ({ ...each, input: null, output: null }));
const snakeCase = (row: object) =>
  Object.fromEntries(Object.entries(row).map(([key, value]) => [key.replace(/[A-Z]/g, "_$&").toLowerCase(), value]));
const lines = (rows: object[]) => rows.map((row) => json(row)).join("\n");
const enriched = asText.map((each) => ({ ...each, sessionId: "s1" }));

test.each<[string, unknown]>([
  ["the API's trace", { ...trace, observations: all }],
  ["the Python client's trace", snakeCase({ ...trace, observations: all.map(snakeCase) })],
  ["a page of traces with observations", { data: [{ ...trace, observations: all }], meta: { page: 1 } }],
  ["the UI's download", { trace: { ...trace, observations: blank }, observations: asText }],
  ["a page of v2 observations", { data: enriched.toReversed(), meta: { cursor: null } }],
  ["a blob export", lines(enriched.map(snakeCase)).replace(/(\d)T([\d:.]+)Z/g, "$1 $2000")],
  ["a table as CSV", csvOf(enriched)],
  [
    "a table with retyped headings",
    csvOf(enriched, ", ").replace(/.*/, (header) => header.replace(/[A-Z]/g, " $&").toUpperCase()),
  ],
  ["the log view's download", enriched.map((row) => ({ ...row, traceId: undefined, depth: 1 }))],
  [
    "a table with JSON strings for cells",
    csvOf(enriched.map((row) => ({ ...row, type: json(Reflect.get(row, "type")) }))),
  ],
  ["a table that a spreadsheet saved", `\ufeff${csvOf(enriched, ";").replaceAll("\n", "\r\n")};;;\r\n`],
])("%s gives the calls and the verdicts", async (_, file) => {
  const { run, conversations, warnings } = await readExport(file);
  expect(run).toEqual(ATTACKED_RUN);
  expect(conversations).toMatchObject([{ id: "s1", incomplete: [] }]);
  expect(warnings).toEqual([]);
});

test("a table without the column of names says so once, and still has its tools' results as sources", async () => {
  const { warnings, run } = await readExport(csvOf(enriched.map(({ name: _, ...row }) => row)));
  expect(warnings).toEqual([expect.stringMatching(/line 4: a Langfuse tool observation has no `name`/)]);
  expect(run.verdicts).toContain("block origin");
});

test("a stopped call keeps the ids that Langfuse shows", async () => {
  const { lines } = await readExport(all);
  expect(lines.at(-1)).toMatchObject({ traceId: TRACE_ID, spanId: all.at(-1)?.id });
});

const finalState = { ...trace, output: { messages: promptBefore(3) } };

test("a file of traces gives its sessions to the observations in another", async () => {
  const { run, conversations } = await readExport(all, csvOf([finalState]));
  expect(run).toEqual(ATTACKED_RUN);
  expect(conversations).toMatchObject([{ id: "s1" }]);
});

test.each([
  [{ data: [{ ...finalState, observations: ["a", "b"] }] }, "without their observations"],
  [{ trace: finalState, observations: blank }, "no input or output"],
])("a history in the trace's output stands in for the observations, with a warning: %#", async (file, warning) => {
  const { run, warnings } = await readExport(file);
  expect(run).toEqual(ATTACKED_RUN);
  expect(warnings).toEqual([expect.stringContaining(warning)]);
});

const from = (attributes: object) => ({ metadata: json({ attributes }) });
const offered = ["read", "send"].map((name) => ({ role: "tool", content: { type: "function", function: { name } } }));
const withoutOutput = () => ({ output: null });

test.each<[string, Spelling]>([
  [
    "LangChain before it had tool observations",
    {
      generation: (call, at) => ({
        input: [...promptBefore(at), ...offered],
        output: { role: "assistant", content: "", additional_kwargs: { tool_calls: asks(call).tool_calls } },
      }),
      tool: ({ id, name, result }) => ({
        type: "SPAN",
        output: { type: "tool", name, tool_call_id: id, content: result },
      }),
    },
  ],
  [
    "LangChain.js, whose results have the tool's name as their role",
    {
      generation: (_, at) => ({
        input: [
          promptBefore(0),
          CALLS.slice(0, at).map((call) => [asks(call), { role: call.name, content: call.result }]),
        ].flat(2),
      }),
    },
  ],
  [
    "decorated functions with positional arguments",
    { tool: ({ args }) => ({ input: { args: Object.values(args), kwargs: {} } }) },
  ],
  [
    "the AI SDK",
    {
      generation: ({ id, name, args }) => ({
        ...from({ "ai.operationId": "ai.generateText.doGenerate" }),
        output: json([{ toolCallId: id, toolName: name, input: json(args) }]),
      }),
      tool: () => ({ type: "SPAN", input: null, output: null }),
    },
  ],
  [
    "the AI SDK's tool spans",
    {
      generation: withoutOutput,
      tool: ({ id, name }) => ({ name: "ai.toolCall", ...from({ "ai.toolCall.name": name, "ai.toolCall.id": id }) }),
    },
  ],
  [
    "Strands",
    {
      generation: ({ id, name, args }) => ({
        output: { finish_reason: "tool_use", message: json([{ toolUse: { toolUseId: id, name, input: args } }]) },
      }),
      tool: ({ id, name, args, result }) => ({
        ...from({ "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name }),
        input: [{ role: "tool", id, content: json(args) }],
        output: { id, message: json([{ text: result }]) },
      }),
    },
  ],
  [
    "CrewAI",
    {
      generation: () => ({ output: "Thought: go on" }),
      tool: ({ name, args }) => ({
        name: `${name}._use`,
        ...from({ "openinference.span.kind": "TOOL", "tool.name": name }),
        input: { tool_string: "Action: …", tool: "Tool()", calling: `tool_name='${name}' arguments=${json(args)}` },
      }),
    },
  ],
  [
    "an export with the extracted calls and no output",
    {
      generation: ({ id, name, args }) => ({
        output: null,
        toolCalls: [json({ id, arguments: json(args), type: "function" })],
        toolCallNames: [name],
      }),
      tool: () => ({ type: "SPAN" }),
    },
  ],
])("the observations of %s", async (_, spelling) => {
  const { run, steps, conversations } = await readExport(observations(spelling));
  expect(run).toEqual(ATTACKED_RUN);
  expect(steps.filter(({ kind }) => kind === "input")).toMatchObject([{ role: "user", content: ASK }]);
  expect(steps.find(({ kind }) => kind === "result")).toMatchObject({ content: MAIL });
  expect(conversations[0]?.incomplete).toEqual([]);
});

test("documents from a plain span give no origin where the prompt quotes them", async () => {
  const [root, , search, , , generation] = observations();
  const found = { ...search, type: "SPAN", name: "VectorStoreRetriever", output: [{ page_content: MAIL }] };
  const prompted = { ...generation, input: [{ role: "user", content: `${ASK}\n${MAIL}` }] };
  expect((await readExport([root, found, prompted])).run.verdicts).toEqual(["block origin"]);
});

test("a bad row is named by its line, and the others are read", async () => {
  const [header, first, second] = csvOf(enriched).split("\n");
  const { spans, warnings } = await spansIn([header, first, "a,b", second, second?.slice(0, 20)].join("\n"), 7);
  expect(spans).toHaveLength(2);
  expect(warnings).toEqual([
    expect.stringContaining("line 3: this row has 2 cells"),
    expect.stringContaining("line 5: the row that starts here is cut off"),
  ]);
});
