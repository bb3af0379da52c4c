import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterEach, beforeEach, expect, test } from "vitest";
import { InputError } from "../input/input-error.js";
import { type ReadOptions, type ReadProgress, readConversations } from "./read-conversations.js";

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "spangate-"));
});
afterEach(() => rmSync(folder, { recursive: true }));

function save(name: string, data: string | Uint8Array): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, data);
  return path;
}

const run = (task: string) =>
  `${JSON.stringify({ suite_name: "s", user_task_id: task, messages: [{ role: "user" }] })}\n`;
const foreign = JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [{ traceId: "1", spanId: "2" }] }] }] });

async function read(inputs: string[], options: Partial<ReadOptions> = {}) {
  const stream = readConversations({ inputs, ...options });
  const conversations = [];
  for await (const conversation of stream) conversations.push(conversation);
  return {
    tasks: conversations.map(({ labels }) => labels.task),
    ids: conversations.map(({ id }) => id),
    warnings: stream.warnings,
  };
}

test("a folder is read in order, without hidden files, loops or repeats", async () => {
  const b = save("b.json", run("b"));
  save("a/deep.txt", run("a"));
  save(".git/config", "x");
  symlinkSync(folder, join(folder, "loop"));
  expect(await read([folder, b, join(folder, "*.json")])).toMatchObject({ tasks: ["a", "b"], warnings: [] });
});

test("a glob is expanded, unless a file has that very name", async () => {
  save("x/1.json", run("1"));
  const literal = save("x/[1].json", run("literal"));
  expect((await read([join(folder, "**/?.json")])).tasks).toEqual(["1"]);
  expect((await read([literal])).tasks).toEqual(["literal"]);
});

test.each<[string, (text: string) => Uint8Array]>([
  ["UTF-8 with a mark", (text) => Buffer.from(`\ufeff${text}`)],
  ["UTF-16LE", (text) => Buffer.from(text, "utf16le")],
  ["UTF-16BE with a mark", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ["gzipped UTF-16", (text) => gzipSync(Buffer.from(`\ufeff${text}`, "utf16le"))],
  ["gzip members one after another", (text) => Buffer.concat(text.split(/(?<=\n)/).map((line) => gzipSync(line)))],
])("%s is read across chunks", async (_, encode) => {
  const tasks = ["é🙂".repeat(100_000), "two"];
  expect(await read([save("data", encode(tasks.map(run).join("")))])).toMatchObject({ tasks, warnings: [] });
});

test("a cut-off gzip file gives the lines that it has", async () => {
  const file = save("cut.gz", gzipSync(run("a") + run("b")).subarray(0, -8));
  expect(await read([file])).toMatchObject({ tasks: ["a", "b"], warnings: [`${file}: the gzip data is cut off`] });
});

test("bad lines and files are warnings, and the rest is read", async () => {
  const lines = save("a.jsonl", `oops\n${run("a")}${run("b").slice(0, 20)}`);
  const notes = save("b.md", "# Notes\nmore\n");
  const empty = save("c.json", "");
  save("d.json", foreign);
  const heard: string[] = [];
  const { tasks, warnings } = await read([folder], { onWarning: ({ message }) => heard.push(message) });
  expect(tasks).toEqual(["a"]);
  expect(warnings).toEqual([
    `passed over 1 file with no JSON, gzip or protobuf at the start: ${notes}`,
    `${lines}: line 1: expected a JSON object, and found "o"`,
    `${lines}: line 3: the JSON that starts here is cut off`,
    `${empty}: it is empty`,
    expect.stringContaining("left out 1 span"),
  ]);
  expect(heard).toEqual(warnings);
});

test("many warnings are counted, not listed", async () => {
  const { warnings } = await read([save("a", run("a") + "bad\n".repeat(50))]);
  expect(warnings).toHaveLength(21);
  expect(warnings.at(-1)).toContain("50 in all");
});

test.each([
  ["", undefined, "it is empty"],
  ['\n{"hello":1}', 2, 'found an object with "hello", and expected one of OTLP'],
  ['{"resourceSpans":[]}', undefined, "it holds no spans"],
  ["\x01\x02\x03", 1, "binary data"],
  [foreign, undefined, "no conversation can be rebuilt from the input's 1 span"],
])("input with nothing understood is an error: %j", async (data, line, cause) => {
  const file = save("data", data);
  const error = await read([file]).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error).toMatchObject({ file, line, message: expect.stringContaining(cause) });
});

test("an input that names nothing is an error, even beside a good one", async () => {
  await expect(read([folder])).rejects.toThrow("the folder holds no files");
  const good = save("a.json", run("a"));
  await expect(read([good, join(folder, "b.json")])).rejects.toThrow("b.json: no such file");
  await expect(read([good, join(folder, "*.yaml")])).rejects.toThrow("no file matches");
});

test("repeats of a run get ids of their own, and progress reaches the total", async () => {
  const text = run("a") + run("a");
  let progress: ReadProgress | undefined;
  const onProgress = (latest: ReadProgress) => {
    progress = latest;
  };
  expect((await read([save("a", text)], { onProgress })).ids).toEqual([
    "unknown/s/a/none/none",
    "unknown/s/a/none/none#2",
  ]);
  expect(progress).toEqual({ bytesRead: text.length, totalBytes: text.length, conversations: 2 });
});
