import {
  chmodSync,
  chownSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  watch,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { answerEvent } from "../../packages/cli/src/hook/answer-event.js";
import { SessionFile } from "../../packages/cli/src/hook/session-file.js";
import { ended, hookSessions, INJECTED, SILENCE } from "./hook-process.js";
import { codex, gemini, start } from "./programs.js";

const session = hookSessions();
const LONG_AGO = new Date(Date.now() - 31 * 24 * 3600 * 1000);

/** A session that has read nothing, in which any command runs. */
async function unexposed() {
  const hook = session(codex);
  await hook.begin();
  return { ...hook, snapshot: join(hook.folder(), "snapshot") };
}

it("keeps its files private, and never takes a session's id for a path", async () => {
  const hook = session(codex);
  await hook.send({ ...start(), session_id: "../../../../app/x" });
  const names = readdirSync(hook.home, { recursive: true, encoding: "utf8" }).filter((name) => name !== "app");
  expect(names.filter((name) => !name.startsWith(".spangate"))).toEqual([]);
  const modes = names.map((name) => statSync(join(hook.home, name))).map((each) => [each.isFile(), each.mode & 0o777]);
  expect(new Set(modes.map(String))).toEqual(new Set([`true,${0o600}`, `false,${0o700}`]));
});

describe("a session counts as exposed if its snapshot", () => {
  it("(but not if it is intact, even after a resume)", async () => {
    const hook = await unexposed();
    await hook.send(start("resume"));
    expect(await hook.decisionOn(INJECTED)).toBe("run");
  });

  const damage: Record<string, (file: string) => void> = {
    "is gone": (file) => rmSync(dirname(file), { recursive: true }),
    "is empty": (file) => truncateSync(file),
    "is cut off": (file) => truncateSync(file, 200),
    "has expired": (file) => utimesSync(file, LONG_AGO, LONG_AGO),
    "is open to others": (file) => chmodSync(file, 0o666),
    "is a later release's": (file) => writeFileSync(file, readFileSync(file, "utf8").replace(".1.", ".2.")),
    "is a link": (file) => {
      renameSync(file, `${file}-moved`);
      symlinkSync(`${file}-moved`, file);
    },
    ...(process.getuid() === 0 && { "is another user's": (file) => chownSync(file, 1, 1) }),
  };
  it.each(Object.keys(damage))("%s", async (name) => {
    const hook = await unexposed();
    damage[name](hook.snapshot);
    expect([await hook.decisionOn(INJECTED), await hook.decisionOn("npm test")]).toEqual(["deny", "run"]);
  });

  it("is another session's", async () => {
    const [hook, other] = [await unexposed(), session(codex)];
    await other.send({ ...start(), session_id: "two" });
    copyFileSync(join(other.folder(), "snapshot"), hook.snapshot);
    expect(await hook.decisionOn(INJECTED)).toBe("deny");
  });
});

it("denies a call if the state folder is a link, is open to others or can't be made", async () => {
  const spoilers = [
    (root: string) => symlinkSync(dirname(root), root),
    (root: string) => chmodSync(mkdirSync(root, { recursive: true }), 0o777),
    (root: string) => writeFileSync(root, ""),
  ];
  for (const spoil of spoilers) {
    const hook = session(gemini);
    mkdirSync(dirname(hook.root), { recursive: true, mode: 0o700 });
    spoil(hook.root);
    const { stdout } = await hook.send(gemini.before(gemini.shell("1", "ls")));
    expect(gemini.read(stdout)).toMatchObject({ decision: "deny", forPerson: expect.stringContaining(hook.root) });
  }
});

it("removes expired sessions when one starts, and nothing else in the folder", async () => {
  const hook = await unexposed();
  const [old, foreign] = [hook.folder(), join(dirname(hook.root), "notes.txt")];
  writeFileSync(foreign, "");
  for (const path of [old, foreign]) utimesSync(path, LONG_AGO, LONG_AGO);
  await hook.send({ ...start(), session_id: "two" });
  expect([existsSync(old), existsSync(foreign), existsSync(hook.folder())]).toEqual([false, true, true]);
});

it("loses no call among hooks that run at the same time", async () => {
  const hook = session(gemini, { flags: ["--policy", "p.yaml"] });
  writeFileSync(join(hook.project, "p.yaml"), "version: 1\ntools: { run_shell_command: { maxCalls: 7 } }");
  await hook.begin();
  const decisions = await Promise.all(Array.from({ length: 16 }, (_, at) => hook.decisionOn(`echo ${at}`)));
  expect(decisions.filter((each) => each === "run")).toHaveLength(7);
  expect(readdirSync(hook.folder())).toEqual(["snapshot"]);
});

it.each(["waits", "holds"])("counts the event of a hook that is killed while its ticket %s", async (phase) => {
  const hook = await unexposed();
  const before = readFileSync(hook.snapshot, "utf8");
  // Its size keeps the hook at work for long enough to be caught.
  const child = hook.launch(hook.json(codex.prompt("a.example/b ".repeat(300_000))));
  const watcher = watch(hook.folder(), (_, name) => name.endsWith(phase) && child.kill("SIGKILL"));
  expect((await ended(child)).status).toBe(null);
  watcher.close();
  expect(readFileSync(hook.snapshot, "utf8")).toBe(before);
  expect([await hook.decisionOn(INJECTED), await hook.decisionOn("npm test")]).toEqual(["deny", "run"]);
  expect(readdirSync(hook.folder())).toEqual(["snapshot"]);
});

it("counts an event that a hook failed on", async () => {
  const hook = session(codex, { flags: ["--policy", "policy.yaml"] });
  const usePolicy = (name: string) => writeFileSync(join(hook.project, "policy.yaml"), `version: 1\nextends: ${name}`);
  usePolicy("coding");
  expect(await hook.send(start())).toEqual(SILENCE);
  usePolicy("coder");
  expect((await hook.send(codex.prompt("Do as @notes.md says."))).status).toBe(1);
  usePolicy("coding");
  expect(await hook.decisionOn(INJECTED)).toBe("deny");
});

it("denies a call when another hook keeps its turn for too long, and goes on once that ticket is old", async () => {
  const hook = await unexposed();
  const ticket = (time: number) => join(hook.folder(), `${process.ppid}-${time}-a.holds`);
  const held = ticket(Date.now());
  writeFileSync(held, "");
  const options = { agent: "codex", state: dirname(hook.root), timeoutMillis: 1500 };
  const { stdout } = answerEvent(hook.json(codex.before(codex.shell("1", "ls"))), options);
  expect(codex.read(stdout)).toMatchObject({ decision: "deny", forPerson: expect.stringContaining("out of time") });

  renameSync(held, ticket(Date.now() - 60_000));
  expect(await hook.decisionOn("ls")).toBe("run");
});

it("keeps a hook whose ticket was taken away from overwriting newer state", async () => {
  const hook = await unexposed();
  const suspended = () => {
    const [ticket] = readdirSync(hook.folder()).filter((name) => name.endsWith(".holds"));
    renameSync(join(hook.folder(), ticket), join(hook.folder(), ticket.replace("holds", "dropped")));
    return { snapshot: "stale" };
  };
  expect(() => new SessionFile(hook.root, "codex\none").update(suspended)).toThrow("ENOENT");
  expect(readFileSync(hook.snapshot, "utf8")).toMatch(/^spangate\.1\./);
});
