import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import type { CodingAgent } from "../../../adapters/src/index.js";
import type { HookFlags } from "./flags.js";

/** Every command that we write starts with this, so that a later install can find it. In a shell, `:` does nothing. */
const MARK = ": spangate; ";
const IN_PROJECT = "node_modules/spangate/dist/cli/src/main.js";

/**
 * An agent runs the call if its hook crashes or can't start. This turns any such failure into a block, which is status
 * 2 with text on standard error.
 */
const OR_BLOCK =
  "{ echo 'A security check failed, so this call did not run. Do not work around it. " +
  "Tell the user that the spangate hook is broken, or has to be installed again.' >&2; exit 2; }";
/** On any other event, status 2 would drop the prompt, hide the result or keep the model from stopping. */
const OR_WARN = "exit 1";

export interface InstallPaths {
  readonly project: string;
  /** The file that the `spangate` command runs. */
  readonly main: string;
}

/**
 * The shell command for one event. If the agent has a variable for the project's folder, paths inside the project use
 * it, so that the settings work in any copy of the project.
 */
export function commandLine(agent: CodingAgent, flags: HookFlags, paths: InstallPaths, guardsCall: boolean): string {
  const { projectFolder } = agent.settings;
  const word = (path: string): string => {
    const inside = relative(paths.project, resolve(paths.project, path));
    const isPortable = projectFolder !== undefined && !/^\.\.(?:\/|$)/.test(inside) && !isAbsolute(inside);
    return isPortable ? `${projectFolder}/${quoted(inside)}` : quoted(resolve(paths.project, path));
  };
  // Prefer the path in node_modules. It may be a link, and an upgrade keeps the link but may remove its target.
  const linked = join(paths.project, IN_PROJECT);
  const isDependency = existsSync(linked) && realpathSync(linked) === realpathSync(paths.main);
  const start = isDependency ? ["node", word(linked)] : [quoted(process.execPath), quoted(paths.main)];
  const options = (["policy", "state"] as const).flatMap((name) => {
    const path = flags[name];
    return path === undefined ? [] : [`--${name}`, word(path)];
  });
  return `${MARK}${[...start, "hook", agent.name, ...options].join(" ")} || ${guardsCall ? OR_BLOCK : OR_WARN}`;
}

export function isOurCommand(command: unknown): boolean {
  return typeof command === "string" && command.startsWith(MARK);
}

/**
 * Quotes a word for the shell. Gemini CLI expands variables such as `$HOME` as it reads its settings, even between
 * quotes, so `$HOME` is written as `$''HOME`.
 */
function quoted(text: string): string {
  return /^[\w@%+=:,./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''").replaceAll("$", () => "$''")}'`;
}
