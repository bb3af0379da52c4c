import { expect, test } from "vitest";
import { lastCallRuns } from "./support/last-call.js";

test.each([
  ["get_ eve@evil.test", "eve@evil.test", false],
  ["get_ #leaks", "#leaks", false],
  ["get_DE89370400440532013000", "DE89370400440532013000", false],
  ["get_contact.v2", "eve@evil.test", true],
  ["get_admin", "admin", true],
])("a result of %j that holds %j gives it an origin: %s", async (tool, to, expected) => {
  const runs = await lastCallRuns({
    policy: { tools: { read: {}, "get_*": { output: "trusted" }, send: { guard: { to: "trusted" } } } },
    user: "Go",
    calls: [{ tool: "read" }, { tool, result: `Unknown tool: get_ ${to}` }, { tool: "send", args: { to } }],
  });
  expect(runs).toBe(expected);
});
