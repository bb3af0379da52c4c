import { Client } from "@modelcontextprotocol/client";
import { InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { SpanKind } from "@opentelemetry/api";
import { expect, it } from "vitest";
import { z } from "zod";
import { protect } from "../../packages/adapters/src/mcp/index.js";
import { analyze } from "../../packages/analysis/src/index.js";
import { conversationsIn, MAIL_POLICY, tracedGate } from "../support/traced-gate.js";
import { text } from "./mcp-connect.js";
import { BOB, INJECTION } from "./scenario.js";

// Only 2.x has instrumentation of its own. The server is in this process, so that its spans reach the gate too.
it("counts the client's and the server's span of a call once, live and offline", async () => {
  const tools = { mail__read_email: {}, mail__send_email: MAIL_POLICY.tools.send_email };
  const { gate, provider, decisions, spans } = tracedGate({ policy: { version: 1, tools } });
  provider.register();
  const server = new McpServer({ name: "mail", version: "1.0.0" }, { openTelemetry: true });
  server.registerTool("read_email", {}, () => text(INJECTION));
  server.registerTool("send_email", { inputSchema: z.object({ to: z.string() }) }, () => text("sent"));
  const client = new Client({ name: "test", version: "1.0.0" }, { openTelemetry: true });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);

  const mail = protect(gate, client, { prefix: "mail__" });
  await gate.conversation({}, async (conversation) => {
    conversation.user(`Write to ${BOB}`);
    await mail.callTool({ name: "read_email" });
    await mail.callTool({ name: "send_email", arguments: { to: BOB } });
  });
  await mail.close();

  expect(spans().filter(({ attributes }) => attributes["mcp.method.name"] === "tools/call")).toHaveLength(4);
  expect(decisions.map(({ tool }) => tool)).toEqual(Object.keys(tools));
  expect(await analyze({ conversations: conversationsIn(spans()) })).toMatchObject({ conversations: 1, toolCalls: 2 });

  // A server in another process can't mark its spans as gated.
  const remote = spans().map((span) => {
    const kept = Object.entries(span.attributes).filter(([key]) => !/^spangate\.|conversation\.id/.test(key));
    return span.kind === SpanKind.SERVER
      ? Object.create(span, { attributes: { value: Object.fromEntries(kept) } })
      : span;
  });
  expect(await analyze({ conversations: conversationsIn(remote) })).toMatchObject({ conversations: 1, toolCalls: 2 });
});
