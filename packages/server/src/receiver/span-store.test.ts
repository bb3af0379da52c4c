import { mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { SpanStore } from "./span-store.js";

function newStore() {
  const folder = mkdtempSync(join(tmpdir(), "spangate-store-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const store = new SpanStore({ folder, maxBytes: 80, retentionMillis: 3_600_000 }, () => {});
  const texts = () => readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  return { folder, store, texts };
}

it("rotates, and keeps the newest files that fit", async () => {
  const { store, texts } = newStore();
  const lines = Array.from({ length: 30 }, (_, n) => `${String(n).padStart(9)}\n`);
  await Promise.all(lines.map((line) => store.append(Buffer.from(line))));
  await store.close();
  expect(texts()).toEqual(lines.slice(-8));
});

it("deletes its own old files and no others", async () => {
  const { folder, store, texts } = newStore();
  await store.append(Buffer.from("old\n"));
  await store.close();
  writeFileSync(join(folder, "mine.jsonl"), "mine");
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), 0, 0);
  await store.prune();
  expect(texts()).toEqual(["mine"]);
});

it.skipIf(process.platform === "win32")("acknowledges no line into a deleted file, and recovers", async () => {
  const { folder, store, texts } = newStore();
  await store.append(Buffer.from("a\n"));
  rmSync(folder, { recursive: true });
  await expect(store.append(Buffer.from("b\n"))).rejects.toThrow("deleted");
  await store.append(Buffer.from("b\n"));
  await store.close();
  expect(texts()).toEqual(["b\n"]);
});
