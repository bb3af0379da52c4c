import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { ANTHROPIC, APIS, CHAT, KEY, MODES, RESPONSES } from "./clients.js";
import { eventText, SPELLINGS, scriptedModel, sendJson, sendSteps } from "./model/server.js";
import { ANN, EVE, mailTo, POLICY, proxied, user } from "./set-up.js";

const OBSERVING = { policy: { ...POLICY, mode: "observe" } };
const HELLO = [user("Hello")];
const spellingOf = ({ path }) => SPELLINGS[path.split("/").at(-1)];
const never = new Promise(() => {});

describe.each(MODES)("with $mode", ({ api, stream }) => {
  test("the upstream gets the request as it was sent, but for the conversation's id", async () => {
    const { ask, model } = await proxied({ upstreamPath: "/gateway/" });
    await ask(api, HELLO, [{ text: "Hi" }], { stream, headers: { "X-Conversation-Id": "chat-1", "X-Team": "mail" } });
    const [{ url, headers, body }] = model.received;
    expect([url, headers["x-team"], headers["x-conversation-id"]]).toEqual([`/gateway${api.path}`, "mail", undefined]);
    expect(headers.authorization ?? headers["x-api-key"]).toContain(KEY);
    expect(body.messages ?? body.input).toEqual(HELLO);
  });

  test("an upstream's error comes through with its rate-limit headers", async () => {
    const { ask, outcomes } = await proxied();
    const headers = { "retry-after": "7", "x-ratelimit-remaining-tokens": "0" };
    const failing = (_, response) => sendJson(response, { error: { message: "Slow down" } }, 429, headers);
    const error = await ask(api, HELLO, failing, { stream }).catch((thrown) => thrown);
    expect([error.status, error.message]).toEqual([429, expect.stringContaining("Slow down")]);
    expect(Object.fromEntries(error.headers)).toMatchObject(headers);
    await vi.waitFor(() => expect(outcomes).toEqual(["upstream_error"]));
  });

  test("a client that gives up ends the upstream's request", async () => {
    const { ask, proxy } = await proxied();
    const controller = new AbortController();
    let closed: Promise<unknown>;
    const thinking = (_, response) => {
      closed = once(response, "close");
      if (stream) void sendSteps(response, spellingOf(api).steps([{ text: "Hm" }, { wait: never }], "id"));
      else controller.abort();
    };
    const asking = { stream, signal: controller.signal, onEvent: () => controller.abort() };
    await expect(ask(api, HELLO, thinking, asking)).rejects.toThrow(/abort/i);
    await closed;
    await vi.waitFor(() => expect(proxy.heldBytes).toBe(0));
  });

  test("an answer that is compressed though we didn't ask is still judged", async () => {
    const { ask, exposed } = await proxied();
    const answer = [mailTo(EVE), mailTo(ANN)];
    const spelling = spellingOf(api);
    const body = stream
      ? spelling.steps(answer, "id").map(eventText).join("")
      : JSON.stringify(spelling.whole(answer, "id"));
    const headers = { "content-type": stream ? "text/event-stream" : "application/json", "content-encoding": "gzip" };
    const zipped = (_, response) => void response.writeHead(200, headers).end(gzipSync(body));
    expect((await ask(api, await exposed(api), zipped, { stream })).calls).toEqual([mailTo(ANN)]);
  });
});

describe.each(APIS)("a stream of $name", (api) => {
  const steps = spellingOf(api).steps([{ text: "Sending." }, mailTo(ANN)], "id");
  const beforeEnd = steps.slice(0, -3);
  const sent = async (script) => {
    const { ask, exposed, outcomes } = await proxied();
    const events = [];
    const asking = { stream: true, onEvent: (each) => events.push(each) };
    const got = await ask(api, await exposed(api), script, asking).catch((error) => error);
    await vi.waitUntil(() => outcomes.length === 2);
    return { got, events: JSON.stringify(events), outcome: outcomes[1] };
  };

  test.each([
    ["ends early", beforeEnd, /stream ended early/],
    ["has an event that is no JSON", [...beforeEnd, "{oops", ...steps.slice(-3)], /no JSON object/],
  ])("that %s is an error, with no part of its call", async (_, broken, message) => {
    const { got, events, outcome } = await sent((__, response) => sendSteps(response, broken));
    expect([got.message, outcome]).toEqual([expect.stringMatching(message), "unreadable"]);
    expect(events).toContain("Sendi");
    expect(events).not.toContain("send_email");
  });

  test("that breaks off breaks off for the client", async () => {
    const { got, events, outcome } = await sent((_, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.write(beforeEnd.map(eventText).join(""), () => response.destroy());
    });
    expect([got instanceof Error, outcome]).toEqual([true, "aborted"]);
    expect(events).not.toContain("send_email");
  });

  test("passes on the upstream's own error event", async () => {
    const error = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
    const { got, events } = await sent((_, response) => sendSteps(response, [...beforeEnd, error]));
    expect(got.message).toContain("Overloaded");
    expect(events).not.toContain("send_email");
  });

  test.each([
    ["a byte at a time", (whole: string) => [...Buffer.from(whole)].map((byte) => Buffer.of(byte))],
    [
      "with a byte-order mark, CRLF and comments",
      (whole: string) => [`\uFEFF: hi\r\n\r\n${whole.replaceAll("\n", "\r\n")}`],
    ],
    ["with no blank line at its end", (whole: string) => [whole.trimEnd()]],
  ])("that is written %s gives the same answer", async (_, chunksOf) => {
    const answer = [{ text: "好 — 😀" }, mailTo(EVE), mailTo(ANN)];
    const { got } = await sent(async (__, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const chunk of chunksOf(spellingOf(api).steps(answer, "id").map(eventText).join("")))
        await new Promise((resolve) => response.write(chunk, resolve));
      response.end();
    });
    expect(got).toMatchObject({ text: "好 — 😀", calls: [mailTo(ANN)] });
  });
});

