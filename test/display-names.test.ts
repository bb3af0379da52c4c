import { expect, test } from "vitest";
import { lastCallRuns } from "./support/last-call.js";

const ANN = "ann@example.com";

test.each<[string, boolean]>([
  ["田中（営業）", true],
  ["张三，销售", true],
  ["Ann “Annie” Lee", true],
  ["Ann · Acme", true],
  ["Ann • Acme", true],
  ["Acme + Co", true],
  ["rm “a” “b”", false],
  ["Ann（/srv）", false],
  ["Ann（evil.test）", false],
])("the name %j needs no origin: %s", async (name, expected) => {
  const policy = { tools: { read: {}, send: { guard: { to: "user" } } } };
  for (const to of [`${name} <${ANN}>`, `"${name}" <${ANN}>`, { name, email: ANN }]) {
    const calls = [{ tool: "read" }, { tool: "send", args: { to } }];
    expect(await lastCallRuns({ policy, user: `Mail ${ANN}`, calls })).toBe(expected);
  }
});
