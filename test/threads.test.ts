import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test, vi } from "vitest";
import { generate } from "../bench/traces/generate.js";
import { analyze, type ReadOptions, Replayer, readConversations } from "../packages/analysis/src/index.js";
import { runDemo } from "../packages/cli/src/demo/run-demo.js";
import { loadPolicy } from "../packages/instrumentation/src/index.js";
import { mapConversations, Thread } from "../packages/traces/src/index.js";

const folder = mkdtempSync(join(tmpdir(), "spangate-"));
const at = (name: string) => join(folder, name);
const fixtures = ["ai6", "otel-openai"].map((name) => `test/fixtures/traces/${name}.otlp.jsonl`);
const recordings = [at("demo-trace.jsonl"), ...fixtures];
const inputs = [at("first.jsonl"), at("second.jsonl.gz")];
const inMemory = { inputs, spillBytes: Infinity };
const onThreads = { inputs, spillBytes: 50_000, threads: 2 };

beforeAll(async () => {
  await runDemo(folder);
  generate(at("first.jsonl"), recordings, 3e6);
  const lines = readFileSync(at("first.jsonl"), "utf8").split(/(?<=\n)/);
  lines.splice(300, 0, "damaged\n", '{"messages":[{"role":"user","content":"Hello"}]}\n');
  lines[700] = JSON.stringify(JSON.parse(lines[700] ?? ""), null, 2).concat("\n");
  writeFileSync(at("first.jsonl"), lines.slice(0, 1000).join(""));
  writeFileSync(at("second.jsonl.gz"), gzipSync(lines.slice(1000).join("")).subarray(0, -200));
});
afterAll(() => rmSync(folder, { recursive: true }));

async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

async function expectSame<Result>(work: (options: ReadOptions) => Promise<Result>): Promise<Result> {
  const expected = await work(inMemory);
  const run = vi.spyOn(Thread.prototype, "run");
  expect(await work(onThreads)).toEqual(expected);
  const tasks = run.mock.calls.filter(([name]) => name === "run").map(([, input]) => (input() as string[])[0]);
  run.mockRestore();
  expect(tasks).toEqual(expect.arrayContaining(["readSlice", "runStage"]));
  return expected;
}

test("threads give the conversations and warnings that memory gives, from damaged and zipped files", async () => {
  const { conversations, warnings } = await expectSame(async (options) => {
    const stream = readConversations(options);
    return { conversations: await all(stream), warnings: stream.warnings };
  });
  expect(conversations.length).toBeGreaterThan(40);
  expect(warnings.join("\n")).toMatch(/line 301: expected a JSON object.*gzip data is cut off/s);
});

test("and the same summary, to the byte", async () => {
  const settings = { policy: loadPolicy(at("demo-policy.yaml")), by: ["service"], showContent: true };
  const text = await expectSame(async (options) =>
    JSON.stringify(await analyze({ conversations: readConversations(options), ...settings })),
  );
  expect(JSON.parse(text).findings.calls.length).toBeGreaterThan(20);
});

test("and the same replay, in the same order", async () => {
  const text = await expectSame(async (options) => {
    const replayer = new Replayer({ policy: loadPolicy(at("demo-policy.yaml")) });
    return JSON.stringify([await all(replayer.replayAll(readConversations(options))), replayer.totals()]);
  });
  expect(JSON.parse(text)[1].interrupted).toBeGreaterThan(20);
});

describe("when a thread", () => {
  /** Reads with a thread that says it is ready, and answers its first real task with `code`. */
  function readWith(code: string, start = "") {
    const script = pathToFileURL(at("worker.mjs"));
    const answer = `([name]) => { if (name === "start") port.postMessage({ output: 0 }); else { ${code} } }`;
    const imports = 'import { parentPort as port } from "node:worker_threads";';
    writeFileSync(script, `${imports} ${start}; port.on("message", ${answer}); port.postMessage({ output: 0 });`);
    const work = { finish: ({ id }: { id: string }) => id, script: () => script, settings() {} };
    return all(mapConversations(readConversations(onThreads), work));
  }

  test.each([
    ["exits", "process.exit()", "a worker thread failed, so there is no result: its thread exited"],
    ["crashes", 'throw new Error("broken")', "a worker thread failed, so there is no result: broken"],
    ["can't write", 'port.postMessage({ error: { refusal: "the disk is full" } })', "the disk is full"],
  ])("%s, the reading fails with the cause", async (_, code, message) => {
    await expect(readWith(code)).rejects.toMatchObject({ name: "InputError", message });
  });

  test("preloads a module that posts messages of its own, each task still gets its answer", async () => {
    const preload = `const { parentPort: port } = require("node:worker_threads");
      port?.on("message", () => port.postMessage({ note: "no answer" }));`;
    writeFileSync(at("preload.cjs"), preload);
    const expected = await all(readConversations(inMemory));
    vi.stubEnv("NODE_OPTIONS", `--require ${at("preload.cjs")}`);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await all(readConversations(onThreads))).toEqual(expected);
  });

  test("can't start, the main thread does all the work", async () => {
    const ids = (await all(readConversations(inMemory))).map(({ id }) => id);
    expect(await readWith("", 'throw new Error("no such module")')).toEqual(ids);
  });
});

test.skipIf(process.platform !== "linux")("a reader that stops early leaves no temporary file open", async () => {
  const open = () => readdirSync("/proc/self/fd").length;
  const before = open();
  for await (const { id } of readConversations(onThreads)) if (id !== "first.jsonl:1") break;
  await vi.waitFor(() => expect(open()).toBeLessThanOrEqual(before));
});

describe.skipIf(availableParallelism() < 2)("the command, on input that is large enough for a thread,", () => {
  const args = ["replay", at("large.jsonl"), "--policy", at("demo-policy.yaml"), "--json", "--fail-on", "block"];
  beforeAll(() => {
    generate(at("large.jsonl"), recordings, 6e6);
    // Spans that show nothing, since they are the quickest way to that size.
    const attributes = [{ key: "filler", value: { stringValue: "x".repeat(100_000) } }];
    for (let id = 1; id <= 800; id++) {
      const spans = [{ traceId: `${id}`, spanId: "1", attributes }];
      appendFileSync(at("large.jsonl"), `${JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] })}\n`);
    }
  });

  test("prints what an application's bundle prints, which runs none of that application's own scripts", () => {
    const root = join(dirname(inject("cli")), "../../..");
    cpSync(root, at("bundle"), { recursive: true, filter: (path) => !path.includes("-worker") });
    const beside = dirname(inject("cli").replace(root, at("bundle")));
    writeFileSync(join(beside, "analysis-worker.mjs"), 'console.log("This one is the application\'s.");');
    const [whole, bare] = [inject("cli"), inject("cli").replace(root, at("bundle"))].map((main) => {
      const { status, stdout, stderr } = spawnSync(process.execPath, [main, ...args], { encoding: "utf8" });
      return { status, stdout, stderr };
    });
    expect(whole).toEqual(bare);
    expect(whole?.status).toBe(1);
    expect(whole?.stdout.split("\n").length).toBeGreaterThan(100);
  });

  test("ends when its output is closed", async () => {
    const child = spawn(process.execPath, [inject("cli"), ...args], { stdio: ["ignore", "pipe", "ignore"] });
    child.stdout.destroy();
    expect(await once(child, "close")).toEqual([1, null]);
  });
});
