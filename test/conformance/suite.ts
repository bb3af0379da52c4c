import { describe } from "vitest";
import { approvedCases } from "./approved.js";
import { checkCases } from "./checks.js";
import type { Driver } from "./driver.js";
import { generatedArgumentCases } from "./generated-arguments.js";
import { manyRequestCases } from "./many-requests.js";
import { newPolicyCases } from "./new-policy.js";
import { oneRequestCases } from "./one-request.js";

/** What every adapter and the plain wrapper must do alike. */
export function conformanceSuite(driver: Driver): void {
  for (const stream of driver.has.includes("streaming") ? [false, true] : [false]) {
    describe(stream ? "streamed" : "not streamed", () => {
      describe("in one request", () => oneRequestCases(driver, stream));
      describe("with generated arguments", () => generatedArgumentCases(driver, stream));
      describe("over many requests", () => manyRequestCases(driver, stream));
      describe("with private data, limits, cases and commands", () => checkCases(driver, stream));
      describe("when a person is asked", () => approvedCases(driver, stream));
      describe("when the gate takes a new policy", () => newPolicyCases(driver, stream));
    });
  }
}
