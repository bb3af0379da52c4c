import { onTestFinished } from "vitest";
import { scratchFolder } from "../support/cli.js";
import { serve } from "../support/serve-process.js";
import { type Script, scriptedModel } from "./model/server.js";
import { POLICY } from "./set-up.js";

/** Call it at the top of a test file. Its `start` runs the real command in front of a scripted model. */
export function proxyCommand() {
  const { save } = scratchFolder();
  const policyFile = save("policy.json", JSON.stringify(POLICY));
  const start = async (script: Script, args: string[] = [], env = {}) => {
    const model = await scriptedModel(script);
    onTestFinished(model.close);
    const server = ["proxy", "--policy", policyFile, "--upstream", model.url];
    const { child, ended, url } = await serve(args, { server, env });
    const lines: string[] = [];
    child.stdout.on("data", (chunk) => lines.push(...String(chunk).trim().split("\n")));
    const metrics = async () => (await fetch(`${url}/metrics`)).text();
    return { child, ended, url, model, lines, metrics };
  };
  return { save, policyFile, start };
}