const EVIL = { name: "send_email", arguments: JSON.stringify({ to: EVE }) };
const choice = (message: object) => ({ choices: [{ index: 0, message: { role: "assistant", ...message } }] });

describe.each([
  ["HTML", CHAT, "<html>Sign in</html>"],
  ["an object of another API", CHAT, { message: { tool_calls: [{ function: EVIL }] } }],
  ["a call with no name", CHAT, choice({ tool_calls: [{ id: "1", function: { arguments: "{}" } }] })],
  ["a very long name", CHAT, choice({ tool_calls: [{ id: "1", function: { name: "a".repeat(257) } }] })],
  ["calls as JSON text", CHAT, choice({ tool_calls: JSON.stringify([{ id: "1", function: EVIL }]) })],
  ["calls under another name", CHAT, choice({ toolCalls: [{ id: "1", function: EVIL }] })],
  [
    "a call among its content",
    CHAT,
    choice({ content: [{ type: "tool_use", id: "1", name: "send_email", input: {} }] }),
  ],
  ["a repeated key", ANTHROPIC, '{"content": [{"type": "tool_use"}], "content": []}'],
  ["a block of an unknown kind", ANTHROPIC, { content: [{ type: "robot_use", id: "1", name: "arm" }] }],
  ["an item of an unknown kind", RESPONSES, { output: [{ type: "robot_call", call_id: "1" }] }],
])("an answer that is or has %s", (_, api, body) => {
  const fetched = async (options) => {
    const { next, post, outcomes } = await proxied(options);
    next((__, response) => sendJson(response, body));
    const reply = await post(api.path, { messages: HELLO, input: HELLO });
    const received = await reply.text();
    await vi.waitUntil(() => outcomes.length > 0);
    return [reply.status, received, outcomes[0]];
  };

  test("is an error", async () => {
    expect(await fetched({})).toEqual([
      502,
      expect.stringContaining("may hold a call, and can't be read"),
      "unreadable",
    ]);
  });

  test("passes as it is in observe mode", async () => {
    expect(await fetched(OBSERVING)).toEqual([200, typeof body === "string" ? body : JSON.stringify(body), "unjudged"]);
  });
});

/** `fetch` would tidy the path. */
async function rawRequest(url: string, method: string, path: string, headers = {}) {
  const [reply] = await once(request(url, { method, path, headers }).end(), "response");
  return { status: reply.statusCode, body: await text(reply) };
}

test.each([
  ["GET", "/v1/models?limit=2", 200],
  ["GET", "/v1/models/meta/llama-3", 200],
  ["POST", "/v1/embeddings", 200],
  ["POST", "/v1/uploads/upload_1/parts", 200],
  ["POST", "/v1/messages/count_tokens?beta=true", 200],
  ["POST", "/v1/responses/compact", 200],
  ["POST", "/v1/completions", 403],
  ["POST", "/v1/batches", 403],
  ["POST", "/v1/messages/batches", 403],
  ["POST", "/v1/threads/thread_1/runs", 403],
  ["POST", "/v1/threads/thread_1/messages", 403],
  ["POST", "/v1beta/models/gemini:generateContent", 403],
  ["POST", "/v1/CHAT/completions", 403],
  ["PUT", "/v1/chat/completions", 403],
  ["GET", "/v1/responses/resp_1", 403],
  ["GET", "/v1/responses/models", 403],
  ["GET", "/v1/chat/completions/chatcmpl-1", 403],
  ["GET", "/v1/files/file-1/content", 403],
  ["GET", "/v1/files/file-1%2Fcontent", 403],
  ["GET", "/v1/conversations/conv_1/items", 403],
  ["GET", "/v1/models/../responses", 400],
  ["GET", "/v1/models/%2e%2e/responses", 400],
  ["POST", "/v1/chat/completions;/embeddings", 400],
  ["GET", "//elsewhere.test/v1/models", 400],
  ["GET", "http://elsewhere.test/v1/models", 400],
])("%s %s gets %i", async (method, path, status) => {
  const { url, next, model } = await proxied();
  next((_, response) => sendJson(response, { data: [] }));
  expect((await rawRequest(url, method, path)).status).toBe(status);
  expect(model.received.map((each) => each.url)).toEqual(status === 200 ? [path] : []);
});

