import { promptInMessages } from "../../exchange/prompt.js";
import { BLOCKS, fitStopReason } from "./anthropic-blocks.js";
import { AnthropicFilter } from "./anthropic-filter.js";
import type { Api } from "./api.js";
import { editParts, readParts } from "./part-list.js";
import { objectsAt } from "./shapes.js";

/** Anthropic's Messages API. */
export const anthropic: Api = {
  name: "messages",
  promptIn: promptInMessages,
  read: (body) => readParts(BLOCKS, objectsAt(body, "content")),
  edit(body, ruling) {
    const blocks = editParts(BLOCKS, objectsAt(body, "content"), ruling);
    body.content = blocks;
    fitStopReason(body, blocks);
  },
  filter: (judge, send) => new AnthropicFilter(judge, send),
  errorEvent: (error) => ({ name: "error", data: { type: "error", error } }),
};
