import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { CountedCalls, CountedDraft } from "./counted-calls.js";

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

it("refuses a draft that missed what another has counted since, and takes any other", () => {
  const counted = new CountedCalls();
  const drafts = ["same", "same", "other"].map((key) => {
    const draft = new CountedDraft(counted.tables);
    expect(draft.has(key)).toBe(false);
    // Enough that the table grows, so that the later drafts have read an old one.
    for (const added of [key, ...Array.from({ length: 2000 }, (_, n) => `${key} ${n}`)]) draft.add(added);
    expect([draft.has(key), counted.has(key)]).toEqual([true, false]);
    return draft;
  });
  expect(drafts.map((draft) => counted.commit(draft.changes()))).toEqual([true, false, true]);
  const later = new CountedDraft(counted.tables);
  expect(["same", "same 0", "other 1999", "other 2000"].map((key) => later.has(key))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});
