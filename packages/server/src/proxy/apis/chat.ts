import { promptInMessages } from "../../exchange/prompt.js";
import type { Api } from "./api.js";
import { editChoices, readChoices } from "./chat-choices.js";
import { ChatFilter } from "./chat-filter.js";
import { objectsAt } from "./shapes.js";

/** OpenAI's Chat Completions, which most other providers and local servers speak too. */
export const chat: Api = {
  promptIn: promptInMessages,
  read: (body) => readChoices(objectsAt(body, "choices")),
  edit: (body, ruling) => editChoices(objectsAt(body, "choices"), ruling),
  filter: (judge, send) => new ChatFilter(judge, send),
  errorEvent: (error) => ({ data: { error } }),
};
