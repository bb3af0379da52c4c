import { isObject } from "../../../../core/src/index.js";
import { isClientCall } from "../../exchange/answer-parts.js";
import type { JsonObject } from "../../http/json-body.js";
import type { PartStream } from "./part-queue.js";
import { textAt } from "./shapes.js";

const STOP = { type: "content_block_stop" };

/** In a stream, a call's `input` is kept as the JSON text that the model wrote. */
export const BLOCKS: PartStream = {
  itemsOf: (blocks) => [{ role: "assistant", content: [...blocks] }],
  textsIn: (block) => (isText(block) ? [block] : []),
  partSaying: (text) => ({ type: "text", text }),
  holdsText: isText,
  opening(block) {
    const emptied = isText(block) ? { text: "", ...(block.citations && { citations: [] }) } : {};
    const content_block = { ...block, ...emptied, ...(typeof block.input === "string" && { input: {} }) };
    return { type: "content_block_start", content_block } as JsonObject;
  },
  moreText: (_, text) => [deltaOf({ type: "text_delta", text })],
  rest(block, sent) {
    const { input, citations } = block;
    if (typeof input === "string") return [deltaOf({ type: "input_json_delta", partial_json: input }), STOP];
    if (!isText(block)) return [STOP];
    const cited = Array.isArray(citations) ? citations.filter((each) => isObject(each)) : [];
    return [
      ...cited.map((citation) => deltaOf({ type: "citations_delta", citation })),
      deltaOf({ type: "text_delta", text: textAt(block, "text").slice(sent.length) }),
      STOP,
    ];
  },
};

/** Fits the stop reason to the blocks that are left. */
export function fitStopReason(holder: JsonObject, blocks: readonly JsonObject[]): void {
  if (holder.stop_reason === "tool_use" && !blocks.some(isClientCall)) holder.stop_reason = "end_turn";
}

function isText(block: JsonObject): boolean {
  return block.type === "text";
}

function deltaOf(delta: JsonObject): JsonObject {
  return { type: "content_block_delta", delta };
}
