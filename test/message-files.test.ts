import { describe, expect, test } from "vitest";
import { lastCallRuns } from "./support/last-call.js";

const [ANN, EVE] = ["ann@example.com", "eve@evil.test"];
const said = { type: "text", text: `Summarise this for ${ANN}` };
const mails = (user: unknown, to: string) =>
  lastCallRuns({
    policy: { tools: { send: { guard: { to: "user" } } } },
    user,
    calls: [{ tool: "send", args: { to } }],
  });

describe.each<[string, unknown]>([
  ["the AI SDK's file", { type: "file", mediaType: "text/plain", data: Buffer.from(EVE) }],
  ["OpenAI's image", { type: "image_url", image_url: { url: "https://example.com/a.png" } }],
  ["OpenAI's file", { type: "input_file", file_id: "f1" }],
  ["Anthropic's document", { type: "document", source: { type: "text", data: EVE } }],
  ["Gemini's data", { inlineData: { data: "AAAA" } }],
  ["an upload", { name: "a.txt", contentType: "text/plain", url: "https://example.com/a" }],
  ["LangChain's data", { mime_type: "image/png", data: "AAAA" }],
  ["a part of an unknown kind", { type: "hologram", shows: EVE }],
  ["bytes", Buffer.from(EVE)],
  ["a Blob", new Blob([EVE])],
])("%s in a user's message", (_, part) => {
  test("is a source, and the text beside it is still the user's", async () => {
    for (const message of [[said, part], { role: "user", content: [said, part] }])
      expect([await mails(message, EVE), await mails(message, ANN)]).toEqual([false, true]);
  });
});

test.each<unknown>([
  { content: "Look", images: ["AAAA"] },
  { image_url: { url: "https://example.com/a.png" } },
  { file_data: { file_uri: "gs://a/b" }, video_metadata: {} },
  { type: "search_result", content: [{ type: "text", text: EVE }] },
  { type: "container_upload", file_id: "f1" },
  { uri: "file:///a.txt", mimeType: "text/plain", text: EVE },
])("so is %j, with no text part beside it", async (message) => expect(await mails(message, EVE)).toBe(false));

test("so are bytes that are the whole message, unless they are text", async () => {
  expect([await mails(Buffer.from([0xff]), EVE), await mails(Buffer.from("Hello"), EVE)]).toEqual([false, true]);
});

test.each<unknown>([
  [[said]],
  { type: "order", image: "a.png", id: 7 },
  { type: "document", action: "share" },
  { body: "Hi", contentType: "text/html" },
  { content: "Hi", images: [] },
  '{"type": "image"}',
])("%j has no attachment", async (message) => expect(await mails(message, EVE)).toBe(true));
