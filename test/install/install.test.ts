import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { afterAll, describe, expect, it } from "vitest";

const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "spangate-install-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

function run(cwd: string, command: string, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
  return stdout + stderr;
}

function pack(): string {
  execFileSync("npm", ["pack", "--pack-destination", scratch], { cwd: root, stdio: "ignore" });
  return join(scratch, readdirSync(scratch).find((name) => name.endsWith(".tgz")) ?? "");
}

const PROGRAM = `
import { BlockedError, createGate, type GateDecision } from "spangate";
import { analyze, type Summary } from "spangate/analysis";

const gate = createGate({ policy: { version: 1 }, onDecision: (decision: GateDecision) => decision.verdict });
export const length: number = await gate.conversation({}, (c) => c.tool("count", (a: { text: string }) => a.text.length)({ text: "" }));
export const summary: Summary = await analyze({ conversations: [] });
export const text = (error: BlockedError): string => error.messageForModel;
// @ts-expect-error the policy's type is real
createGate({ policy: { version: 1, mode: "off" } });
`;

/** Lists every module that importing the package loads. */
const LIST_MODULES = `
import { register } from "node:module";
register("data:text/javascript," + encodeURIComponent(
  'import { writeSync } from "node:fs"; export function load(url, context, next) { writeSync(1, url + "\\\\n"); return next(url, context); }'));
await import("spangate");
`;

describe.each([
  ["tarball", pack],
  ["git", () => `git+${pathToFileURL(root)}`],
])("installed in an empty folder from a %s", (name, source) => {
  const app = join(scratch, name);

  it("installs with no engine warning", () => {
    mkdirSync(app);
    writeFileSync(join(app, "package.json"), '{ "type": "module" }');
    expect(run(app, "npm", "install", source(), "@types/node@20")).not.toContain("EBADENGINE");
  });

  it("runs the demo", () => {
    expect(run(app, "npx", "--no", "spangate", "demo", "--out", "demo")).toContain("spangate stopped send_email");
    expect(readFileSync(join(app, "demo/demo-trace.jsonl"), "utf8")).toContain("spangate.verdict");
  });

  it("has types that resolve", () => {
    writeFileSync(join(app, "program.ts"), PROGRAM);
    const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "--types", "node"];
    expect(run(app, join(root, "node_modules/.bin/tsc"), ...options, "program.ts")).toBe("");
  });

  it("loads no analysis, command line, SDK or framework code", () => {
    const loaded = run(app, "node", "--input-type=module", "-e", LIST_MODULES);
    expect(loaded).toContain("/dist/core/");
    expect(loaded).not.toMatch(/\/dist\/(analysis|cli|adapters)\/|sdk-trace|commander/);
  });
});
