import { Command } from "commander";
import { print } from "../terminal/output.js";

export function demoCommand(): Command {
  return new Command("demo")
    .description("stop an attack on an example mail agent, learn a policy for it, and explain the stop")
    .option("--out <folder>", "where to keep the traces and the policies (default: a new temporary folder)")
    .action(async ({ out }: { out?: string }) => {
      // Loaded late, so that the other commands don't pay for the OpenTelemetry SDK.
      const { runDemo } = await import("../demo/run-demo.js");
      await print(await runDemo(out));
    });
}
