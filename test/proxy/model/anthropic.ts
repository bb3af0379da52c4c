import { argumentsOf, fragmentsOf, INPUT_TOKENS, isCall, OUTPUT_TOKENS, SIGNATURE, type Spelling } from "./script.js";

const stopOf = (pieces) => ({ stop_reason: pieces.some(isCall) ? "tool_use" : "end_turn", stop_sequence: null });
const messageOf = (id: string) => ({ id, type: "message", role: "assistant", model: "scripted" });

function blocksOf(piece): object[] {
  if (isCall(piece)) return [{ type: "tool_use", id: piece.id, name: piece.tool, input: piece.args }];
  if (piece.thinking) return [{ type: "thinking", thinking: piece.thinking, signature: SIGNATURE }];
  if (!piece.search) return piece.wait ? [] : [{ type: "text", text: piece.text }];
  const content = [
    { type: "web_search_result", title: piece.search, url: "https://news.test/", encrypted_content: "" },
  ];
  return [
    { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: { query: "news" } },
    { type: "web_search_tool_result", tool_use_id: "srvtoolu_1", content },
  ];
}

/** A block as it starts, and the deltas that fill it. */
function streamed(block): [start: object, deltas: object[]] {
  const deltas = (type: string, key: string, text: string) => fragmentsOf(text).map((each) => ({ type, [key]: each }));
  if (block.type === "text") return [{ ...block, text: "" }, deltas("text_delta", "text", block.text)];
  if ("input" in block)
    return [{ ...block, input: {} }, deltas("input_json_delta", "partial_json", argumentsOf({ args: block.input }))];
  if (block.type !== "thinking") return [block, []];
  const signature = { type: "signature_delta", signature: SIGNATURE };
  return [
    { ...block, thinking: "", signature: "" },
    [...deltas("thinking_delta", "thinking", block.thinking), signature],
  ];
}

export const anthropic: Spelling = {
  whole: (pieces, id) => ({
    ...messageOf(id),
    content: pieces.flatMap(blocksOf),
    ...stopOf(pieces),
    usage: { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS },
  }),
  steps(pieces, id) {
    let count = 0;
    const stepsOf = (block) => {
      const [content_block, deltas] = streamed(block);
      const index = count++;
      return [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ];
    };
    const usage = { input_tokens: INPUT_TOKENS, output_tokens: 1 };
    return [
      {
        type: "message_start",
        message: { ...messageOf(id), content: [], stop_reason: null, stop_sequence: null, usage },
      },
      { type: "ping" },
      ...pieces.flatMap((piece) => piece.wait ?? blocksOf(piece).flatMap(stepsOf)),
      { type: "message_delta", delta: stopOf(pieces), usage: { output_tokens: OUTPUT_TOKENS } },
      { type: "message_stop" },
    ];
  },
};
