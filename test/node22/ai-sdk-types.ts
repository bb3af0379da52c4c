import { generateText, isStepCount, Output, streamText, ToolLoopAgent, tool } from "ai";
import type { Gate } from "spangate";
import { protect } from "spangate/ai-sdk";
import { z } from "zod";

// Type-checked and never run: `protect` keeps the SDK's types.
const model = "vendor/model";
const tools = { count: tool({ inputSchema: z.object({ text: z.string() }), execute: ({ text }) => text.length }) };

export async function keepsTypes(gate: Gate): Promise<number | undefined> {
  streamText(
    protect(gate, {
      model,
      tools,
      messages: [{ role: "user", content: "Hello" }],
      activeTools: ["count"],
      stopWhen: [isStepCount(3)],
      onEnd: ({ text }) => console.log(text.length),
      onChunk: ({ chunk }) => console.log(chunk.type),
      prepareStep: ({ stepNumber }) => (stepNumber > 1 ? { activeTools: ["count"] } : undefined),
      toolApproval: { count: ({ text }) => (text.length > 9 ? "user-approval" : undefined) },
      onStepEnd: ({ staticToolResults }) => console.log(staticToolResults[0]?.output.toFixed()),
    }),
  );
  const agent = new ToolLoopAgent(
    protect(gate, {
      model,
      tools,
      prepareStep: () => ({ toolChoice: { type: "tool", toolName: "count" }, activeTools: ["count"] }),
      callOptionsSchema: z.object({ name: z.string() }),
      prepareCall: ({ options, ...rest }) => ({ ...rest, instructions: options?.name }),
    }),
  );
  await agent.generate({ prompt: "Hello", options: { name: "Ann" } });
  const output = Output.object({ schema: z.object({ total: z.number() }) });
  (await generateText(protect(gate, { model, output, prompt: "Hello" }))).output.total.toFixed();
  (await generateText({ ...protect(gate, { model, tools }), prompt: "Hello" })).text.trim();
  // @ts-expect-error: there is no such tool
  await generateText(protect(gate, { model, tools, prompt: "Hello", activeTools: ["other"] }));
  const { staticToolResults } = await generateText(protect(gate, { model, tools, prompt: "Hello" }));
  // @ts-expect-error: the output is a number
  staticToolResults[0]?.output.toUpperCase();
  return staticToolResults[0]?.output;
}
