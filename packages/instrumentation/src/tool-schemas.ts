import { checkGuardPaths, type Policy } from "../../core/src/index.js";

/** An MCP server can list new names without end. */
const MAX_TOOLS = 1000;

/**
 * The latest schema of each tool that an adapter has protected. Adapters throw for a guard on an argument that doesn't
 * exist, so a new policy with such a mistake has to be refused before it ends every run.
 */
export class ToolSchemas {
  readonly #schemas = new Map<string, unknown>();

  note(tool: string, schema: unknown): void {
    this.#schemas.delete(tool);
    this.#schemas.set(tool, schema);
    const [oldest] = this.#schemas.keys();
    if (oldest !== undefined && this.#schemas.size > MAX_TOOLS) this.#schemas.delete(oldest);
  }

  /** @throws ConfigError */
  check(policy: Policy): void {
    for (const [tool, schema] of this.#schemas) {
      if (policy.tool(tool).guards?.length)
        checkGuardPaths(policy, tool, typeof schema === "function" ? schema() : schema);
    }
  }
}
