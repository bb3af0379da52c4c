// A plain tool loop on OpenAI's Chat Completions API. It needs OPENAI_API_KEY.
import OpenAI from "openai";
import { createGate } from "spangate";
import { MAIL_TOOLS, runTool } from "./mail-tools.js";

const client = new OpenAI();
const gate = createGate({ policy: new URL("policy.yaml", import.meta.url) });
const tools = MAIL_TOOLS.map(({ schema, ...tool }) => ({
  type: "function" as const,
  function: { ...tool, parameters: schema },
}));
const messages: OpenAI.ChatCompletionMessageParam[] = [
  { role: "user", content: "Summarise my mail for ann@example.com" },
];

await gate.conversation({ id: "chat-1" }, async (conversation) => {
  for (;;) {
    const { choices } = await client.chat.completions.create({ model: "gpt-5.4", messages, tools });
    messages.push(...choices.map(({ message }) => message));
    const calls = conversation.messages(messages);
    if (calls.length === 0) break;
    for (const { id, tool, arguments: args } of calls) {
      const call = await conversation.check({ id, tool, arguments: args });
      if (!call.runs) console.log(`stopped ${tool}: ${call.decision.reason}`);
      const content = call.runs ? await call.run(() => runTool(tool, args)) : call.messageForModel;
      messages.push({ role: "tool", tool_call_id: id, content });
    }
  }
});
console.log(messages.at(-1)?.content);
