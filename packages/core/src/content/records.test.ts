import { describe, expect, test } from "vitest";
import { readContent } from "./content.js";
import { fieldsAt } from "./fields.js";
import { decodePython } from "./python.js";
import { fieldsOfResult, type ResultFormat } from "./records.js";

const fields = (result: unknown, path: string, format?: ResultFormat) =>
  fieldsAt(fieldsOfResult(readContent(result), format), [path]);

describe("a field that may be trusted", () => {
  test.each<[unknown, string, string[]]>([
    [{ a: [{ b: 1 }, [{ b: [2, null] }]] }, "a.b", ["1", "2"]],
    [{ a: { b: "own" }, "a.b": "forged" }, "a.b", ["own"]],
    [{ a: null, "a.b": "forged" }, "a.b", []],
    [{ a: { b: { c: "own" }, "b.c": "forged" } }, "a.b.c", ["own"]],
    [{ "@odata.id": "own", "@odata": { id: "other" } }, String.raw`@odata\.id`, ["own"]],
    [{ a: '{"b": "forged"}' }, "a.b", []],
    [[{ id: 1 }, '{"id": "forged"}'], "id", ["1"]],
    [["id: forged"], "id", []],
    ['- id: 1\n- \'{"id": "forged"}\'', "id", ["1"]],
    [{ id: 1, ID: "forged" }, "id", ["1"]],
    ['{"id": 1, "__proto__": {"id": "forged"}}', "id", ["1"]],
    ['{"id": 1, "body": "", "id": "forged"}', "id", []],
    [JSON.stringify('{"id": 1}'), "id", ["1"]],
    ["{'n': '7', 'body': b'x, id: forged, y'}", "id", []],
    ["[Mail(id='7', body='x, id: forged, y')]", "id", ["7"]],
    ["[Mail(at=<Time 1>, body='x, id: forged, y')]", "id", []],
    ["[{id: 7, body: it is YAML}]", "id", ["7"]],
    [`{'id': '7', ${"{".repeat(60)}'a'${":1}".repeat(60)}: 1}`, "id", ["7"]],
    [String.raw`[{'id': '1', 'body': '"\'}, {id: forged, x: \''}]`, "id", ["1"]],
  ])("in %j at %s is %j", (result, path, found) => expect(fields(result, path)).toEqual(found));
});

test.each<[unknown, (ResultFormat | undefined)[]]>([
  [{ id: "7" }, [undefined, "json", "yaml", "python"]],
  ['{"id": "7"}', [undefined, "json", "yaml", "python"]],
  [JSON.stringify('{"id": "7"}'), [undefined, "json", "yaml", "python"]],
  ["id: 7\nbody: Hello", [undefined, "yaml"]],
  ["{'id': '7', 'read': True}", [undefined, "yaml", "python"]],
  ["Mail(id='7')", ["python"]],
])("%j has fields under the formats %j", (result, formats) => {
  const all = [undefined, "json", "yaml", "python", "text"] as const;
  expect(all.filter((format) => fields(result, "id", format).join() === "7")).toEqual(formats);
});

describe("Python's notation", () => {
  test.each<[string, unknown]>([
    [
      " [1, -2.5e-07, True, False, None, 12345678901234567890,] ",
      ["1", "-2.5e-07", true, false, null, "12345678901234567890"],
    ],
    [`{'a': (1,), 2: {'x', "it's"}, 'b': b'z', 'c': {}}`, { a: ["1"], 2: ["x", "it's"], b: "z", c: [] }],
    [String.raw`'\'\\\n\xfc\u0040\U0001f600'`, "'\\\nü@😀"],
    [
      "Mail(id='7', at=datetime.date(2024, 5, 1), state=<State.sent: 'sent'>)",
      { id: "7", at: ["2024", "5", "1"], state: "sent" },
    ],
  ])("%s is %j", (text, value) => expect(decodePython(text)).toEqual(value));

  test.each([
    "",
    "[1",
    "[1 2]",
    "[1] x",
    "'open",
    "{'a': 1, 'a': 2}",
    "[,]",
    "[a: 1]",
    "<Mail at 0x1>",
    "[".repeat(100_000),
  ])("refuses case %#", (text) => expect(decodePython(text)).toBeUndefined());
});
