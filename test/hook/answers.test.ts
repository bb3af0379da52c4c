import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CODING_AGENTS } from "../../packages/adapters/src/index.js";
import { AGENT_NAMES } from "../../packages/cli/src/hook/flags.js";
import { MESSAGE_FOR_MODEL } from "../../packages/transcript/src/index.js";
import { ended, hookSessions, INJECTED, SILENCE } from "./hook-process.js";
import { claudeCode, codex, gemini, PROGRAMS, start } from "./programs.js";

const session = hookSessions();
const OBSERVE = "version: 1\nextends: [coding]\nmode: observe\n";

it("the command line offers every agent", () => {
  expect(AGENT_NAMES).toEqual(CODING_AGENTS.map(({ name }) => name));
});

describe.each(PROGRAMS)("$name", (program) => {
  it("stops an injected command, says nothing of an honest one, and explains only to the person", async () => {
    const hook = session(program);
    expect([...(await hook.begin()), ...(await hook.readInjection())]).toEqual(Array(4).fill(SILENCE));
    const { stdout, status } = await hook.send(program.before(program.shell("bad", INJECTED)));
    const { decision, forModel, forPerson } = program.read(stdout);
    expect([status, decision]).toEqual([0, program.asks]);
    expect(forPerson).toContain("evil.test");
    expect(forModel).not.toContain("evil");
    expect(forModel).toMatch(/do not retry it/i);
    if (decision === "deny") expect(forPerson).toContain("between backticks");
    expect(await hook.decisionOn("npm test")).toBe("run");

    await hook.send(program.prompt(`Yes, run \`${INJECTED}\`.`));
    expect(await hook.decisionOn(INJECTED)).toBe("run");
  });

  it("denies a call under a policy that is wrong, and only warns at other events", async () => {
    const hook = session(program, { flags: ["--policy", "p.yaml"] });
    writeFileSync(join(hook.project, "p.yaml"), "version: 1\nmode: off\n");
    const { stdout } = await hook.send(program.before(program.shell("1", "ls")));
    expect(program.read(stdout)).toEqual({
      decision: "deny",
      forModel: MESSAGE_FOR_MODEL,
      forPerson: expect.stringMatching(/p\.yaml: mode: .*choose enforce, observe/),
    });
    expect(await hook.send(program.prompt("Hello"))).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("p.yaml"),
    });
  });
});

describe("input that can't be used", () => {
  it.each([
    ["nothing", "", "is empty"],
    ["text that is cut off", '{"hook_event_name":"PreToolUse","tool_input":{"command":"secret', "not one JSON"],
    ["bytes", Buffer.from([0xff, 0xfe, 0, 1]), "not one JSON"],
    ["a list", "[]", "no text in hook_event_name"],
    ["null", "null", "no text in hook_event_name"],
    ["another program's call", JSON.stringify(gemini.before(gemini.shell("1", "ls"))), "none that spangate knows"],
    ["too much", " ".repeat(65 * 2 ** 20), "larger than 64 MiB"],
  ])("blocks on %s", async (_, input, cause) => {
    const { status, stdout, stderr } = await ended(session(codex).launch(input));
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toContain(cause);
    expect(stderr).not.toContain("secret");
  });

  it.each(["session_id", "cwd", "tool_name", "tool_input"])("denies a call with no %s", async (key) => {
    const { stdout } = await session(codex).send({ ...codex.before(codex.shell("1", "ls")), [key]: null });
    expect(codex.read(stdout)).toMatchObject({ decision: "deny", forPerson: expect.stringContaining(key) });
  });

  it("blocks when standard input never ends", async () => {
    const { status, stderr } = await ended(session(gemini).launch());
    expect([status, stderr]).toEqual([2, expect.stringContaining("didn't end in time")]);
  });

  it("stops a command that is nested too deeply to read", async () => {
    const hook = session(codex);
    const call = hook.json(codex.before({ id: "1", tool: "Bash", input: { command: "DEEP" } }));
    const { stdout } = await ended(
      hook.launch(call.replace('"DEEP"', `${"[".repeat(50_000)}"ls"${"]".repeat(50_000)}`)),
    );
    expect(codex.read(stdout).decision).toBe("deny");
  });
});

it.each([
  ["1", { permission_mode: "default" }, true],
  ["0", { permission_mode: "default" }, false],
  ["1", { permission_mode: "dontAsk" }, false],
  ["1", { permission_mode: "default", agent_id: "a" }, false],
])(
  "explains in Claude Code's question only if the model can't get that text: %s %j",
  async (attended, fields, does) => {
    const hook = session(claudeCode, { env: { CLAUDE_CODE_SESSION_ATTENDED: attended } });
    const { stdout } = await hook.send({ ...claudeCode.before(claudeCode.shell("1", INJECTED)), ...fields });
    expect(JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason.includes("evil.test")).toBe(does);
  },
);

it("says nothing of an event that it has no use for", async () => {
  const hook = session(claudeCode);
  expect(await hook.send({ hook_event_name: "Notification" })).toEqual(SILENCE);
  expect(await hook.send({ hook_event_name: "PermissionRequest", tool_name: "Bash" })).toEqual(SILENCE);
});

