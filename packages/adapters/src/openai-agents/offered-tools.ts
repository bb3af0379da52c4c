import type { Tool } from "@openai/agents";
import type { OfferedTool } from "../../../instrumentation/src/index.js";
import { symbolOn } from "../members.js";

/** The SDK's tools under the names that a policy uses. */
export function offeredTools(tools: readonly Tool[]): OfferedTool[] {
  return tools.map((tool) => {
    if (tool.type === "function") return { name: qualifiedName(tool), schema: tool.parameters };
    if (tool.type === "hosted_tool") {
      const { type = tool.name, execution } = tool.providerData ?? {};
      // A program reaches nothing but through its calls, and each of those is judged.
      const stoppable = type === "programmatic_tool_calling" || (type === "tool_search" && execution === "client");
      return { name: hostedName(type), unstoppable: !stoppable };
    }
    return { name: tool.type, unstoppable: tool.type === "shell" && !tool.shell };
  });
}

/** A provider reports a call by the kind of its tool, whatever the app named it. */
export function hostedName(kind: string): string {
  return kind.replace(/_(call|preview)$/, "");
}

export function qualifiedName(tool: Tool): string {
  const key = symbolOn(tool, "functionToolNamespace");
  return key ? `${Reflect.get(tool, key)}.${tool.name}` : tool.name;
}
