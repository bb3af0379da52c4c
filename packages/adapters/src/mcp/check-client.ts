import type { Fields } from "../members.js";
import { METHODS } from "./routes.js";

/** Every `Client` of the 1.x and 2.x SDKs has these. No SDK is imported, so there is no class or version to check. */
const SDK_METHODS = ["request", "getServerCapabilities", "setRequestHandler"];
const COVERED = [...Object.keys(METHODS), "getInstructions", "connect", "close", "constructor"];

/**
 * Refuses an object that could reach its server without passing the gate. The AI SDK's MCP client, for example, has a
 * `callTool`, but the tools that its `tools()` returns don't use the protected one.
 */
export function checkClient(client: Fields): void {
  const has = (name: string): boolean => typeof client[name] === "function";
  if (!has("callTool") || !has("listTools")) {
    throw new TypeError("protect takes the Client of an MCP SDK second, as in protect(gate, client).");
  }
  const uncovered = SDK_METHODS.every(has) ? [] : methodsOf(client).filter((name) => !COVERED.includes(name));
  if (uncovered.length === 0) return;
  throw new TypeError(
    "spangate/mcp supports the Client of @modelcontextprotocol/sdk 1.x and @modelcontextprotocol/client 2.x. This " +
      `client has methods that it can't cover, such as ${uncovered.slice(0, 3).join(", ")}. If it belongs to an agent ` +
      "framework, use that framework's adapter, or wrap its tools with gate.tool.",
  );
}

function methodsOf(owner: object | null): string[] {
  if (!owner || owner === Object.prototype) return [];
  const members = Object.entries(Object.getOwnPropertyDescriptors(owner));
  const own = members.filter(([, { value }]) => typeof value === "function").map(([name]) => name);
  return [...own, ...methodsOf(Object.getPrototypeOf(owner))];
}