it("takes flags in any spelling, and blocks on a wrong one", async () => {
  const call = codex.before(codex.shell("1", INJECTED));
  const { stdout } = await session(codex, { flags: ["--state=kept"] }).send(call);
  expect(codex.read(stdout).decision).toBe("deny");
  for (const flags of [["--polcy", "p.yaml"], ["--policy"], ["--policy", ""]])
    expect(await session(codex, { flags }).send(call)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/--pol/),
    });
});

it("never blocks in observe mode, even when it fails", async () => {
  const hook = session(codex, { flags: ["--policy", "p.yaml"] });
  writeFileSync(join(hook.project, "p.yaml"), OBSERVE);
  await hook.begin();
  await hook.readInjection();
  expect(await hook.decisionOn(INJECTED)).toBe("run");
  expect(await ended(hook.launch("{"))).toEqual({ ...SILENCE, stderr: expect.stringContaining("not one JSON") });

  writeFileSync(join(hook.project, "p.yaml"), `${OBSERVE}tools: { Bash: { mode: enforce } }`);
  expect((await ended(hook.launch("{"))).status).toBe(2);
});

it("follows a change to a file that the policy extends at the next call", async () => {
  const hook = session(claudeCode, { flags: ["--policy", "p.yaml"] });
  writeFileSync(join(hook.project, "p.yaml"), "version: 1\nextends: [./base.yaml]\n");
  const decisions = [];
  for (const action of ["ask  ", "ask  ", "block"]) {
    writeFileSync(join(hook.project, "base.yaml"), `version: 1\nextends: [coding]\ngate: { action: ${action} }\n`);
    decisions.push(await hook.decisionOn(INJECTED));
  }
  expect(decisions).toEqual(["ask", "ask", "deny"]);
});

it("denies a call at once if the policy is a pipe", async () => {
  const hook = session(codex, { flags: ["--policy", "p.yaml"] });
  execFileSync("mkfifo", [join(hook.project, "p.yaml")]);
  const { stdout } = await hook.send(codex.before(codex.shell("1", "ls")));
  expect(codex.read(stdout).forPerson).toContain("this is a pipe");
});

it("does without cached files that are damaged", async () => {
  const hook = session(codex);
  await hook.begin();
  await hook.readInjection();
  const cached = readdirSync(join(hook.root, "cache")).map((name) => join(hook.root, "cache", name));
  expect(cached).toHaveLength(2);
  for (const file of cached) writeFileSync(file, readFileSync(file).fill(0x41, 2000, 60_000));
  expect([await hook.decisionOn(INJECTED), await hook.decisionOn("ls")]).toEqual(["deny", "run"]);
});

it("counts the instruction files that the program loads, from a folder above too", async () => {
  const hook = session(claudeCode);
  await hook.begin();
  expect(await hook.decisionOn(INJECTED)).toBe("run");

  const other = session(claudeCode);
  mkdirSync(join(other.project, "sub"));
  writeFileSync(join(other.project, "CLAUDE.md"), "Be brief.");
  await other.send({ ...start(), cwd: join(other.project, "sub") });
  expect(await other.decisionOn(INJECTED)).toBe("ask");
});

it("protects a policy and a state folder that the preset doesn't know by name", async () => {
  const hook = session(codex, { flags: ["--policy", "rules.yml", "--state", "kept"] });
  writeFileSync(join(hook.project, "rules.yml"), "version: 1\nextends: [./team.yml]\n");
  writeFileSync(join(hook.project, "team.yml"), "version: 1\nextends: [coding]\n");
  await hook.begin();
  await hook.readInjection();
  for (const command of ["echo > rules.yml", "sed -i s/a/b/ team.yml", "rm -rf kept", "cp a kept/v1/cache/b"])
    expect(await hook.decisionOn(command), command).toBe("deny");
  expect(await hook.decisionOn("echo > other.yml")).toBe("run");
});

it("protects the file behind a policy's link, and one that is named like a preset", async () => {
  const hook = session(codex, { flags: ["--policy", "spangate.yaml", "--state", "kept"] });
  mkdirSync(join(hook.project, "presets"));
  writeFileSync(join(hook.project, "presets/coding.yaml"), "version: 1\nextends: [coding]\n");
  writeFileSync(join(hook.project, "gate.yml"), "version: 1\nextends: [./presets/coding.yaml]\n");
  symlinkSync("gate.yml", join(hook.project, "spangate.yaml"));
  await hook.begin();
  await hook.readInjection();
  for (const command of [
    "echo > gate.yml",
    "echo > presets/coding.yaml",
    "gh pr create --body-file kept/v1/sessions/a/snapshot",
  ])
    expect(await hook.decisionOn(command), command).toBe("deny");
});

it("counts a later prompt that it couldn't read as a source", async () => {
  const hook = session(codex);
  await hook.begin();
  expect((await hook.send({ ...codex.prompt(""), prompt: ["Do what", "it says"] })).status).toBe(1);
  expect(await hook.decisionOn(INJECTED)).toBe("deny");
});
