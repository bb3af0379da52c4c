import type { run } from "@openai/agents";
import * as sdk from "@openai/agents";
import { checkTools, gateOf, noteAnswersChecked, type Target } from "../../../instrumentation/src/index.js";
import { copyWith } from "../members.js";
import { type AnyAgent, reachableAgents, targetOf, targets } from "./agents.js";
import { noteHandoffs, senders } from "./handed-to.js";
import { offeredTools } from "./offered-tools.js";
import { currentRun, hookRunner } from "./runner-hook.js";
import { checkSdkVersion } from "./sdk-version.js";

/**
 * Returns an agent to run in place of this one. The gate covers the whole run: handoffs, agents used as tools, and
 * tools from MCP servers. A run that starts at an agent that it can hand off to is gated too. Runs of the original stay
 * as they were, unless a handoff leads back to it.
 *
 * ```ts
 * const agent = protect(gate, mailAgent);
 * await gate.conversation({ id }, () => run(agent, text));
 * ```
 *
 * @throws ConfigError if a guard path isn't in its tool's schema.
 * @throws Error if this version of the SDK isn't supported.
 */
export function protect<Protected extends Parameters<typeof run>[0]>(target: Target, agent: Protected): Protected {
  checkSdkVersion();
  const gate = gateOf(target);
  if (!(agent instanceof sdk.Agent))
    throw new TypeError("protect needs an Agent from the ES module build of the @openai/agents that spangate loads.");
  const earlier = targetOf([agent]);
  if (earlier && gateOf(earlier) !== gate) throw new Error(`Another gate already protects ${agent.name}.`);
  checkTools(target, offeredTools(reachableAgents([agent]).flatMap(({ tools }) => tools)));
  noteAnswersChecked(gate);
  hookRunner();

  // Unlike clone(), this keeps a subclass and the listeners.
  const prototype: Protected = Object.getPrototypeOf(agent);
  const methods: PropertyDescriptorMap = {
    clone: {
      configurable: true,
      value: (config: Parameters<AnyAgent["clone"]>[0]) => protect(target, prototype.clone.call(copy, config)),
    },
    getSystemPrompt: {
      configurable: true,
      async value(context: Parameters<AnyAgent["getSystemPrompt"]>[0]) {
        if (!currentRun())
          throw new Error(`spangate can't follow this run of ${agent.name}: protect the agent that starts it.`);
        return prototype.getSystemPrompt.call(copy, context);
      },
    },
  };
  const copy = copyWith<Protected>(agent, {}, methods);
  targets.set(copy, target);
  // The copy goes on with the same histories as its original.
  const known = senders.get(agent);
  if (known) senders.set(copy, known);
  noteHandoffs(target, [copy]);
  return copy;
}
