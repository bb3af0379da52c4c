import type { IncomingMessage } from "node:http";
import { type Caller, callerOf } from "../exchange/caller.js";
import type { Prompt } from "../exchange/prompt.js";
import type { Loan } from "../http/byte-budget.js";
import { type JsonObject, parseJsonBody, textOfBody, weightOfJson } from "../http/json-body.js";
import type { Api } from "./apis/api.js";
import { editJson } from "./edit-json.js";
import type { Recalled, StoredTurns } from "./stored-turns.js";

/** A request for a model's answer, as it was read. */
export interface ModelRequest {
  readonly body: JsonObject;
  readonly caller: Caller;
  readonly prompt: Prompt;
  /** Roughly the bytes that the prompt takes. */
  readonly promptWeight: number;
  readonly recalled: Recalled | undefined;
  /** What to send the upstream, if that isn't the client's own bytes. */
  readonly rewritten: string | undefined;
}

/** Whether a request may have to be changed or held back. Any other can be sent on before it is read. */
export function mustBeReadFirst(api: Api, { headers }: IncomingMessage, raw: Buffer): boolean {
  return "content-encoding" in headers || api.storage?.markers.some((marker) => raw.includes(marker)) === true;
}

/** @throws Refusal */
export function readModelRequest(
  api: Api,
  { headers }: IncomingMessage,
  bytes: Buffer,
  { stored, service, loan }: { readonly stored: StoredTurns; readonly service: string; readonly loan: Loan },
): ModelRequest {
  const weight = weightOfJson(bytes);
  loan.take(weight);
  const body = parseJsonBody(bytes);
  const own = api.promptIn(body);
  const { storage } = api;
  const recalled = storage && stored.recall(storage, body, own);
  const stopResults = recalled?.stopResults ?? [];
  const isUnchanged = stopResults.length === 0 && !storage?.namesOwnMessage(body);
  return {
    body,
    caller: callerOf(headers, service),
    prompt: recalled?.prompt ?? own,
    promptWeight: weight + (recalled?.weight ?? 0),
    recalled,
    rewritten: isUnchanged ? undefined : editJson(textOfBody(bytes), (copy) => storage?.rewrite(copy, stopResults)),
  };
}
