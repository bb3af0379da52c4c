import { promptInMessages } from "../../exchange/prompt.js";
import type { JsonObject } from "../../http/json-body.js";
import { BLOCKS, fitStopReason } from "./anthropic-blocks.js";
import { AnthropicFilter } from "./anthropic-filter.js";
import { THREADS } from "./anthropic-storage.js";
import type { Api } from "./api.js";
import { editParts, readParts } from "./part-list.js";
import { objectsAt, textAt } from "./shapes.js";

/** Anthropic's Messages API. */
export const anthropic: Api = {
  promptIn: promptInMessages,
  read(body) {
    const answer = readParts(BLOCKS, objectsAt(body, "content"));
    return { ...answer, id: body.id, texts: [...answer.texts, ...cutTextsIn(body).map((cut) => textAt(cut, "text"))] };
  },
  edit(body, ruling) {
    const blocks = editParts(BLOCKS, objectsAt(body, "content"), ruling);
    const cutTexts = cutTextsIn(body);
    for (const [at, cut] of cutTexts.entries()) cut.text = ruling.texts.at(at - cutTexts.length) ?? "";
    body.content = blocks;
    fitStopReason(body, blocks);
  },
  storage: THREADS,
  filter: (judge, send) => new AnthropicFilter(judge, send),
  errorEvent: (error) => ({ name: "error", data: { type: "error", error } }),
};

/** A block that the model didn't finish stands apart from the others, and a client may still show its text. */
function cutTextsIn(body: JsonObject): JsonObject[] {
  return body.incomplete_content ? objectsAt(body, "incomplete_content").flatMap(BLOCKS.textsIn) : [];
}
