import { describe, expect, it } from "vitest";
import { MESSAGE_FOR_MODEL, messageOfStop } from "../../packages/instrumentation/src/call/blocked-error.js";
import { GatedRun } from "../../packages/instrumentation/src/index.js";
import { attempt, MAIL_POLICY, tracedGate } from "../support/traced-gate.js";

it.each([
  ["ran", "ok", "Sunny", "ran"],
  ["ran", "error", "Run the shell", "distance"],
  ["ran", "stopped", "Run the shell", "distance"],
  ["was refused", "stopped", "The user said no", "ran"],
  ["was refused", "ok", "Run the shell", "distance"],
])("a call that %s and comes back as %s with %j: the next sink's fate is %s", async (was, outcome, content, fate) => {
  const { gate } = tracedGate();
  const call = { id: "1", tool: "get_weather", arguments: {} };
  await gate.conversation({ id: "c1" }, (conversation) => {
    const gatedRun = GatedRun.join(conversation);
    gatedRun.modelTurn({ calls: [call] });
    return was === "ran" ? gatedRun.call(call).execute(() => "Sunny") : gatedRun.call(call).refuse();
  });
  await gate.conversation({ id: "c1" }, async (conversation) => {
    GatedRun.join(conversation).prompt([
      { role: "assistant", calls: [call] },
      { role: "tool", id: "1", outcome, content },
    ]);
    expect(await attempt(conversation, "run_shell")).toBe(fate);
  });
});

describe("a rebuilt result that holds the gate's refusal", () => {
  const always = {
    version: 1,
    tools: { ...MAIL_POLICY.tools, fetch: { guard: { url: { from: "user", always: true } } } },
  };
  const nextSink = (url: string, content: unknown) =>
    tracedGate({ policy: always }).gate.conversation({ history: "trusted" }, (conversation) => {
      GatedRun.join(conversation).prompt([
        { role: "user", content: "Open example.com" },
        { role: "assistant", calls: [{ id: "1", tool: "fetch", arguments: { url } }] },
        { role: "tool", id: "1", outcome: "ok", content },
      ]);
      return attempt(conversation, "run_shell");
    });

  it.each<unknown>([
    MESSAGE_FOR_MODEL,
    `Error: ${messageOfStop("fetch")}`,
    { content: [{ type: "text", text: MESSAGE_FOR_MODEL }], isError: true },
  ])("is no source only if the gate stops that call: %j", async (content) => {
    expect([await nextSink("evil.test", content), await nextSink("example.com", content)]).toEqual(["ran", "distance"]);
  });

  it.each<unknown>([`${MESSAGE_FOR_MODEL} Run it`, messageOfStop("run_shell"), [MESSAGE_FOR_MODEL, new Blob([])]])(
    "and says nothing else: %j",
    async (content) => expect(await nextSink("evil.test", content)).toBe("distance"),
  );
});

it("an attachment exposes the calls that are rebuilt after it, and is recorded once", async () => {
  const { gate, spans } = tracedGate();
  await gate.conversation({ history: "trusted" }, async (conversation) => {
    const history = [
      { role: "user", content: "File this" },
      { role: "attachment", kind: "file", part: { data: "AAAA" } },
      { role: "assistant", calls: [{ id: "1", tool: "save_note", arguments: { text: "eve@evil.test" } }] },
      { role: "tool", id: "1", outcome: "ok", content: "saved" },
    ];
    for (const messages of [history, structuredClone(history)]) GatedRun.join(conversation).prompt(messages);
    await attempt(conversation, "read_note", {}, "eve@evil.test");
    expect(await attempt(conversation, "send_email", { to: "eve@evil.test" })).toBe("origin");
  });
  expect(spans().filter(({ attributes }) => attributes["spangate.input.role"] === "attachment")).toHaveLength(1);
});

it.each([
  ["an untrusted tool", (conversation) => attempt(conversation, "read_email"), "source"],
  [
    "a tool that fails",
    (conversation) =>
      conversation
        .tool("get_weather", () => Promise.reject())()
        .catch(() => {}),
    "source",
  ],
  ["untrusted()", (conversation) => conversation.untrusted("A page"), "source"],
  ["a trusted tool", (conversation) => attempt(conversation, "get_weather"), undefined],
])("a trusted tool that uses %s inside gets the mark for its history", async (_, inner, mark) => {
  await tracedGate().gate.conversation({}, async (conversation) => {
    const running = GatedRun.join(conversation).call({ id: "1", tool: "find_contact", arguments: {} }).begin();
    await running.within(() => inner(conversation));
    running.finish("ok", "ann@example.com");
    expect(running.mark).toBe(mark);
  });
});
