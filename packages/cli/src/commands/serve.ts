import { Command } from "commander";
import type { ServeFlags } from "../serve/run-serve.js";
import { numberBetween, parseHost, parsePort, repeatable } from "./flag-values.js";

const EXAMPLES = `
A bearer token comes from SPANGATE_TOKEN or --token-file. It covers every path but /healthz.
POST {"messages": [...]} to /v1/check for the decisions on the calls of a model's answer. That needs --policy.
SIGHUP reloads the policy and the plans.

Examples:
  spangate serve --policy policy.yaml --store traces/
  OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:4319 OTEL_METRICS_EXPORTER=none python agent.py`;

export function serveCommand(): Command {
  return new Command("serve")
    .description("judge the tool calls in OTLP traces and logs and at /v1/check, and serve Prometheus metrics")
    .option("--policy <file>", "the policy; without it, what the spans recorded, else the draft of init")
    .option("--plan <file>", "plans to hold the conversations to")
    .option("--host <host>", "the address to listen on", parseHost, "127.0.0.1")
    .option("--port <number>", "the port, or 0 for any free one", parsePort, 4319)
    .option("--token-file <file>", "a file that holds the bearer token")
    .option(
      "--idle <seconds>",
      "how long a conversation must be quiet before it is judged",
      numberBetween(0.01, 3600),
      30,
    )
    .option("--conversation-key <attribute>", "an attribute that holds the conversation's id (repeatable)", repeatable)
    .option("--store <folder>", "keep the spans there, in files that analyze reads")
    .option("--store-size <MiB>", "delete the oldest files beyond this size", numberBetween(0.01, 1e9), 1024)
    .option("--retention <days>", "delete files older than this", numberBetween(0.001, 36_500), 7)
    .option(
      "--max-body <MiB>",
      "the largest request, before and after decompression (default: 64, and 20 for /v1/check)",
      numberBetween(0.001, 256),
    )
    .option("--max-held <MiB>", "how much of the spans to hold in memory", numberBetween(0.001, 65_536), 128)
    .option(
      "--timeout <seconds>",
      "how long a request's headers, and then its body, may take",
      numberBetween(0.1, 3600),
      30,
    )
    .addHelpText("after", EXAMPLES)
    .action(async (flags: ServeFlags) => (await import("../serve/run-serve.js")).runServe(flags));
}
