import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { anthropic } from "./anthropic.js";
import { chat } from "./chat.js";
import { responses } from "./responses.js";
import type { Piece, Spelling, Step } from "./script.js";

export const SPELLINGS: Record<string, Spelling> = { completions: chat, responses, messages: anthropic };

export interface Received {
  readonly method: string;
  readonly url: string;
  readonly headers: IncomingMessage["headers"];
  readonly text: string;
  /** Undefined if the text is no JSON. */
  readonly body;
}

/** It returns the answer's pieces, or writes the response itself and returns nothing. */
export type Script = (received: Received, response: ServerResponse) => readonly Piece[] | undefined | Promise<unknown>;

/** A model on loopback that speaks the three APIs. */
export async function scriptedModel(script: Script) {
  const received: Received[] = [];
  let answers = 0;
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const sent = await text(request).catch(() => "");
    const one = { method, url, headers, text: sent, body: sent.startsWith("{") ? parsed(sent) : undefined };
    if (received.push(one) > 100) received.shift();
    const pieces = await script(one, response);
    if (!Array.isArray(pieces)) return;
    const spelling = SPELLINGS[new URL(url, "http://model").pathname.split("/").at(-1)];
    const id = `resp_${++answers}`;
    if (one.body.stream) await sendSteps(response, spelling.steps(pieces, id));
    else sendJson(response, spelling.whole(pieces, id));
  });
  server.keepAliveTimeout = 60_000;
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 1024 }), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The latest hundred. */
    received,
    close: () => server.close().closeAllConnections(),
  };
}

export function sendJson(response: ServerResponse, body: object | string, status = 200, headers = {}): undefined {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

export async function sendSteps(response: ServerResponse, steps: Iterable<Step>): Promise<undefined> {
  response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8" });
  for (const step of steps) {
    if (response.destroyed) return;
    if (step instanceof Promise) await step;
    else if (!response.write(eventText(step))) await new Promise((resolve) => drained(response, resolve));
  }
  response.end();
}

export function eventText(step: Step): string {
  return `${step.type ? `event: ${step.type}\n` : ""}data: ${typeof step === "string" ? step : JSON.stringify(step)}\n\n`;
}

function drained(response: ServerResponse, resolve: (value?: unknown) => void): void {
  const done = () => resolve(response.off("drain", done).off("close", done));
  response.on("drain", done).on("close", done);
}

function parsed(json: string) {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
