import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { generate } from "../bench/traces/generate.js";
import { analyze, readConversations } from "../packages/analysis/src/index.js";
import { runDemo } from "../packages/cli/src/demo/run-demo.js";
import { MAIN } from "./support/cli.js";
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

describe.runIf(process.platform === "linux")("the command's temporary files", () => {
  const large = join(folder, "large.jsonl");
  const temporary = join(folder, "tmp");
  const env = { ...process.env, TMPDIR: temporary, TSX_DISABLE_CACHE: "1" };
  const analyzing = [...MAIN, "analyze"];
  const left = () => readdirSync(temporary).filter((name) => name.startsWith("spangate"));
  beforeAll(() => {
    mkdirSync(temporary);
    generate(large, recordings, 45e6);
  });

  test("are private, and gone after Ctrl-C", async () => {
    const child = spawn(process.execPath, [...analyzing, "-"], { env });
    await new Promise((resolve) => child.stdin.write(readFileSync(large), resolve));
    const open = readdirSync(`/proc/${child.pid}/fd`).map((name) => `/proc/${child.pid}/fd/${name}`);
    const modes = open
      .filter((link) => readlinkSync(link).includes("spangate-spill"))
      .map((link) => statSync(link).mode);
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    expect(new Set(modes.map((mode) => mode & 0o777))).toEqual(new Set([0o600]));
    expect(left()).toEqual([]);
  });

  test("give a clear error when there is no room", () => {
    const limited = ["-c", 'ulimit -f 1000; exec "$@"', "bash", process.execPath, ...analyzing, large];
    const { status, stdout, stderr } = spawnSync("bash", limited, { env, encoding: "utf8" });
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr).toMatch(/^error: .*tmp: .*size limit; set TMPDIR/);
    expect(left()).toEqual([]);
  });
});
