import { LRUCache } from "lru-cache";
import { checkGuardPaths, type Policy } from "../../core/src/index.js";

/** An MCP server can list new names without end. */
const MAX_TOOLS = 1000;

/**
 * The latest schema of each tool that an adapter has protected. Adapters throw for a guard on an argument that doesn't
 * exist, so a new policy with such a mistake has to be refused before it ends every run.
 */
export class ToolSchemas {
  readonly #schemas = new LRUCache<string, { readonly schema: unknown }>({ max: MAX_TOOLS });

  note(tool: string, schema: unknown): void {
    this.#schemas.set(tool, { schema });
  }

  /** @throws ConfigError */
  check(policy: Policy): void {
    // The cache lists the newest first, and the error should name the first tool that was protected.
    for (const [tool, { schema }] of [...this.#schemas].reverse()) {
      if (policy.tool(tool).checkedPaths.length)
        checkGuardPaths(policy, tool, typeof schema === "function" ? schema() : schema);
    }
  }
}