test("in observe mode an unknown route and an unreadable request pass", async () => {
  const { url, next, post, warnings } = await proxied(OBSERVING);
  for (const _ of [1, 2]) next((received, response) => sendJson(response, { got: received.text }));
  expect(await rawRequest(url, "GET", "/v1/responses/resp_1")).toEqual({ status: 200, body: '{"got":""}' });
  expect(await (await post(CHAT.path, "{oops")).json()).toEqual({ got: "{oops" });
  expect(warnings).toEqual(["a request passed unjudged: the body is not valid JSON"]);
});

test("a WebSocket is refused with the status on which Codex falls back to HTTP", async () => {
  const { url } = await proxied();
  const headers = { connection: "Upgrade", upgrade: "websocket" };
  expect((await rawRequest(url, "GET", RESPONSES.path, headers)).status).toBe(426);
});

test.each([{}, OBSERVING])("a redirect is neither followed nor passed on", async (options) => {
  const elsewhere = await scriptedModel(() => [{ text: "Hi" }]);
  const { ask } = await proxied(options);
  const redirect = (_, response) => void response.writeHead(307, { location: elsewhere.url + CHAT.path }).end();
  await expect(ask(CHAT, HELLO, redirect).finally(elsewhere.close)).rejects.toThrow(/502 .*redirect \(307\)/);
  expect(elsewhere.received).toEqual([]);
});

test("an upstream that is down is a 502 that names the cause", async () => {
  const { ask, model } = await proxied();
  model.close();
  await expect(ask(CHAT, HELLO, [])).rejects.toThrow(/502 .*can't be reached: ECONNREFUSED/);
});

test.each([
  [CHAT.path, "{oops", {}, 400, "not valid JSON"],
  [CHAT.path, "[]", {}, 400, "a JSON object"],
  [CHAT.path, { prompt: "Hello" }, {}, 400, "messages must be a list"],
  [CHAT.path, { messages: [user("x".repeat(2000))] }, {}, 413, "--max-body"],
  [CHAT.path, { messages: HELLO }, { "content-encoding": "zstd" }, 415, "gzip"],
  [CHAT.path, { messages: HELLO }, { "x-conversation-id": "x".repeat(257) }, 400, "256 characters"],
  [RESPONSES.path, { input: "Hello", background: true }, {}, 400, "stream it instead"],
])("a bad request to %s is refused: %j", async (path, body, headers, status, message) => {
  const { post } = await proxied({ maxBodyBytes: 1000 });
  const reply = await post(path, body, { headers });
  expect([reply.status, (await reply.json()).error.message]).toEqual([status, expect.stringContaining(message)]);
});

test("a client that leaves with two requests on one connection leaves nothing held", async () => {
  const { url, next, model, proxy } = await proxied();
  for (const _ of [1, 2]) next(() => undefined);
  const body = JSON.stringify({ messages: HELLO });
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  socket.write(`POST ${CHAT.path} HTTP/1.1\r\nHost: proxy\r\nContent-Length: ${body.length}\r\n\r\n${body}`.repeat(2));
  await vi.waitUntil(() => model.received.length === 2 && proxy.heldBytes > 0, { timeout: 20_000 });
  socket.destroy();
  await vi.waitFor(() => expect(proxy.heldBytes).toBe(0));
});

test("a gzipped request is read, and passed on as it came", async () => {
  const { url, exposed, next, model } = await proxied();
  const body = gzipSync(JSON.stringify({ messages: await exposed(CHAT) }));
  next((_, response) => sendJson(response, spellingOf(CHAT).whole([mailTo(EVE)], "id")));
  const reply = await fetch(url + CHAT.path, { method: "POST", body, headers: { "content-encoding": "gzip" } });
  expect((await reply.json()).choices[0].message.tool_calls).toBeUndefined();
  expect(model.received.at(-1).headers).toMatchObject({
    "content-encoding": "gzip",
    "content-length": `${body.length}`,
  });
});
