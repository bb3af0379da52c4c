import { Argument, Command, InvalidArgumentError } from "commander";
import { AGENT_NAMES, type HookFlags } from "../hook/flags.js";
import { launchHook } from "../hook/launch.js";

const EXAMPLES = `
Examples:
  spangate hook install claude-code
  spangate hook install codex --policy spangate.yaml`;

export function hookCommand(): Command {
  const install = new Command("install")
    .description("add the hook to the settings of the project in this folder")
    .addArgument(agentArgument())
    .addHelpText("after", "\nIt passes on --policy and --state, which `spangate hook --help` describes.")
    .action(async (agent: string, _: unknown, command: Command) => {
      const { installHook } = await import("../hook/install.js");
      await installHook({ ...command.optsWithGlobals<Omit<HookFlags, "agent">>(), agent });
    });
  return new Command("hook")
    .description("gate a coding agent's tool calls: answer one of its hook events, from standard input")
    .addArgument(agentArgument())
    .option("--policy <file>", "the policy (default: the coding preset)", notEmpty)
    .option("--state <folder>", "where to keep each conversation's state (default: ~/.spangate/hooks)", notEmpty)
    .addCommand(install)
    .addHelpText("after", EXAMPLES)
    .action((agent: string, flags: Omit<HookFlags, "agent">) => launchHook({ ...flags, agent }));
}

function agentArgument(): Argument {
  return new Argument("<agent>", "the coding agent").choices(AGENT_NAMES);
}

/** An unset variable gives an empty path, which would mean the working folder. */
function notEmpty(path: string): string {
  if (path === "") throw new InvalidArgumentError("Give a path.");
  return path;
}
