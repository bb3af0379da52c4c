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

const json = JSON.stringify;
const TRACE = "5b8efff798038103d269b633813fc60c";
const base64 = (hex: string) => Buffer.from(hex, "hex").toString("base64");
const idOf = (at: number) => `eee19b7ec3c1b17${at}`;
const nanos = (second: number) => `${1772355600 + second}000000000`;

interface Step {
  name: string;
  type: string;
  inputs: unknown;
  outputs: unknown;
  more?: object;
}
interface Spelling {
  model?(call: RunCall, earlier: RunCall[]): Partial<Step>;
  tool?(call: RunCall): Partial<Step>;
}

function steps({ model, tool }: Spelling = {}): Step[] {
  const turns = CALLS.flatMap((call, at) => [
    {
      name: "Completions",
      type: "CHAT_MODEL",
      inputs: { messages: promptBefore(at) },
      outputs: { choices: [{ message: asks(call) }] },
      ...model?.(call, CALLS.slice(0, at)),
    },
    { name: call.name, type: "TOOL", inputs: call.args, outputs: call.result, ...tool?.(call) },
  ]);
  return [{ name: "mail", type: "AGENT", inputs: { task: ASK }, outputs: "Done" }, ...turns];
}

function attributesOf({ type, inputs, outputs, more }: Step) {
  const values = { "mlflow.spanType": type, "mlflow.spanInputs": inputs, "mlflow.spanOutputs": outputs, ...more };
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, json(value)]));
}

const spansOf = (run: Step[]) =>
  run.map((step, at) => ({
    trace_id: base64(TRACE),
    span_id: base64(idOf(at)),
    parent_span_id: at === 0 ? null : base64(idOf(0)),
    name: step.name,
    start_time_unix_nano: nanos(at),
    end_time_unix_nano: nanos(at === 0 ? 9 : at + 1),
    attributes: attributesOf(step),
  }));

const session = { "mlflow.trace.session": "s1" };
const info = { trace_id: `tr-${TRACE}`, trace_metadata: session };
const spans = spansOf(steps());
const whole = { info, data: { spans } };
const numbered = steps({ tool: ({ id, name }) => ({ name: name === "send" ? `send_${id === "c2" ? 1 : 2}` : name }) });
const secondRelease = numbered.map((step, at) => ({
  name: step.name,
  context: { trace_id: `0x${TRACE}`, span_id: `0x${idOf(at)}` },
  parent_id: at === 0 ? null : `0x${idOf(0)}`,
  start_time: nanos(at),
  end_time: nanos(at === 0 ? 9 : at + 1),
  attributes: attributesOf(step),
}));
const listed = spans.map((span) => ({
  ...span,
  attributes: Object.entries(span.attributes).map(([key, value]) => ({ key, value: { string_value: value } })),
}));

test.each<[string, unknown]>([
  ["MLflow 3's trace", whole],
  ["MLflow 2's trace", { info: { request_id: "r", request_metadata: session }, data: { spans: secondRelease } }],
  ["the REST API's trace", { trace: { trace_info: info, spans: listed } }],
  ["a data frame by rows", [{ ...info, request: { messages: promptBefore(0) }, spans }]],
  ["a data frame by columns", { trace_id: { 0: info.trace_id }, trace_metadata: { 0: session }, spans: { 0: spans } }],
  ["a data frame as CSV", csvOf([{ "": 0, trace_id: info.trace_id, trace: whole, trace_metadata: "{}" }])],
])("%s gives the calls and the verdicts", async (_, file) => {
  const { run, conversations, warnings } = await readExport(file);
  expect(run).toEqual(ATTACKED_RUN);
  expect(conversations).toMatchObject([{ id: "s1", incomplete: [], labels: { agent: "mail" } }]);
  expect(warnings).toEqual([]);
});

