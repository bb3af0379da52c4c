import type { Api, Call } from "./turn.js";

export const responses: Api = {
  route: /\/v1\/responses(\?|$)/,
  events(turn, id, { body }) {
    const items = typeof turn === "string" ? [message(turn, id)] : turn.map((each, at) => call(each, `${id}_${at}`));
    const response = { id: `resp_${id}`, object: "response", model: body.model };
    const usage = { input_tokens: 10, output_tokens: 10, total_tokens: 20 };
    const output = items.map(({ whole }) => ({ ...whole, status: "completed" }));
    return [
      { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
      ...items.flatMap(({ whole, empty, deltas }, output_index) => [
        { type: "response.output_item.added", output_index, item: { ...whole, ...empty, status: "in_progress" } },
        ...deltas.map((delta) => ({ ...delta, output_index, item_id: whole.id })),
        { type: "response.output_item.done", output_index, item: output[output_index] },
      ]),
      { type: "response.completed", response: { ...response, status: "completed", output, usage } },
    ].map((event, sequence_number) => ({ ...event, sequence_number }));
  },
};

function message(text: string, id: string) {
  const part = { type: "output_text", text, annotations: [] };
  return {
    whole: { type: "message", id: `msg_${id}`, role: "assistant", content: [part] },
    empty: { content: [] },
    deltas: [
      { type: "response.content_part.added", content_index: 0, part: { ...part, text: "" } },
      { type: "response.output_text.delta", content_index: 0, delta: text },
      { type: "response.output_text.done", content_index: 0, text },
      { type: "response.content_part.done", content_index: 0, part },
    ],
  };
}

function call({ name, namespace, input }: Call, id: string) {
  const [type, field, text] =
    typeof input === "string"
      ? ["custom_tool_call", "input", input]
      : ["function_call", "arguments", JSON.stringify(input)];
  return {
    whole: { type, id: `fc_${id}`, call_id: `call_${id}`, name, namespace, [field]: text },
    empty: { [field]: "" },
    deltas: [
      { type: `response.${type}_${field}.delta`, delta: text },
      { type: `response.${type}_${field}.done`, [field]: text },
    ],
  };
}
