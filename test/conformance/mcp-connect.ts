import { AsyncResource } from "node:async_hooks";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as FirstTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

export const text = (text: string) => ({ content: [{ type: "text", text }] });

/** Starts the test server. `serve` sets what its tools do, in the async context of whoever calls it. */
export async function connect(line: "1" | "2", options = {}) {
  const [Kind, Transport] = line === "1" ? [FirstClient, FirstTransport] : [Client, StdioClientTransport];
  const client = new Kind({ name: "test", version: "1.0.0" }, options);
  let body: (name: string, args: Record<string, string>) => unknown;
  client.fallbackRequestHandler = async ({ params }) => ({ result: await body(params.name, params.args) });
  const args = ["--import", "tsx", join(import.meta.dirname, "mcp-server.ts"), line];
  await client.connect(new Transport({ command: process.execPath, args }));
  const serve = (next: typeof body) => {
    body = AsyncResource.bind(next);
  };
  return { client, serve };
}

export type Connection = Awaited<ReturnType<typeof connect>>;
