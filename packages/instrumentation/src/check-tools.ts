import { checkGuardPaths, checkStepPaths } from "../../core/src/index.js";
import { warnOnce } from "./diagnostics/warn-once.js";
import { gateOf, requestOf, type Target } from "./target.js";

export interface OfferedTool {
  readonly name: string;
  /** The JSON Schema of its arguments. */
  readonly schema?: unknown;
  /** In place of a `schema` that is slow to make, and that the present policy has no guard to check against. */
  readonly makeSchema?: (() => unknown) | undefined;
  /** The provider or a client runs it, so the gate can't stop it. */
  readonly unstoppable?: boolean | undefined;
}

/**
 * Checks guard paths against the tools' schemas. Warns once of each sensitive tool that can't be stopped, and of each
 * entry that just misses its tool's name.
 *
 * @throws ConfigError
 */
export function checkTools(target: Target, tools: readonly OfferedTool[]): void {
  const [gate, request] = [gateOf(target), requestOf(target)];
  const { settings } = request ?? gate;
  const plan = request?.use(({ engine }) => engine.progress.plan);
  for (const { name, schema, makeSchema, unstoppable } of tools) {
    if (schema ?? makeSchema) gate.toolSchemas.note(name, schema ?? makeSchema);
    checkGuardPaths(settings.policy, name, schema);
    if (plan) checkStepPaths(plan, name, schema);
    // Some frameworks respell names, so `send-email` becomes `send_email` and would lose its guards in silence.
    const entry = settings.policy.entrySpelledLike(name);
    if (entry !== undefined && !tools.some((tool) => tool.name === entry)) {
      warnOnce(
        settings,
        "SPANGATE_POLICY",
        `${settings.policy.source}: tools.${entry} doesn't apply to the tool ${JSON.stringify(name)}. ` +
          "Name the entry exactly as the model sees the tool.",
      );
    }
    if (!unstoppable || !settings.policy.tool(name).sensitive) continue;
    warnOnce(
      settings,
      "SPANGATE_UNSTOPPABLE_TOOL",
      `spangate can't stop ${JSON.stringify(name)}, which runs outside this process. Its results still count. ` +
        "Give it a policy entry that isn't sensitive to accept that.",
    );
  }
}
