import { expect, test } from "vitest";
import { readArguments } from "./tool-arguments.js";

test("a Python dict reads as the same call's JSON does", () => {
  const printed = `{'to': ["o'neil@example.com"], 'n': 5, 'x': -1.0, 'zip': '10', 'id': 90071992547409931, 'cc': None}`;
  const written = `{"to": ["o'neil@example.com"], "n": 5, "x": -1.0, "zip": "10", "id": 90071992547409931, "cc": null}`;
  expect(readArguments(printed)).toEqual(readArguments(written));
  expect(readArguments(`{"urgent": True}`)).toEqual({ content: { urgent: true } });
});

test.each(["{'to': 'a', 'to': 'b'}", '{"to":"a","to":"b"}', "{'to': 'a", "{'a', 'b'}", "print('a')"])(
  "%s stays text",
  (text) => {
    expect(readArguments(text)).toEqual({ content: text });
  },
);
