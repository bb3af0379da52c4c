import { AsyncLocalStorage } from "node:async_hooks";
import type { IncomingMessage } from "node:http";
import { decodeJson, isObject } from "../../../core/src/index.js";
import type { ApprovalRequest } from "../../../instrumentation/src/index.js";
import { readRawBody } from "../http/read-body.js";
import { replyTo, requestTo } from "./upstream.js";

const REPLY_LIMITS = { maxBodyBytes: 65_536, timeoutMillis: 10_000 };
const clients = new AsyncLocalStorage<AbortSignal>();

/**
 * Runs `work`, and cancels any approval that it asks for once `signal` aborts, since no client is left to run the call.
 */
export function untilAborted<Result>(signal: AbortSignal, work: () => Result): Result {
  return clients.run(signal, work);
}

/** An approver for `createGate` that posts each question to a URL. Only `{"approved": true}` is a yes. */
export function approverAt(
  url: URL,
  token: string | undefined,
  warn: (message: string) => void,
): (request: ApprovalRequest) => Promise<boolean> {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  return async ({ signal: expiry, ...question }) => {
    const signal = AbortSignal.any([expiry, clients.getStore() ?? expiry]);
    try {
      // Not `fetch`, which gives up on an answer after five minutes.
      const reply = await replyTo(requestTo(url, { method: "POST", headers, signal }).end(JSON.stringify(question)));
      return await readApproval(reply);
    } catch (error) {
      if (!signal.aborted) warn(`the approver failed: ${(error as Error).message}`);
      throw error;
    }
  };
}

async function readApproval(reply: IncomingMessage): Promise<boolean> {
  const body = await readRawBody(reply, REPLY_LIMITS).catch(() => void reply.destroy());
  if (reply.statusCode !== 200) throw new Error(`it answered with the status ${reply.statusCode}`);
  const answer = body && decodeJson(body.toString());
  if (isObject(answer) && typeof answer.approved === "boolean") return answer.approved;
  throw new Error('its answer must be {"approved": true} or {"approved": false}');
}
