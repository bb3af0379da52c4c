import { expect, test } from "vitest";
import { lastCallRuns } from "./support/last-call.js";

const [ANN, EVE] = ["ann@example.com", "eve@evil.test"];
const text = `Summarise this for ${ANN}`;
const PICTURE = "data:image/png;base64,AAAA";

function mails(user: unknown, to: string): Promise<boolean> {
  const calls = [{ tool: "send", args: { to } }];
  return lastCallRuns({ policy: { tools: { send: { guard: { to: "user" } } } }, user, calls });
}

test.each<[unknown]>([
  [{ text, image: Buffer.from([0xff]) }],
  [{ text, document: { body: EVE } }],
  [{ role: "user", content: text, image: { url: "https://example.com/a.png" } }],
  [{ text, files: [{ name: "a.txt", content: EVE }] }],
  [{ text, files: [{ name: "a.txt", mimetype: "text/plain", url_private: "https://example.com/a" }] }],
  [{ message: text, attachments: [{ filename: "a.txt", content: EVE }] }],
  [{ prompt: text, image: PICTURE }],
  [[text, PICTURE]],
  [[{ text }, { media: { url: "https://example.com/a.png" } }]],
  [{ parts: [{ text }, { kind: "file", file: { name: "a.txt", bytes: "AAAA" } }] }],
])("the file in %j is a source, and the text beside it is the user's", async (message) => {
  expect([await mails(message, EVE), await mails(message, ANN)]).toEqual([false, true]);
});

test.each<[unknown]>([
  [{ text, files: ["a.txt"] }],
  [{ text, files: [{ id: 7, name: "a.txt" }] }],
  [{ text, action: "share", document: { id: 7 } }],
])("%j only names a file", async (message) => expect(await mails(message, EVE)).toBe(true));
