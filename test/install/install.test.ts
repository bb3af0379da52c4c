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
  const find = () => readdirSync(scratch).find((name) => name.endsWith(".tgz"));
  if (!find()) execFileSync("npm", ["pack", "--pack-destination", scratch], { cwd: root, stdio: "ignore" });
  return join(scratch, find() ?? "");
}

function createApp(name: string): string {
  const app = join(scratch, name);
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), '{ "type": "module" }');
  return app;
}

const TSC = join(root, "node_modules/.bin/tsc");
const TSC_OPTIONS = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "--types", "node"];

function checkTypes(app: string, program: string, ...more: string[]): void {
  writeFileSync(join(app, "program.ts"), program);
  expect(run(app, TSC, ...TSC_OPTIONS, ...more, "program.ts")).toBe("");
}

/** The package at the version that the other tests ran on. */
function asTested(name: string): string {
  return `${name}@${JSON.parse(readFileSync(join(root, "node_modules", name, "package.json"), "utf8")).version}`;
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
    createApp(name);
    expect(run(app, "npm", "install", source(), "@types/node@20")).not.toContain("EBADENGINE");
  });

  it("runs the demo", () => {
    expect(run(app, "npx", "--no", "spangate", "demo", "--out", "demo")).toContain("spangate stopped send_email");
    expect(readFileSync(join(app, "demo/demo-trace.jsonl"), "utf8")).toContain("spangate.verdict");
  });

  it("has types that resolve", () => {
    checkTypes(app, PROGRAM);
  });

  it("loads no analysis, command line, SDK or framework code", () => {
    const loaded = run(app, "node", "--input-type=module", "-e", LIST_MODULES);
    expect(loaded).toContain("/dist/core/");
    expect(loaded).not.toMatch(/\/dist\/(analysis|cli|adapters)\/|sdk-trace|commander/);
  });
});

const secondLane = process.env.SPANGATE_TEST_SDK === "3";
const FRAMEWORKS = secondLane
  ? { "ai-sdk": ["ai"], "openai-agents": ["@openai/agents"] }
  : { langchain: ["langchain", "@langchain/core", "@langchain/langgraph"], mcp: ["@modelcontextprotocol/sdk"] };

describe("installed from a tarball beside a framework", () => {
  it.each(Object.entries(FRAMEWORKS))("spangate/%s loads, and its types resolve", (entry, packages) => {
    const app = createApp(entry);
    run(app, "npm", "install", pack(), "@types/node@20", ...packages.map(asTested));
    const list = `console.log(JSON.stringify(Object.keys(await import("spangate/${entry}"))))`;
    const names = JSON.parse(execFileSync("node", ["--input-type=module", "-e", list], { cwd: app, encoding: "utf8" }));
    expect(names).not.toEqual([]);

    // The frameworks' own declarations need skipLibCheck, under which a broken import would pass as `any`.
    const typed = names.map((name) => `// @ts-expect-error it has a real type\nadapter.${name} satisfies number;`);
    const program = [`import * as adapter from "spangate/${entry}";`, ...typed].join("\n");
    checkTypes(app, program, "--skipLibCheck");
    const { stdout } = spawnSync(TSC, [...TSC_OPTIONS, "program.ts"], { cwd: app, encoding: "utf8" });
    expect(stdout).not.toMatch(/^node_modules\/spangate\/dist\//m);
  });
});

const ON_THIRD_LINE = `
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { trace } from "@opentelemetry/api";
import { createGate } from "spangate";

const gate = createGate({ policy: { version: 1 } });
const exporter = new InMemorySpanExporter();
trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors: [gate.spanProcessor, new SimpleSpanProcessor({ exporter })] }));
await gate.conversation({}, (conversation) => conversation.tool("count", () => 1)());
console.log(exporter.getFinishedSpans().map(({ name }) => name));
`;

it.runIf(secondLane)("installed from a tarball in an app on the 3.x SDK, it records spans and runs the demo", () => {
  const app = createApp("sdk-3");
  run(app, "npm", "install", "@types/node@20", ...["@opentelemetry/api", "@opentelemetry/sdk-trace"].map(asTested));
  run(app, "npm", "install", pack());
  checkTypes(app, ON_THIRD_LINE);
  expect(run(app, "node", "program.ts")).toContain("execute_tool count");
  expect(run(app, "npx", "--no", "spangate", "demo", "--out", "demo")).toContain("spangate stopped send_email");
});
