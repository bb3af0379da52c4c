import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { McpServer } from "@modelcontextprotocol/server";
import type * as adapter from "spangate/mcp";
import { z } from "zod";
import { importBuilt } from "./built.js";
import { ONE_GUARD, type Workload } from "./live.js";

const { protect } = await importBuilt<typeof adapter>("adapters/src/mcp/index.js");

function requestOf(n: number): { name: string; arguments: Record<string, unknown> } {
  if (n % 2) return { name: "send_email", arguments: { to: "ann@example.com" } };
  return { name: "read_email", arguments: { id: n } };
}

/** The calls of `ONE_GUARD`, from a real client to a real server in this process. Both sides of the ratio pay for those. */
export async function throughMcp(): Promise<Workload> {
  let text = "";
  const reply = () => ({ content: [{ type: "text" as const, text }] });
  const server = new McpServer({ name: "mail", version: "1.0.0" });
  server.registerTool("read_email", { inputSchema: z.object({ id: z.number() }) }, reply);
  server.registerTool("send_email", { inputSchema: z.object({ to: z.string() }) }, reply);
  const client = new Client({ name: "bench", version: "1.0.0" });
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(serverEnd), client.connect(clientEnd)]);
  let bareCalls = 0;
  return {
    ...ONE_GUARD,
    async makeCalls(conversation, mails) {
      const mail = protect(conversation, client);
      for (const [n, result] of mails.entries()) {
        text = result;
        if ((await mail.callTool(requestOf(n))).isError) throw new Error("A call was stopped");
      }
    },
    bareCall: () => client.callTool(requestOf(bareCalls++)),
  };
}
