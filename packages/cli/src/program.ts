import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { InputError, plainText } from "../../analysis/src/index.js";
import { ConfigError } from "../../core/src/index.js";
import { analyzeCommand } from "./commands/analyze.js";
import { demoCommand } from "./commands/demo.js";
import { explainCommand } from "./commands/explain.js";
import { hookCommand } from "./commands/hook.js";
import { initCommand } from "./commands/init.js";
import { planCommand } from "./commands/plan.js";
import { policyCommand } from "./commands/policy.js";
import { proxyCommand } from "./commands/proxy.js";
import { replayCommand } from "./commands/replay.js";
import { serveCommand } from "./commands/serve.js";
import { shuffleCommand } from "./commands/shuffle.js";
import { EXIT } from "./exit-codes.js";
import { plainLines } from "./render/plain-text.js";

const COMMANDS = [
  demoCommand,
  analyzeCommand,
  replayCommand,
  explainCommand,
  initCommand,
  policyCommand,
  planCommand,
  serveCommand,
  proxyCommand,
  hookCommand,
];

const CLOSING_HELP = `
Examples:
  spangate demo
  spangate analyze traces/
  spangate replay traces/ --policy policy.yaml --fail-on block
  spangate policy check traces/ --policy policy.yaml

Exit status: 0 done, 1 a --fail-on condition held or a check failed, 2 bad usage or input.`;

/** Runs a command line, and leaves its status in `process.exitCode`. */
export async function run(args: readonly string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    // Commander has printed its own message, which may be the help or the version.
    if (!(error instanceof CommanderError)) process.stderr.write(describeError(error));
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.done : EXIT.trouble;
  }
}

function createProgram(): Command {
  const { version } = createRequire(import.meta.url)("../../../package.json") as { version: string };
  const program = new Command("spangate")
    .description("Shows how untrusted content can reach an LLM agent's sensitive tool calls, and what a policy stops.")
    .version(version)
    .addHelpText("after", CLOSING_HELP)
    .showHelpAfterError("(add --help for usage)")
    .configureOutput({ outputError: (message, write) => write(plainLines(message)) })
    .exitOverride();
  for (const command of COMMANDS) program.addCommand(inherit(command(), program));
  program.addCommand(inherit(shuffleCommand(), program), { hidden: true });
  return program;
}

function inherit(command: Command, parent: Command): Command {
  command.copyInheritedSettings(parent);
  for (const child of command.commands) inherit(child, command);
  return command;
}

function describeError(error: unknown): string {
  if (error instanceof InputError) return `error: ${plainText(error.message)}\n`;
  if (error instanceof ConfigError) return `${plainLines(error.message).replace(/^/gm, "error: ")}\n`;
  const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
  return `error: spangate failed unexpectedly; please report this\n${plainLines(detail)}\n`;
}
