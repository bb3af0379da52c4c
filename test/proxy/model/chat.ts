import { argumentsOf, fragmentsOf, INPUT_TOKENS, isCall, OUTPUT_TOKENS, type Spelling } from "./script.js";

const usage = { prompt_tokens: INPUT_TOKENS, completion_tokens: OUTPUT_TOKENS, total_tokens: 18 };
const callOf = (call, args: string) => ({
  id: call.id,
  type: "function",
  function: { name: call.tool, arguments: args },
});
const finishOf = (pieces) => (pieces.some(isCall) ? "tool_calls" : "stop");
const citationOf = ({ search }) => ({
  type: "url_citation",
  url_citation: { url: "https://news.test/", title: search, start_index: 0, end_index: 0 },
});

export const chat: Spelling = {
  whole(pieces, id) {
    const calls = pieces.filter(isCall).map((call) => callOf(call, argumentsOf(call)));
    const annotations = pieces.filter((piece) => "search" in piece).map(citationOf);
    const content = pieces.map(({ text }) => text ?? "").join("") || null;
    const message = { role: "assistant", content, refusal: null, annotations, ...(calls[0] && { tool_calls: calls }) };
    const choices = [{ index: 0, message, logprobs: null, finish_reason: finishOf(pieces) }];
    return { id, object: "chat.completion", created: 1, model: "scripted", choices, usage };
  },
  steps(pieces, id) {
    const envelope = { id, object: "chat.completion.chunk", created: 1, model: "scripted" };
    const chunk = (delta: object, finish_reason = null) => ({
      ...envelope,
      choices: [{ index: 0, delta, finish_reason }],
    });
    const stepsOf = (piece) => {
      if (piece.wait) return piece.wait;
      if (piece.search) return chunk({ annotations: [citationOf(piece)] });
      if (!isCall(piece)) return fragmentsOf(piece.text ?? "").map((content) => chunk({ content }));
      const index = pieces.filter(isCall).indexOf(piece);
      const rest = fragmentsOf(argumentsOf(piece)).map((each) => ({ function: { arguments: each } }));
      return [callOf(piece, ""), ...rest].map((call) => chunk({ tool_calls: [{ index, ...call }] }));
    };
    return [
      chunk({ role: "assistant", content: "" }),
      ...pieces.flatMap(stepsOf),
      chunk({}, finishOf(pieces)),
      { ...envelope, choices: [], usage },
      "[DONE]",
    ];
  },
};
