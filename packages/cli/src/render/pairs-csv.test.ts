import { expect, test } from "vitest";
import { csvCell } from "./pairs-csv.js";

test.each([
  ["send_émail", "send_émail"],
  ['a,"b"', '"a,""b"""'],
  ["=1+1", "'=1+1"],
  ["+1", "'+1"],
  ["-1", "'-1"],
  ["@SUM(A1)", "'@SUM(A1)"],
  ["＝1", "'＝1"],
  ["  =1", "'  =1"],
  ["a;=1", `"a;'=1"`],
  ["\t=1\r\n", "\\u0009=1\\u000d\\u000a"],
  ["\u001b[2J", "\\u001b[2J"],
])("%j stays text", (text, cell) => {
  expect(csvCell(text)).toBe(cell);
});
