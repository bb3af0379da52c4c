import { expect, test } from "vitest";
import { tableLines } from "./table.js";

test("columns line up by the width that a terminal shows", () => {
  expect(
    tableLines(
      [
        ["邮件", "1"],
        ["abc", "20"],
      ],
      [0],
    ),
  ).toEqual(["邮件   1", "abc   20"]);
});

test("one very long cell doesn't widen the other rows without limit", () => {
  const [long, short] = tableLines(
    [
      ["x".repeat(500), "1"],
      ["y", "2"],
    ],
    [0, 1],
  );
  expect([long?.length, short?.length]).toEqual([503, 51]);
});
