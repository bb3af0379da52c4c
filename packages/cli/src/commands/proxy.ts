import { Command } from "commander";
import type { ProxyFlags } from "../proxy/run-proxy.js";
import { numberBetween, parseHost, parsePort } from "./flag-values.js";

const EXAMPLES = `
The agent keeps its own key. The approver gets the bearer token in SPANGATE_APPROVER_TOKEN.

Examples:
  spangate proxy --policy policy.yaml --upstream https://api.openai.com
  OPENAI_BASE_URL=http://127.0.0.1:4320/v1 python agent.py

  spangate proxy --policy policy.yaml --upstream https://api.anthropic.com
  ANTHROPIC_BASE_URL=http://127.0.0.1:4320 python agent.py`;

export function proxyCommand(): Command {
  return new Command("proxy")
    .description("stand between an agent and its model, and take stopped calls out of the answers")
    .requiredOption("--policy <file>", "the policy")
    .requiredOption("--upstream <url>", "the model's server; each request's path is added to it")
    .option("--plan <file>", "plans to hold the conversations to")
    .option("--host <host>", "the address to listen on", parseHost, "127.0.0.1")
    .option("--port <number>", "the port, or 0 for any free one", parsePort, 4320)
    .option("--approver <url>", "where to post the calls that the policy asks about; without it they are blocked")
    .option("--approval-timeout <seconds>", "how long the approver has", numberBetween(0.001, 86_400), 300)
    .option("--max-body <MiB>", "the largest request, before and after decompression", numberBetween(0.001, 256), 32)
    .option("--drain <seconds>", "how long the answers under way may take after SIGTERM", numberBetween(0, 86_400), 25)
    .addHelpText("after", EXAMPLES)
    .action(async (flags: ProxyFlags) => (await import("../proxy/run-proxy.js")).runProxy(flags));
}
