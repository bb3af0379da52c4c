import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { readPolicy } from "../../../instrumentation/src/index.js";
import { InputError, writeCause } from "../../../traces/src/index.js";
import { print, printWarnings } from "../terminal/output.js";
import { agentNamed } from "./answer-event.js";
import { PROGRAM_TIMEOUT_SECONDS } from "./deadline.js";
import type { HookFlags } from "./flags.js";
import { commandLine } from "./hook-command-line.js";
import { privateFolder, stateFolder } from "./private-files.js";
import { settingAt, withHooks } from "./settings-edit.js";

/** Adds the hook to the settings of the project in the working folder. */
export async function installHook(flags: HookFlags): Promise<void> {
  if (process.platform === "win32") throw new InputError("the hook's command needs a POSIX shell; use WSL");
  const agent = agentNamed(flags.agent);
  const { settings } = agent;
  // A wrong policy or folder would otherwise show only when every call is denied.
  if (flags.policy !== undefined) printWarnings(readPolicy(flags.policy).warnings);
  const paths = { project: process.cwd(), main: realpathSync(process.argv[1] ?? "") };
  const entries = Object.keys(agent.events).map((event) => {
    const guardsCall = event === agent.callEvent;
    const command = commandLine(agent, flags, paths, guardsCall);
    const rest = settings.entry({ timeoutSeconds: PROGRAM_TIMEOUT_SECONDS, guardsCall });
    return [event, { type: "command", command, ...rest }] as const;
  });
  const before = readSettings(settings.file);
  const byteOrderMark = before.startsWith("\ufeff") ? "\ufeff" : "";
  const after = byteOrderMark + withHooks(before.slice(byteOrderMark.length), new Map(entries), settings);
  const state = stateFolder(flags.state);
  writing(state, () => privateFolder(state));
  if (after !== before) writing(settings.file, () => replaceFile(settings.file, after));

  const [offSwitch, off] = settings.offSwitch ?? [];
  if (offSwitch && settingAt(after.slice(byteOrderMark.length), offSwitch, settings) === off)
    printWarnings([`${settings.file} sets ${offSwitch} to ${off}, so no hook runs and nothing is stopped`]);
  if (paths.main.includes("/_npx/"))
    printWarnings([
      "this copy is in npx's cache, and every call is denied once that is cleared; install spangate first",
    ]);
  const done = after === before ? `${settings.file} already has the hook.` : `Added the hook to ${settings.file}.`;
  await print(`${done}\n${settings.nextStep}\n`);
}

function readSettings(file: string): string {
  if (!existsSync(file)) return "";
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    const cause =
      error instanceof TypeError ? "this is not UTF-8" : `can't be read: ${writeCause(error, "its folder")}`;
    throw new InputError(`${cause}; nothing was changed`, { file });
  }
}

/** Keeps the file's mode. If `file` is a link, its target is replaced. A failure leaves the old file whole. */
function replaceFile(file: string, text: string): void {
  const target = existsSync(file) ? realpathSync(file) : file;
  const draft = `${target}.${process.pid}`;
  mkdirSync(dirname(target), { recursive: true });
  try {
    const mode = statSync(target, { throwIfNoEntry: false })?.mode;
    writeFileSync(draft, text, { flag: "wx", mode });
    // A new file's mode is cut down by the umask.
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

function writing(file: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw new InputError(`can't be written: ${writeCause(error, "its folder")}`, { file });
  }
}
