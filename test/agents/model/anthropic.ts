import type { Api } from "./turn.js";

export const anthropic: Api = {
  route: /\/v1\/messages(\?|$)/,
  events(turn, id, { body }) {
    const blocks =
      typeof turn === "string"
        ? [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text: turn } }]
        : turn.map(({ name, input }, index) => ({
            start: { type: "tool_use", id: `toolu_${id}_${index}`, name, input: {} },
            delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
          }));
    const usage = { input_tokens: 10, output_tokens: 10 };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model, content: [], usage };
    const stop = { stop_reason: typeof turn === "string" ? "end_turn" : "tool_use", stop_sequence: null };
    return [
      { type: "message_start", message: { ...message, stop_reason: null, stop_sequence: null } },
      ...blocks.flatMap(({ start, delta }, index) => [
        { type: "content_block_start", index, content_block: start },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: stop, usage },
      { type: "message_stop" },
    ];
  },
};
