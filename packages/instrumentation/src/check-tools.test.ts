import { afterEach, expect, test, vi } from "vitest";
import { checkTools } from "./check-tools.js";
import { createGate } from "./index.js";

afterEach(() => vi.restoreAllMocks());

function warningsFor(entries: string[], offered: string[]) {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const gate = createGate({ policy: { version: 1, tools: Object.fromEntries(entries.map((name) => [name, {}])) } });
  const tools = offered.map((name) => ({ name }));
  checkTools(gate, tools);
  checkTools(gate, tools);
  return warn.mock.calls;
}

test.each([[["send-email"]], [["sendEmail"]], [["send email", "*"]]])("%j gets one warning", (entries) => {
  expect(warningsFor(entries, ["send_email"])).toEqual([
    [
      expect.stringContaining(`tools.${entries[0]} doesn't apply to the tool "send_email"`),
      { code: "SPANGATE_POLICY" },
    ],
  ]);
});

test.each([
  [["send_email", "send-email"], ["send_email"]],
  [["send-email"], ["send_email", "send-email"]],
  [["send_email*"], ["send_email"]],
  [["send_mail"], ["send_email"]],
])("the entries %j with the tools %j get none", (entries, offered) => {
  expect(warningsFor(entries, offered)).toEqual([]);
});