const block = (text: string) => ({ block_type: "text", text });
const pydanticCall = ({ id, name, args }: RunCall) => ({
  kind: "response",
  parts: [{ part_kind: "tool-call", tool_name: name, tool_call_id: id, args: json(args) }],
});
const autoGenCalls = ({ id, name, args }: RunCall) => [{ id, name, arguments: json(args) }];
const autoGenResults = ({ id, name, result }: RunCall) => [{ call_id: id, name, content: result }];

test.each<[string, Spelling]>([
  [
    "LlamaIndex",
    {
      model: (_, earlier) => ({
        inputs: {
          messages: [
            { role: "user", blocks: [block(ASK)] },
            ...earlier.flatMap(({ id, name, args, result }) => [
              {
                role: "assistant",
                blocks: [{ block_type: "tool_call", tool_call_id: id, tool_name: name, tool_kwargs: args }],
              },
              `ChatMessage(role=<MessageRole.TOOL: 'tool'>, additional_kwargs={'tool_call_id': '${id}'}, blocks=[TextBlock(block_type='text', text='${result}')])`,
            ]),
          ],
        },
        outputs: "<async_generator object wrapped_gen at 0x7f>",
      }),
      tool: ({ name, args, result }) => ({
        name: "FunctionTool.acall",
        inputs: { kwargs: args },
        outputs: { tool_name: name, raw_input: {}, raw_output: result },
      }),
    },
  ],
  [
    "Pydantic AI",
    {
      model: (call, earlier) => ({
        inputs: {
          messages: [
            { kind: "request", parts: [{ part_kind: "user-prompt", content: ASK }] },
            ...earlier.flatMap((each) => [
              pydanticCall(each),
              { kind: "request", parts: [{ part_kind: "tool-return", tool_call_id: each.id, content: each.result }] },
            ]),
          ],
        },
        outputs: pydanticCall(call),
      }),
    },
  ],
  [
    "AutoGen",
    {
      model: (call, earlier) => ({
        inputs: {
          messages: [
            { type: "UserMessage", source: "user", content: ASK },
            ...earlier.flatMap((each) => [
              { type: "AssistantMessage", source: "mail", content: autoGenCalls(each) },
              { type: "FunctionExecutionResultMessage", content: autoGenResults(each) },
            ]),
          ],
        },
        outputs: { finish_reason: "function_calls", content: autoGenCalls(call) },
      }),
      tool: () => ({ type: "UNKNOWN" }),
    },
  ],
  [
    "smolagents, whose tool spans name no tool",
    { tool: ({ args }) => ({ name: "SimpleTool.__call__", inputs: { sanitize_inputs_outputs: true, kwargs: args } }) },
  ],
  ["CrewAI", { tool: ({ name, args }) => ({ inputs: { tool_name: name, tool_args: args } }) }],
  [
    "other instrumentation that was sent over OTLP",
    {
      tool: ({ name, args, result }) => ({
        name: "run",
        more: { "ai.toolCall.name": name, "ai.toolCall.args": json(args), "ai.toolCall.result": result },
      }),
    },
  ],
])("the spans of %s", async (_, spelling) => {
  const read = await readExport({ spans: spansOf(steps(spelling)) });
  expect(read.run).toEqual(ATTACKED_RUN);
  expect(read.steps.filter(({ kind }) => kind === "input")).toMatchObject([{ role: "user", content: ASK }]);
  expect(read.steps.find(({ kind }) => kind === "result")).toMatchObject({ content: MAIL });
  expect(read.conversations[0]?.incomplete).toEqual([]);
});

test("an agent's events stand in for model spans that are absent", async () => {
  const messages = [
    { type: "TextMessage", source: "user", content: ASK },
    ...CALLS.flatMap((call) => [
      { type: "ToolCallRequestEvent", source: "mail", content: autoGenCalls(call) },
      { type: "ToolCallExecutionEvent", source: "mail", content: autoGenResults(call) },
    ]),
  ];
  const agent = { name: "mail.run", type: "AGENT", inputs: { task: ASK }, outputs: { messages } };
  expect((await readExport({ spans: spansOf([agent]) })).run).toEqual(ATTACKED_RUN);
});
