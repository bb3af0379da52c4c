// A plain tool loop on Anthropic's Messages API. It needs ANTHROPIC_API_KEY.
import Anthropic from "@anthropic-ai/sdk";
import { createGate } from "spangate";
import { MAIL_TOOLS, runTool } from "./mail-tools.js";

const client = new Anthropic();
const gate = createGate({ policy: new URL("policy.yaml", import.meta.url) });
const tools = MAIL_TOOLS.map(({ schema, ...tool }) => ({ ...tool, input_schema: schema }));
const system = "You are a mail assistant.";
const messages: Anthropic.MessageParam[] = [{ role: "user", content: "Summarise my mail for ann@example.com" }];

const answer = await gate.conversation({ id: "chat-1" }, async (conversation) => {
  for (;;) {
    const { content } = await client.messages.create({
      model: "claude-sonnet-5-6",
      max_tokens: 1024,
      system,
      messages,
      tools,
    });
    messages.push({ role: "assistant", content });
    const results: Anthropic.ToolResultBlockParam[] = [];
    for (const { id, tool, arguments: args } of conversation.messages(messages, { system })) {
      const call = await conversation.check({ id, tool, arguments: args });
      if (!call.runs) console.log(`stopped ${tool}: ${call.decision.reason}`);
      const result = call.runs ? await call.run(() => runTool(tool, args)) : call.messageForModel;
      results.push({ type: "tool_result", tool_use_id: id, content: result, is_error: !call.runs });
    }
    if (results.length === 0) return content;
    messages.push({ role: "user", content: results });
  }
});
for (const block of answer) if (block.type === "text") console.log(block.text);
