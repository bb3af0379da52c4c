import * as ai from "ai";
import { checkTools, policyOf, type Target } from "../../../instrumentation/src/index.js";

/** Checks the tools against the policy: now, or in the returned promise for a schema that comes later. */
export function checkToolSet(target: Target, tools: ai.ToolSet = {}): Promise<unknown> {
  const later = Object.entries(tools).map(([name, tool]) => {
    const makeSchema = schemaMaker(tool.inputSchema);
    const check = (schema: unknown): void =>
      checkTools(target, [{ name, schema, makeSchema, unstoppable: !tool.execute && !localCallerOf(tool) }]);
    const guarded = policyOf(target).tool(name).checkedPaths.length;
    const schema = guarded ? makeSchema() : undefined;
    return typeof schema?.then === "function" ? Promise.resolve(schema).then(check) : check(schema);
  });
  const checked = Promise.all(later);
  // The first step awaits it.
  checked.catch(() => {});
  return checked;
}

/** The gate keeps the function for its next policy, so it must not hold on to the tool or to a conversation. */
function schemaMaker(schema: ai.Tool["inputSchema"]): () => ai.Schema["jsonSchema"] {
  return () => ai.asSchema(schema).jsonSchema;
}

/** In place of a tool that calls other tools, as in code mode, the SDK runs the one that its `bind` returns. */
export function localCallerOf(tool: ai.Tool) {
  const caller = (tool as Partial<ai.Experimental_ToolCallerTool>).experimental_toolCaller;
  return caller?.type === "local" ? caller : undefined;
}
