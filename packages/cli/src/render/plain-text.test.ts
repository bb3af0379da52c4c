import { expect, test } from "vitest";
import { plainText } from "../../../analysis/src/index.js";
import { renderJson } from "./plain-text.js";

const hostile = "a\x1b[2J\x9b\r\n\u202e\u{e0041}";

test("what a terminal would act on is spelled out, and other text is kept", () => {
  expect(plainText(hostile)).toBe(String.raw`a\u001b[2J\u009b\u000d\u000a\u202e\udb40\udc41`);
  expect(plainText("Müller 邮件 🙂")).toBe("Müller 邮件 🙂");
});

test("JSON is safe to print and means the same", () => {
  expect(renderJson({ hostile })).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(renderJson({ hostile }))).toEqual({ hostile });
});
