import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { generate } from "../../bench/traces/generate.js";
import { runDemo } from "../../packages/cli/src/demo/run-demo.js";
import { MAIN, scratchFolder } from "../support/cli.js";

const { folder } = scratchFolder();
const recordings = [join(folder, "demo-trace.jsonl"), "test/fixtures/traces/ai6.otlp.jsonl"];

describe.runIf(process.platform === "linux")("the command's temporary files", () => {
  const large = join(folder, "large.jsonl");
  const temporary = join(folder, "tmp");
  const env = { ...process.env, TMPDIR: temporary };
  const analyzing = [...MAIN, "analyze"];
  const left = () => readdirSync(temporary).filter((name) => name.startsWith("spangate"));
  beforeAll(async () => {
    await runDemo(folder);
    mkdirSync(temporary);
    generate(large, recordings, 45e6);
  }, 120_000);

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
