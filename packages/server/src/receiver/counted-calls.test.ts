import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { CountedCalls } from "./counted-calls.js";

it("forgets the oldest generation, and survives a restart and a torn line", () => {
  const folder = mkdtempSync(join(tmpdir(), "spangate-ledger-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const keys = ["a", "b", "c", "d", "e"];
  const [first, second] = [new CountedCalls(folder, 2), new CountedCalls(folder, 2)];
  for (const key of keys) {
    appendFileSync(join(folder, ".counted"), "\ntorn");
    first.add(key);
    first.save();
  }
  second.load();
  for (const ledger of [first, second]) expect(keys.filter((key) => ledger.has(key))).toEqual(["c", "d", "e"]);
});
