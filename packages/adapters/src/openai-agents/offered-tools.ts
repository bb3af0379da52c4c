import type { Tool } from "@openai/agents";
import type { OfferedTool } from "../../../instrumentation/src/session/check-tools.js";

/** The SDK's tools under the names that a policy uses. */
export function offeredTools(tools: readonly Tool[]): OfferedTool[] {
  return tools.map((tool) => {
    if (tool.type === "function") return { name: qualifiedName(tool), schema: tool.parameters };
    if (tool.type === "hosted_tool")
      return { name: hostedName(tool.providerData?.type ?? tool.name), unstoppable: true };
    return { name: tool.type, unstoppable: tool.type === "shell" && !tool.shell };
  });
}

/** A provider reports a call by the kind of its tool, whatever the app named it. */
export function hostedName(kind: string): string {
  return kind.replace(/_(call|preview)$/, "");
}

function qualifiedName(tool: Tool): string {
  const key = Object.getOwnPropertySymbols(tool).find(({ description }) => description === "functionToolNamespace");
  return key ? `${Reflect.get(tool, key)}.${tool.name}` : tool.name;
}
