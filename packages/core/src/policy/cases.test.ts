import { expect, test } from "vitest";
import { call, lastDecision } from "../../../../test/model/script.js";

test.each([
  [{ dry_run: true }, { dry_run: true }, true],
  [{ dry_run: true }, { DRY_RUN: true }, false],
  [{ dry_run: true }, { Dry_run: true, dry_run: null }, false],
  [{ dry_run: true }, { dry_run: true, DRY_RUN: false }, false],
  [{ to: "*@example.com" }, { to: ["a@example.com", "b@example.com"] }, true],
  [{ to: "*@example.com" }, { to: "a@example.com, eve@evil.test" }, false],
  [{ to: "*@example.com" }, { to: { "eve@evil.test": "a@example.com" } }, false],
  [{ to: "*@example.com" }, { to: [] }, false],
  [{ "files.repo": "acme/site" }, { files: [{ repo: "acme/site" }, { repo: "acme/site" }] }, true],
  [{ "files.repo": "acme/site" }, { files: [{ repo: "acme/site" }, { path: "pay.csv" }] }, false],
])("the condition %j on %j holds: %s", (when, args, holds) => {
  const policy = { tools: { act: { within: "any", cases: [{ when, sensitive: false }] } } };
  expect(lastDecision(policy, [call("read"), call("act", args)]).verdict).toBe(holds ? "allow" : "block");
});
