import type { IncomingMessage } from "node:http";
import { type Caller, callerOf } from "../exchange/caller.js";
import type { Prompt } from "../exchange/prompt.js";
import { type JsonObject, parseJsonBody, textOfBody } from "../http/json-body.js";
import type { Api } from "./apis/api.js";
import { responses } from "./apis/responses.js";
import { OWN_MESSAGE_ID } from "./apis/responses-items.js";
import { fittedRequest } from "./provider-input.js";
import type { Recalled, StoredResponses } from "./stored-responses.js";

/** A request for a model's answer, as it was read. */
export interface ModelRequest {
  readonly body: JsonObject;
  readonly caller: Caller;
  readonly prompt: Prompt;
  /** Its size as JSON. */
  readonly promptBytes: number;
  readonly recalled: Recalled | undefined;
  /** What to send the upstream, if that isn't the client's own bytes. */
  readonly fitted: string | undefined;
}

const SIGNS_OF_STORED_TURNS = ['"previous_response_id"', '"conversation"', '"background"', OWN_MESSAGE_ID];

/** Whether a request may have to be changed or held back. Any other can be sent on before it is read. */
export function mustBeReadFirst(api: Api, { headers }: IncomingMessage, raw: Buffer): boolean {
  return (
    "content-encoding" in headers || (api === responses && SIGNS_OF_STORED_TURNS.some((sign) => raw.includes(sign)))
  );
}

/** @throws Refusal */
export function readModelRequest(
  api: Api,
  { headers }: IncomingMessage,
  bytes: Buffer,
  { stored, service }: { readonly stored: StoredResponses; readonly service: string },
): ModelRequest {
  const body = parseJsonBody(bytes);
  const own = api.promptIn(body);
  const recalled = api === responses ? stored.recall(body, own) : undefined;
  return {
    body,
    caller: callerOf(headers, service),
    prompt: recalled?.prompt ?? own,
    promptBytes: bytes.length + (recalled?.bytes ?? 0),
    recalled,
    fitted: recalled && fittedRequest(body, () => textOfBody(bytes), recalled.refusals),
  };
}
