import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { generate } from "../bench/traces/generate.js";
import { analyze, readConversations } from "../packages/analysis/src/index.js";
import { runDemo } from "../packages/cli/src/demo/run-demo.js";
import { DATA, skipWithoutData } from "./support/shared-data.js";

const folder = mkdtempSync(join(tmpdir(), "spangate-"));
const recordings = [join(folder, "demo-trace.jsonl"), "test/fixtures/traces/ai6.otlp.jsonl"];
beforeAll(() => runDemo(folder));
afterAll(() => rmSync(folder, { recursive: true }));

async function expectSame(inputs: string[]) {
  const read = async (spillBytes: number) => {
    const stream = readConversations({ inputs, spillBytes });
    const conversations = [];
    for await (const conversation of stream) conversations.push(conversation);
    return { conversations, report: JSON.stringify(await analyze({ conversations: stream, by: ["service"] })) };
  };
  const whole = await read(Infinity);
  expect(await read(2_000)).toEqual(whole);
  return whole.conversations;
}

test("copies of recordings, spread over a file, give the same report with and without spilling", async () => {
  const file = join(folder, "small.jsonl");
  const copies = generate(file, recordings, 1e6);
  expect(await expectSame([file])).toHaveLength(2 * copies);
});

test.skipIf(skipWithoutData)("so do the traces of real frameworks", async () => {
  expect((await expectSame([join(DATA, "traces")])).length).toBeGreaterThan(10);
});
