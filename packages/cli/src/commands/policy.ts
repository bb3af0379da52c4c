import { Command } from "commander";

export function policyCommand(): Command {
  const policy = new Command("policy").description("learn a policy from stored traces, or check one");
  return policy;
}
