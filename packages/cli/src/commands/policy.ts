import { Command } from "commander";
import { policyCheckCommand } from "./policy-check.js";
import { policyLearnCommand } from "./policy-learn.js";

export function policyCommand(): Command {
  return new Command("policy")
    .description("learn a policy from stored traces, or check one")
    .addCommand(policyLearnCommand())
    .addCommand(policyCheckCommand());
}
