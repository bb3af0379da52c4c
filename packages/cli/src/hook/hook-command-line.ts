import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import type { CodingAgent } from "../../../adapters/src/index.js";
import type { HookFlags } from "./flags.js";

/** Every command that we write starts so, which is how a later install finds it. `:` does nothing. */
const MARK = ": spangate; ";
const IN_PROJECT = "node_modules/spangate/dist/cli/src/main.js";

/** The programs run a call whose hook crashed or didn't start. They block on status 2 with text on standard error. */
const OR_BLOCK =
  "{ echo 'A security check failed, so this call did not run. Do not work around it. " +
  "Tell the user that the spangate hook is broken, or has to be installed again.' >&2; exit 2; }";
/** On any other event, status 2 would drop the prompt, hide the result or keep the model from stopping. */
const OR_WARN = "exit 1";

export interface Places {
  readonly project: string;
  /** The file that the `spangate` command runs. */
  readonly main: string;
}

/** The shell command for one event. Where the program can name the project, it works in any copy of that. */
export function commandLine(agent: CodingAgent, flags: HookFlags, places: Places, guardsCall: boolean): string {
  const { projectFolder } = agent.settings;
  const word = (path: string): string => {
    const inside = relative(places.project, resolve(places.project, path));
    const isPortable = projectFolder !== undefined && !/^\.\.(?:\/|$)/.test(inside) && !isAbsolute(inside);
    return isPortable ? `${projectFolder}/${quoted(inside)}` : quoted(resolve(places.project, path));
  };
  // The link in node_modules outlasts an upgrade, and the folder that it leads to may not.
  const linked = join(places.project, IN_PROJECT);
  const isDependency = existsSync(linked) && realpathSync(linked) === realpathSync(places.main);
  const start = isDependency ? ["node", word(linked)] : [quoted(process.execPath), quoted(places.main)];
  const options = (["policy", "state"] as const).flatMap((name) => {
    const path = flags[name];
    return path === undefined ? [] : [`--${name}`, word(path)];
  });
  return `${MARK}${[...start, "hook", agent.name, ...options].join(" ")} || ${guardsCall ? OR_BLOCK : OR_WARN}`;
}

export function isOurCommand(command: unknown): boolean {
  return typeof command === "string" && command.startsWith(MARK);
}

/** Gemini CLI fills in variables such as `$HOME` as it reads its settings, even between quotes. So a `$` stands apart. */
function quoted(text: string): string {
  return /^[\w@%+=:,./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''").replaceAll("$", () => "$''")}'`;
}
