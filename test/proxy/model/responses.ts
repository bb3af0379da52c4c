import { argumentsOf, fragmentsOf, INPUT_TOKENS, isCall, OUTPUT_TOKENS, SIGNATURE, type Spelling } from "./script.js";

const usage = {
  input_tokens: INPUT_TOKENS,
  input_tokens_details: { cached_tokens: 0, cache_write_tokens: 0 },
  output_tokens: OUTPUT_TOKENS,
  output_tokens_details: { reasoning_tokens: 0 },
  total_tokens: 18,
};

function itemOf(piece, name: string) {
  const status = "completed";
  if (isCall(piece)) {
    const { id: call_id, tool } = piece;
    return { type: "function_call", id: `fc_${name}`, call_id, name: tool, arguments: argumentsOf(piece), status };
  }
  if (piece.thinking) return { type: "reasoning", id: `rs_${name}`, summary: [], encrypted_content: SIGNATURE };
  if (piece.search)
    return { type: "web_search_call", id: `ws_${name}`, status, action: { type: "search", query: "news" } };
  const content = [{ type: "output_text", text: piece.text, annotations: [] }];
  return { type: "message", id: `msg_${name}`, role: "assistant", status, content };
}

function eventsOf(item): [type: string, fields: object][] {
  const done: [string, object] = ["output_item.done", { item }];
  const added = (empty: object): [string, object] => ["output_item.added", { item: { ...item, ...empty } }];
  const item_id = item.id;
  if (item.type === "function_call") {
    return [
      added({ arguments: "", status: "in_progress" }),
      ...fragmentsOf(item.arguments).map((delta) => ["function_call_arguments.delta", { item_id, delta }]),
      ["function_call_arguments.done", { item_id, name: item.name, arguments: item.arguments }],
      done,
    ];
  }
  if (item.type !== "message") return [added({}), done];
  const [part] = item.content;
  const place = { item_id, content_index: 0 };
  return [
    added({ content: [], status: "in_progress" }),
    ["content_part.added", { ...place, part: { ...part, text: "" } }],
    ...fragmentsOf(part.text).map((delta) => ["output_text.delta", { ...place, delta, logprobs: [] }]),
    ["output_text.done", { ...place, text: part.text, logprobs: [] }],
    ["content_part.done", { ...place, part }],
    done,
  ];
}

const outputOf = (pieces, id: string) =>
  pieces.flatMap((piece, at) => (piece.wait ? [] : itemOf(piece, `${id}_${at}`)));

export const responses: Spelling = {
  whole: (pieces, id) => ({
    id,
    object: "response",
    created_at: 1,
    model: "scripted",
    status: "completed",
    error: null,
    parallel_tool_calls: true,
    tool_choice: "auto",
    tools: [],
    output: outputOf(pieces, id),
    usage,
  }),
  steps(pieces, id) {
    const response = responses.whole(pieces, id);
    let [sequence, items] = [0, 0];
    const event = (type: string, fields: object) => ({
      type: `response.${type}`,
      sequence_number: sequence++,
      ...fields,
    });
    const stepsOfNextItem = () => {
      const output_index = items++;
      return eventsOf(response.output[output_index]).map(([type, fields]) => event(type, { output_index, ...fields }));
    };
    return [
      event("created", { response: { ...response, status: "in_progress", output: [], usage: null } }),
      ...pieces.flatMap((piece) => piece.wait ?? stepsOfNextItem()),
      event("completed", { response }),
    ];
  },
};
