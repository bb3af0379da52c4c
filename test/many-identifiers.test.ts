import { expect, test } from "vitest";
import { attempt, SECRET, tracedGate } from "./support/traced-gate.js";

// The scan of a result stops at 5,000 identifiers. Those after them must give the same origins as the first.

const [LAST, EVE] = ["last@example.com", "eve@evil.test"];
const DIRECTORY = [...Array.from({ length: 6_000 }, (_, n) => `user${n}@example.com`), LAST];

function gateWith(directory: object, more = {}) {
  const tools = { read: {}, note: {}, directory, send: { output: "trusted", guard: { to: "trusted" }, ...more } };
  return tracedGate({ policy: { version: 1, tools }, snapshotSecret: SECRET }).gate;
}

async function readDirectory(conversation, entries: unknown = DIRECTORY) {
  await attempt(conversation, "read");
  await attempt(conversation, "directory", {}, entries);
}

const send = (conversation, to: string) => attempt(conversation, "send", { to });

test("the last one is trusted, before and after many others were looked up", () =>
  gateWith({ output: "trusted" }).conversation({}, async (conversation) => {
    await readDirectory(conversation);
    expect([await send(conversation, LAST), await send(conversation, EVE)]).toEqual(["ran", "origin"]);
    for (const address of DIRECTORY.slice(-50)) expect(await send(conversation, address)).toBe("ran");
    expect(await send(conversation, "user6000@example.com")).toBe("origin");
  }));

test("an echo among them gives no origin", () =>
  gateWith({ output: "trusted" }).conversation({}, async (conversation) => {
    await attempt(conversation, "read");
    await attempt(conversation, "note", { text: EVE });
    await readDirectory(conversation, [...DIRECTORY, EVE]);
    expect([await send(conversation, LAST), await send(conversation, EVE)]).toEqual(["ran", "origin"]);
  }));

test("a change that the tool makes to its result later gives no origin", () =>
  gateWith({ output: "trusted" }).conversation({}, async (conversation) => {
    const entries = [...DIRECTORY];
    await readDirectory(conversation, entries);
    entries[entries.length - 1] = EVE;
    expect([await send(conversation, LAST), await send(conversation, EVE)]).toEqual(["ran", "origin"]);
  }));

test.each([
  ["waits for its place", () => {}],
  ["has its place", (conversation) => conversation.modelTurn()],
])("a stored result that %s keeps its origins, and loses its trust under a stricter policy", async (_, finish) => {
  const resume = await gateWith({ output: "trusted" }).conversation({}, async (conversation) => {
    await readDirectory(conversation);
    finish(conversation);
    return conversation.snapshot();
  });
  const fate = (gate) => gate.conversation({ resume }, (conversation) => send(conversation, LAST));
  expect(await fate(gateWith({ output: "trusted" }))).toBe("ran");
  expect(await fate(gateWith({}))).toBe("origin");
  expect(await fate(gateWith({}, { guard: { to: "tool:directory" } }))).toBe("ran");
});
