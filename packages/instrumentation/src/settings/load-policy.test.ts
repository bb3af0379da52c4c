import { afterEach, expect, test, vi } from "vitest";
import { createGate } from "../index.js";

afterEach(() => vi.restoreAllMocks());

function warningsOf(options): string[] {
  const emit = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  createGate({ policy: { version: 1 }, ...options });
  return emit.mock.calls.map(([message]) => String(message));
}

const allowing = (allow: string[]) => ({ guard: { to: { allow } } });

test.each([
  [{ send: allowing(["*"]) }, /^policy: tools\.send\.guard\.to\.allow: "\*" matches one plain word.*"\*@\*"/],
  [{ send: allowing(["ann", " ** "]) }, /matches one plain word/],
  [{ send: allowing(["!*@evil.test"]) }, /tools\.send\.guard\.to\.allow: .*this list has none/],
  [{ "!send_*": {} }, /tools\.!send_\*: .*excludes nothing/],
  [{ read: { format: "text", trustedFields: "id" } }, /tools\.read\.trustedFields: .*has no fields/],
])("%j loads, with a warning", (tools, warning) => {
  expect(warningsOf({ policy: { version: 1, tools } })).toEqual([expect.stringMatching(warning)]);
});

test("so does a plan", () => {
  const plans = { version: 1, plans: [{ name: "reply", steps: { tell: { tool: "send", ...allowing(["*"]) } } }] };
  expect(warningsOf({ plans })).toEqual([expect.stringMatching(/^plan reply: steps\.tell\.guard\.to\.allow/)]);
});

test("a policy that does what it says has none", () => {
  const tools = { send: allowing(["*@*", "!*@evil.test"]), read: { format: "text" }, list: { trustedFields: "id" } };
  expect(warningsOf({ policy: { version: 1, tools } })).toEqual([]);
});
