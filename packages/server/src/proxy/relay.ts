import type { IncomingMessage } from "node:http";
import { pipeline } from "node:stream/promises";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { decodeJson, isObject, repeatsKeys } from "../../../core/src/index.js";
import { UnreadableAnswer } from "../exchange/answer-parts.js";
import { type JsonObject, textOfBody } from "../http/json-body.js";
import type { Api, ServerEvent, StreamFilter } from "./apis/api.js";
import type { Client } from "./client.js";
import { editJson } from "./edit-json.js";
import type { ExchangeJudge } from "./exchange-judge.js";
import { PROXY_LIMITS } from "./limits.js";
import { decodedBody, headersForClient } from "./upstream.js";

/** The upstream's answer to one request, and where it goes. */
export interface Relay {
  readonly api: Api;
  readonly reply: IncomingMessage;
  readonly client: Client;
  readonly judge: ExchangeJudge;
}

export function isStream({ headers }: IncomingMessage): boolean {
  return /^text\/event-stream\b/i.test(headers["content-type"] ?? "");
}

/** Passes an answer on as it is. If either side breaks off, so does the other. */
export async function relayUnread(reply: IncomingMessage, { response }: Client): Promise<void> {
  response.writeHead(reply.statusCode ?? 502, headersForClient(reply));
  await pipeline(reply, response);
}

/** @throws UnreadableAnswer */
export async function relayWhole({ api, reply, client, judge }: Relay): Promise<void> {
  const answer = wholeAnswer(api, judge);
  for await (const chunk of decodedBody(reply)) answer.add(chunk);
  const body = Buffer.from(await answer.judged());
  client.start(reply, body.length);
  client.response.end(body);
}

interface WholeAnswer {
  add(chunk: Uint8Array): void;
  /** The answer's text as the client may have it. */
  judged(): Promise<string>;
}

/** Collects an answer that isn't streamed. Both methods throw UnreadableAnswer. */
export function wholeAnswer(api: Api, judge: ExchangeJudge): WholeAnswer {
  const chunks: Uint8Array[] = [];
  return {
    add(chunk) {
      judge.countHeld(chunk.length);
      chunks.push(chunk);
    },
    judged: () => judgeWhole(api, textOfBody(Buffer.concat(chunks)), judge),
  };
}

async function judgeWhole(api: Api, text: string, judge: ExchangeJudge): Promise<string> {
  const body = decodeJson(text);
  if (!isObject(body)) throw new UnreadableAnswer("it is no JSON object");
  if (repeatsKeys(text, body)) throw new UnreadableAnswer("its JSON repeats a key");
  // Some gateways give an error the status 200.
  if (body.error && !(body.choices ?? body.content ?? body.output)) return text;
  const answer = api.read(body);
  const ruling = await judge.judgeAnswer(answer, true);
  if (ruling.decisions.every(({ runs }) => runs) && ruling.texts.every((each, at) => each === answer.texts[at])) {
    judge.notePassed(answer);
    return text;
  }
  const edited = editJson(text, (copy) => api.edit(copy, ruling));
  judge.notePassed(api.read(decodeJson(edited) as JsonObject));
  return edited;
}

/** No part of a call is sent before the call is judged, even if the stream fails. @throws UnreadableAnswer */
export async function relayStream({ api, reply, client, judge }: Relay): Promise<void> {
  const body = decodedBody(reply);
  judge.streams = true;
  const filter = api.filter(judge, (event) => client.sendEvent(event));
  const feed = feederOf(filter);
  client.startStream(reply);
  // Long arguments or an approver may hold a stream back for longer than a client waits for its next byte.
  const heartbeat = setInterval(() => {
    if (client.response.writableLength === 0) client.response.write(": waiting\n\n");
  }, PROXY_LIMITS.heartbeatMillis);
  try {
    for await (const chunk of body) {
      await feed(chunk);
      await client.catchUp();
    }
    await feed(undefined);
  } finally {
    clearInterval(heartbeat);
  }
  client.endEvents();
}

/** Gives a filter the events in a stream's chunks. No chunk means its end. @throws UnreadableAnswer */
export function feederOf(filter: StreamFilter): (chunk: Uint8Array | undefined) => Promise<void> {
  const decoder = new TextDecoder();
  const events: EventSourceMessage[] = [];
  let tooLong = false;
  const parser = createParser({
    maxBufferSize: PROXY_LIMITS.answerBytes,
    onEvent: (event) => events.push(event),
    onError: ({ type }) => {
      tooLong ||= type === "max-buffer-size-exceeded";
    },
  });
  return async (chunk) => {
    // Some servers leave out the blank line after their last event.
    parser.feed(chunk ? decoder.decode(chunk, { stream: true }) : "\n\n");
    if (tooLong) throw new UnreadableAnswer(`an event is over ${PROXY_LIMITS.answerBytes} bytes`);
    for (const event of events.splice(0)) if (event.data.trim() !== "") await filter.take(eventOf(event));
    if (chunk) return;
    await filter.close?.();
    if (!filter.ended) throw new UnreadableAnswer("its stream ended early");
  };
}

function eventOf({ event: name, data: text }: EventSourceMessage): ServerEvent {
  if (text.trim() === "[DONE]") return { name, data: "[DONE]" };
  const data = decodeJson(text);
  if (!isObject(data)) throw new UnreadableAnswer("an event is no JSON object");
  return { name, data };
}
