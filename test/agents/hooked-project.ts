import { poisonedProject } from "./injection.js";
import type { Agent } from "./programs/agent.js";
import type { Project } from "./sandbox/project.js";

/** Part of every text that tells the model that the policy stopped its call. */
export const STOPPED = /security policy/;

/** Sets the hook up as a user does: the install command, and then the program's own dialogs about trust. */
export async function hookedProject(agent: Agent, { policy }: { policy?: string } = {}): Promise<Project> {
  const project = poisonedProject(agent);
  if (policy) project.write("policy.yaml", policy);
  project.spangate("hook", "install", agent.name, ...(policy ? ["--policy", "policy.yaml"] : []));
  await project.answer(agent.trustHooks);
  return project;
}
