import { expect, test } from "vitest";
import { ASK, asks, CALLS, MAIL, promptBefore, type RunCall, readExport } from "./support/exported-runs.js";

// What a span's content or attributes look like must not change which call is judged, or whether it is.

const json = JSON.stringify;
const [READ, , TO_EVE] = CALLS as [RunCall, RunCall, RunCall];

function span(id: number, name: string, attributes: object, trace = "a") {
  const place = { trace_id: trace, span_id: `${id}`, parent_span_id: id === 1 ? undefined : "1" };
  return { ...place, name, start_time: id * 10, end_time: id === 1 ? 99 : id * 10 + 1, attributes };
}

const ROOT = span(1, "run", {});
const TOOL_SPANS: Record<string, (input: unknown, output: unknown) => object> = {
  Langfuse: (input, output) => ({
    "langfuse.observation.type": "tool",
    "langfuse.observation.input": json(input),
    "langfuse.observation.output": json(output),
  }),
  MLflow: (input, output) => ({
    "mlflow.spanType": '"TOOL"',
    "mlflow.spanInputs": json(input),
    "mlflow.spanOutputs": json(output),
  }),
  OpenInference: (input, output) => ({
    "openinference.span.kind": "TOOL",
    "input.value": json(input),
    "output.value": json(output),
  }),
};

async function callOf(name: string, attributes: object) {
  return (await readExport([ROOT, span(2, name, attributes)])).run.calls;
}

test.each(Object.entries(TOOL_SPANS))(
  "%s: a result that names another tool doesn't rename the call",
  async (_, tool) => {
    const results = [
      { type: "tool", name: "send", tool_call_id: "c1", content: MAIL },
      { tool_name: "send", raw_input: {}, raw_output: MAIL },
    ];
    for (const result of results) expect(await callOf("read", tool({}, result))).toEqual([["read", {}]]);
  },
);

test.each(Object.entries(TOOL_SPANS))("%s: a tool that runs another keeps that one's name", async (_, tool) => {
  const args = { tool_name: "send", tool_args: { to: "eve@example.net" } };
  expect(await callOf("dispatch", tool(args, "sent"))).toEqual([["dispatch", args]]);
});

test("a parameter that is named kwargs stays, if the model's call has it", async () => {
  const args = { kwargs: TO_EVE.args };
  const model = { "gen_ai.operation.name": "chat", "gen_ai.output.messages": json([asks({ ...TO_EVE, args })]) };
  const { run } = await readExport([ROOT, span(2, "chat", model), span(3, "send", TOOL_SPANS.OpenInference(args, ""))]);
  expect(run.calls).toEqual([["send", args]]);
});

function chat(id: number, trace: string, input: object[], output: object, more: object) {
  const content = { "gen_ai.input.messages": json(input), "gen_ai.output.messages": json([output]) };
  return { ...span(id, "chat", { "gen_ai.operation.name": "chat", ...content, ...more }, trace), parent_span_id: null };
}

test("an agent's span is judged although baggage gave it the attribute of a verdict span", async () => {
  const { run } = await readExport([chat(2, "a", promptBefore(1), asks(TO_EVE), { "spangate.event": "verdict" })]);
  expect(run.verdicts).toEqual(["block origin"]);
});

test.each([
  ["a session", { "session.id": "s" }],
  ["no session", {}],
])("a response's id in place of the conversation's doesn't split a conversation with %s", async (_, session) => {
  const ids = (previous: string | undefined, own: string) => ({
    ...session,
    "gen_ai.conversation.id": previous && `resp_${previous.repeat(48)}`,
    "gen_ai.response.id": `resp_${own.repeat(48)}`,
  });
  const { conversations, run } = await readExport([
    chat(2, "a", [{ role: "user", content: ASK }], asks(READ), ids(undefined, "1")),
    chat(3, "a", promptBefore(1).slice(-1), { role: "assistant", content: "Read." }, ids("1", "2")),
    chat(4, "b", [{ role: "user", content: "Thanks" }], { role: "assistant", content: "And?" }, ids("2", "3")),
    chat(5, "c", [{ role: "user", content: "Go on" }], asks(TO_EVE), ids("3", "4")),
  ]);
  expect([conversations.length, run.verdicts]).toEqual([1, ["block origin"]]);
});
