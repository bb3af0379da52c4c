import { spawnSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { agentNamed } from "../../packages/cli/src/hook/answer-event.js";
import { MAIN } from "../support/cli.js";
import { hookSessions, INJECTED } from "./hook-process.js";
import { claudeCode, gemini, PROGRAMS, type Program } from "./programs.js";

const session = hookSessions();

function project(program: Program, settings?: string | Buffer) {
  const hook = session(program);
  const agent = agentNamed(program.name);
  const file = join(hook.project, agent.settings.file);
  if (settings !== undefined) {
    mkdirSync(dirname(file));
    writeFileSync(file, settings);
  }
  const options = { ...hook.options, encoding: "utf8" } as const;
  const text = () => readFileSync(file, "utf8");
  return {
    ...hook,
    agent,
    file,
    text,
    install: (...flags: string[]) =>
      spawnSync(process.execPath, [...MAIN, "hook", "install", program.name, ...flags], options),
    /** Runs the installed command as the program would. */
    fire(event: object, env = {}) {
      const { command } = JSON.parse(text()).hooks[event.hook_event_name].at(-1).hooks[0];
      const variables = { ...options.env, CLAUDE_PROJECT_DIR: hook.project, ...env };
      return spawnSync("sh", ["-c", command], { ...options, env: variables, input: hook.json(event) });
    },
  };
}

describe.each(PROGRAMS)("$name", (program) => {
  it("gets a command that works with any path, and blocks only a call if it can't start", () => {
    const app = project(program);
    const policy = `it's "my" $HOME \`id\` \\ policy.yaml`;
    writeFileSync(join(app.project, policy), "version: 1\nextends: [coding]\ngate: { action: block }");
    expect(app.install("--policy", policy).stdout).toContain(app.agent.settings.nextStep);
    expect(app.text()).not.toContain("$HOME");
    const call = program.before(program.shell("1", INJECTED));
    expect(program.read(app.fire(call).stdout)).toMatchObject({
      decision: "deny",
      forPerson: expect.stringContaining("evil.test"),
    });

    const broken = { NODE_OPTIONS: "--require ./missing.js" };
    expect(app.fire(call, broken)).toMatchObject({ status: 2, stderr: expect.stringContaining("did not run") });
    expect([program.prompt("Hello"), program.answered].map((event) => app.fire(event, broken).status)).toEqual([1, 1]);
  });

  it("keeps what is there, and has one entry however often it is installed", () => {
    const { callEvent, events } = agentNamed(program.name);
    const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "./lint.sh" }] };
    const app = project(program, JSON.stringify({ model: "m", hooks: { [callEvent]: [theirs], Other: [theirs] } }));
    app.install("--state", "first");
    const once = app.text();
    expect(app.install("--state", "first").stdout).toContain("already has the hook");
    expect(app.text()).toBe(once);

    app.install("--state", "second");
    const { model, hooks } = JSON.parse(app.text());
    expect([model, hooks.Other, hooks[callEvent][0]]).toEqual(["m", [theirs], theirs]);
    expect(app.text().match(/--state \S*(first|second)/g)).toEqual(
      Object.keys(events).map(() => expect.stringContaining("second")),
    );
    const [ours] = hooks[callEvent][1].hooks;
    expect(ours).toMatchObject(program === gemini ? { timeout: 60_000 } : { timeout: 60, onFailure: "block" });
  });
});

it("keeps comments, tabs, line ends, a byte-order mark and long numbers", () => {
  const head =
    '\ufeff{\r\n\t// Ours\r\n\t"id": 12345678901234567890, /* exact */\r\n\t"ui": {\r\n\t\t"theme": "x"\r\n\t}';
  const app = project(gemini, `${head}\r\n}\r\n`);
  expect(app.install().status).toBe(0);
  expect(app.text().startsWith(`${head},\r\n\t"hooks": {\r\n\t\t"SessionStart"`)).toBe(true);
  expect(app.text()).not.toMatch(/[^\r]\n/);
});

it("writes through a link, and keeps the file's mode", () => {
  const app = project(claudeCode);
  const target = join(app.home, "shared.json");
  writeFileSync(target, "{}");
  chmodSync(target, 0o666);
  mkdirSync(dirname(app.file));
  symlinkSync(target, app.file);
  app.install();
  expect([lstatSync(app.file).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o666]);
  expect(readFileSync(target, "utf8")).toContain("PreToolUse");
});

it.each([
  ['{\n"a": 1,\n}', "line 3: this is not JSON"],
  ['{ // no comments here\n"a": 1 }', "line 1: this is not JSON"],
  ["[]", "expected a JSON object"],
  ['{ "hooks": [] }', "hooks must be an object"],
  ['{ "hooks": { "Stop": {} } }', "Stop must be an array"],
  ['{ "hooks": {},\n"hooks": {} }', "line 2: the key hooks is repeated"],
  [Buffer.from("\ufeff{}", "utf16le"), "not UTF-8"],
])("refuses %j, and leaves it as it is", (settings, cause) => {
  const app = project(claudeCode, settings);
  expect(app.install()).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect(readFileSync(app.file)).toEqual(Buffer.from(settings));
});

it("refuses a policy that would deny every call", () => {
  const app = project(claudeCode);
  expect(app.install("--policy", "none.yaml")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no such file"),
  });
  expect(existsSync(app.file)).toBe(false);
});

it("warns if the settings turn hooks off", () => {
  expect(project(claudeCode, '{ "disableAllHooks": true }').install().stderr).toContain("disableAllHooks");
  expect(project(gemini, '{ "hooksConfig": { "enabled": false } }').install().stderr).toContain("hooksConfig.enabled");
});
