import { expect, test } from "vitest";
import { shareable } from "./shareable.js";

test.each([
  ["/home/ann/My Traces/a.jsonl: line 3: it is cut off", "a.jsonl: line 3: it is cut off"],
  ["customers/acme/a.jsonl: no permission to read it", "a.jsonl: no permission to read it"],
  ["C:\\Users\\ann\\a.jsonl: line 1: not JSON", "a.jsonl: line 1: not JSON"],
  ["a.jsonl: EIO: i/o error, open '/home/ann/My Traces/a.jsonl'", "a.jsonl: EIO: i/o error, open '…/a.jsonl'"],
  ["2 conversations (first /home/ann/chat.json): incomplete", "2 conversations (first …/chat.json): incomplete"],
  ["1 conversation (gpt/banking/task_1): incomplete", "1 conversation (gpt/banking/task_1): incomplete"],
  ["https://tempo.example.com/a/b: it has no traces", "https://tempo.example.com/a/b: it has no traces"],
  ["left out 2 spans: send logs to /v1/logs", "left out 2 spans: send logs to /v1/logs"],
])("the warning %s", (warning, shown) => {
  expect(shareable({ warnings: [warning] }).warnings).toEqual([shown]);
});

test.each([
  ["unknown_service:/usr/local/bin/node", "unknown_service:…/node"],
  ["file:///home/ann/agent.py", "…/agent.py"],
  ["~/work/acme/agent", "…/agent"],
  ["D:\\work\\acme\\agent", "…/agent"],
  ["\\\\server\\share\\agent", "…/agent"],
  ["openai/gpt-4o", "openai/gpt-4o"],
])("the name %s", (name, shown) => {
  expect(shareable({ warnings: [], labels: { name } }).labels).toEqual({ name: shown });
});

test("a file keeps its last name, and quoted content stays whole", () => {
  const values = [{ value: "/etc/ssh/key" }];
  expect(shareable({ warnings: [], file: "traces/acme/a.json", values })).toEqual({
    warnings: [],
    file: "a.json",
    values,
  });
});

test("a call whose conversation's id is cut down goes by its trace, which explain takes too", () => {
  const calls = [
    { conversation: "/orgs/acme/chats/1", traceId: "ab12" },
    { conversation: "chat-1", traceId: "ab12" },
    { conversation: "/home/ann/chat.json", traceId: null },
  ];
  const shown = shareable({ warnings: [], findings: { calls } }).findings.calls;
  expect(shown.map(({ conversation }) => conversation)).toEqual(["ab12", "chat-1", "…/chat.json"]);
});

test("a fix with a name that is cut down says so, since it would load and close nothing", () => {
  const shown = (tool) => shareable({ warnings: [], yaml: `tools:\n  "${tool}":\n    mode: enforce\n` }).yaml;
  expect(shown("/mail/send")).toMatch(/^# Write out .*\ntools:\n {2}"…\/send":/);
  expect(shown("send")).toMatch(/^tools:/);
});
