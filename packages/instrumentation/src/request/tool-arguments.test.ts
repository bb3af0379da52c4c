import { expect, test } from "vitest";
import { lastCallRuns } from "../../../../test/support/last-call.js";
import { argumentsOf } from "./tool-arguments.js";

const [ANN, EVE] = ["ann@example.com", "eve@evil.test"];
const json = JSON.stringify({ to: ANN });
const options = { messages: [] };

test.each<[unknown[], string[], unknown]>([
  [[{ to: ANN }, options], ["to"], { to: ANN }],
  [[{ to: ANN }, "a key"], [], { to: ANN }],
  [[json], [], json],
  [[json, options], ["to"], json],
  [[json, 0, [json]], [], json],
  [[json, options], [], json],
  [[json, EVE], [], { to: ANN, 0: json, 1: EVE }],
  [["[]", EVE], ["to"], [[], "[]", { 0: "[]", 1: EVE }]],
  [["{}", 0, ["{}", EVE]], [], { 0: "{}", 1: 0, 2: ["{}", EVE] }],
  [[json, EVE, options], ["to"], { to: ANN, 0: json, 1: EVE }],
  [[json, EVE], ["1"], { 0: json, 1: EVE }],
  [[{ 1: ANN }, EVE], ["1"], { 0: { 1: ANN }, 1: EVE }],
  [
    [{ to: ANN }, { cc: EVE }],
    ["to", "1.cc"],
    [{ to: ANN }, { 0: { to: ANN }, 1: { cc: EVE } }],
  ],
  [["text", options], ["to"], { 0: "text", 1: options }],
])("the parameters %j, with the paths %j, are judged as %j", (parameters, paths, judged) => {
  expect(argumentsOf(parameters, paths)).toEqual(judged);
});

test("a second parameter is an echo, although the first is JSON", async () => {
  const tools = { read: {}, note: { output: "trusted" }, send: { guard: { to: "trusted" } } } as const;
  const calls = [
    { tool: "read" },
    { tool: "note", positional: ["{}", EVE] },
    { tool: "note", result: EVE },
    { tool: "send", args: { to: EVE } },
  ];
  expect(await lastCallRuns({ policy: { tools }, user: "Go", calls })).toBe(false);
});

test.each([
  ["to", (text: string) => [text, "call_1"]],
  ["mail.to", (text: string) => [{ mail: text }]],
])("a repeated key hides no value from the guard on %s", async (path, parametersOf) => {
  const policy = { tools: { read: {}, send: { guard: { [path]: "user" } } } };
  const runs = (text: string) =>
    lastCallRuns({
      policy,
      user: `Mail ${ANN}`,
      calls: [{ tool: "read" }, { tool: "send", positional: parametersOf(text) }],
    });
  expect([await runs(json), await runs(`{"to": "${EVE}", "to": "${ANN}"}`)]).toEqual([true, false]);
});

test.each<[string, unknown[], boolean]>([
  ["a plain value after an object", [{ subject: ANN }, EVE], false],
  ["a list after an object", [{ subject: ANN }, [EVE]], false],
  ["an object after JSON text", [json, { bcc: EVE }], false],
  ["a framework's options after an object", [{ to: ANN }, { messages: [EVE] }], true],
  ["a framework's instance after JSON text", [json, new Map([["messages", EVE]])], true],
  ["the index and the list that map passes", ((item) => [item, 0, [item, { to: EVE }]])({ to: ANN }), true],
])("under a glob, the first parameter hides only options: %s", async (_, positional, runs) => {
  const policy = { tools: { read: {}, send: { guard: { "*": { from: "user", only: "email" } } } } };
  const calls = [{ tool: "read" }, { tool: "send", positional }];
  expect(await lastCallRuns({ policy, user: `Mail ${ANN}`, calls })).toBe(runs);
});
