import { promptInInput } from "../../exchange/prompt.js";
import { Refusal } from "../../http/refusal.js";
import type { Api } from "./api.js";
import { editParts, readParts } from "./part-list.js";
import { ResponsesFilter } from "./responses-filter.js";
import { ITEMS, setOutput } from "./responses-items.js";
import { STORED_RESPONSES } from "./responses-storage.js";
import { objectsAt } from "./shapes.js";

/** OpenAI's Responses API. */
export const responses: Api = {
  promptIn(request) {
    if (request.background && !request.stream)
      throw new Refusal(400, "a background response is fetched later, when it can't be judged; stream it instead");
    return promptInInput(request);
  },
  read: (body) => ({ ...readParts(ITEMS, objectsAt(body, "output")), id: body.id }),
  edit: (body, ruling) => setOutput(body, editParts(ITEMS, objectsAt(body, "output"), ruling)),
  storage: STORED_RESPONSES,
  filter: (judge, send) => new ResponsesFilter(judge, send),
  // The API has the fields at the top, and the official clients throw only for an `error`.
  errorEvent: (error) => ({ name: "error", data: { ...error, type: "error", error } }),
};
