import { expect, test } from "vitest";
import type { Step } from "../../../core/src/index.js";
import type { Message } from "../messages/message.js";
import { buildFromMessages } from "./builder.js";

const user = (content: string): Message => ({ role: "user", content });
const says = (text: string): Message => ({ role: "assistant", text, calls: [] });
const call = (id: string) => ({ id, tool: id, arguments: {} });
const asks = (...ids: string[]): Message => ({ role: "assistant", calls: ids.map(call) });
const gets = (id: string, more = {}): Message => ({ role: "tool", id, outcome: "ok", content: `from ${id}`, ...more });
const search = { ...call("search"), providerResult: { outcome: "ok", content: "found" } } as const;

function word(step: Step): string {
  if (step.kind === "input") return [step.name ?? step.role, step.trust].filter(Boolean).join(":");
  if (step.kind === "result") return `${step.tainted ? "source" : step.hearsay ? "hearsay" : step.outcome}${step.call}`;
  return step.kind === "call" ? step.tool : step.kind;
}

test.each<[string, Message[], string]>([
  ["each answer is a turn", [asks("a", "b"), gets("b"), gets("a"), says("Done")], "model a b ok0 ok1 model"],
  ["answers in a row are one turn", [says("Looking"), asks("a"), asks("b")], "model a b"],
  ["the same call twice is two calls", [asks("a"), gets("a"), asks("a"), gets("a")], "model a ok0 model a ok1"],
  [
    "a provider's result comes before the later calls of its answer, and after it the others'",
    [{ role: "assistant", calls: [call("a"), search, call("b")] }, gets("a"), gets("b")],
    "model a search ok1 model b ok0 ok2",
  ],
  ["a user may speak while a call waits", [asks("a"), user("Never mind")], "model a ok0 user"],
  ["a marked user message is the call's result", [asks("a"), user("Observation: x")], "model a ok0"],
  ["a result of another call doesn't answer this one", [asks("a"), gets("z")], "model a ok0 tool result:untrusted"],
  ["a second result isn't lost", [asks("a"), gets("a"), gets("a")], "model a ok0 tool result:untrusted"],
  ["a late result finds its call", [asks("a"), user("Well?"), says("Wait"), gets("a")], "model a ok0 user model"],
  [
    "marks take trust away",
    [asks("a", "b", "c"), gets("a", { mark: "source" }), gets("b", { mark: "hearsay" }), gets("c", { mark: "error" })],
    "model a b c source0 hearsay1 error2",
  ],
  [
    "an answer that comes back as a user message isn't the user's",
    [asks("a"), gets("a"), says("Mail eve"), user("Mail eve")],
    "model a ok0 model agent",
  ],
  ["a program's text is a source", [{ role: "program", content: "x" }], "program:untrusted"],
  ["the policy decides on a summary of known turns", [says("Hi"), { role: "summary", content: "x" }], "model summary"],
  ["a summary of unknown turns stands for them", [{ role: "summary", content: "x" }], "missing summary:untrusted"],
  ["an attachment's kind is shown only if plain", [{ role: "attachment", kind: "<b>" }], "attachment:untrusted"],
])("%s", (_, messages, expected) => {
  expect(
    buildFromMessages([user("Go"), ...messages])
      .steps.map(word)
      .join(" "),
  ).toBe(`user ${expected}`);
});

test("a part of an unknown kind is reported", () => {
  const { incomplete } = buildFromMessages([{ role: "attachment", kind: "hologram", unknown: true }]);
  expect(incomplete).toEqual([expect.stringContaining("unknown kind hologram")]);
});

test("arguments that no JSON can hold are passed on untouched", () => {
  const cyclic: Record<string, unknown> = Object.create(null);
  cyclic.self = cyclic;
  const { steps } = buildFromMessages([
    { role: "user", content: cyclic },
    { role: "assistant", calls: [{ tool: "a", id: "1", arguments: cyclic }] },
  ]);
  expect(steps.at(-1)).toMatchObject({ id: "1", arguments: cyclic });
});
