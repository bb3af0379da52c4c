import { expect, it } from "vitest";
import { checkVersion } from "./supported-version.js";

const check = (installed: unknown, lowest: string) => () => checkVersion("ai-sdk", "ai", installed, lowest);

it.each([
  ["7.1.2", "7.1.2"],
  ["7.1.10", "7.1.2"],
  ["7.10.0", "7.2.5"],
  ["7.2.0-beta.1", "7.1.0"],
  ["0.20.3", "0.20.0"],
])("takes %s where the lowest is %s", (installed, lowest) => {
  expect(check(installed, lowest)).not.toThrow();
});

it.each([
  ["7.1.1", "7.1.2"],
  ["7.0.189", "7.1.0"],
  ["6.9.9", "7.1.0"],
  ["8.1.0", "7.1.0"],
  ["0.21.0", "0.20.0"],
  ["latest", "7.1.0"],
])("refuses %s where the lowest is %s, and names both", (installed, lowest) => {
  expect(check(installed, lowest)).toThrow(`spangate/ai-sdk supports ai ^${lowest}, but found ${installed}.`);
});

it("refuses a version that it can't read, and says how to go on", () => {
  expect(check(undefined, "7.1.0")).toThrow(/an unknown version.*gate\.tool/);
});
