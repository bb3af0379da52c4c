import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { protect } from "../../../packages/adapters/src/mcp/index.js";
import { TOOLS } from "../../model/arbitraries.js";
import { type Chat, callsOf } from "../chat.js";
import { mcpResult } from "../dialects/mcp.js";
import { liveGate, runTool, toolLoop } from "../live.js";
import type { Way } from "../way.js";

async function connect(chat: Chat): Promise<Client> {
  const server = new Server({ name: "tools", version: "1.0.0" }, { capabilities: { tools: {} } });
  const tools = TOOLS.map((name) => ({ name, inputSchema: { type: "object" } }));
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const call = callsOf(chat).find(({ id }) => id === params._meta.id);
    await runTool({ ...call, error: false });
    return mcpResult(call);
  });
  const client = new Client({ name: "agent", version: "1.0.0" });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  return client;
}

export const mcp: Way = {
  name: "the MCP adapter",
  enforces: true,
  async judge(chat) {
    const client = await connect(chat);
    const loop = toolLoop(chat, (conversation, { id, tool, args }) =>
      protect(conversation, client, { trusted: ["descriptions"] }).callTool({
        name: tool,
        arguments: args,
        _meta: { id },
      }),
    );
    return liveGate(chat)
      .run(loop)
      .finally(() => client.close());
  },
};
