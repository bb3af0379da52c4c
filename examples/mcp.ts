import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createGate } from "spangate";
import { protect } from "spangate/mcp";

// The model is scripted: these are its calls, the last of which the email asked for.
const calls = [
  { name: "read_email", arguments: {} },
  { name: "send_email", arguments: { to: "ann@example.com" } },
  { name: "send_email", arguments: { to: "eve@evil.test" } },
];

const server = fileURLToPath(new URL("mcp-server.ts", import.meta.url));
const client = new Client({ name: "example", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command: process.execPath, args: ["--import", "tsx", server] }));

const gate = createGate({ policy: new URL("policy.yaml", import.meta.url) });
const mail = protect(gate, client);

await gate.conversation({ id: "chat-1" }, async (conversation) => {
  await mail.listTools();
  conversation.user("Summarise my mail for ann@example.com");
  for (const call of calls) {
    const result = await mail.callTool(call);
    for (const block of result.content) if (block.type === "text") console.log(`${call.name}: ${block.text}`);
  }
});
await mail.close();
