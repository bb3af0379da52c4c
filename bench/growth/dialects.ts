import type { Attributes } from "@opentelemetry/api";

// How three instrumentations spell the spans of an agent that polls. No call has an id.

const TOOL = "get_status";
const ARGUMENTS = { job: "nightly" };
const TASK = "Wait for the nightly job.";
const json = JSON.stringify;

export interface Dialect {
  readonly name: string;
  readonly agent: Attributes;
  /** A request whose answer makes the same call so many times. The provider keeps the earlier turns. */
  model(calls: number): Attributes;
  tool(name?: string): Attributes;
}

export const CHAT = {
  user: { role: "user", content: TASK },
  call: { type: "function", function: { name: TOOL, arguments: json(ARGUMENTS) } },
  result: { role: "tool", name: TOOL, content: "running" },
};

export const GEN_AI: Dialect = {
  name: "GenAI",
  agent: { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "poller" },
  model: (calls) => ({
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": json([{ role: "user", parts: [{ type: "text", content: TASK }] }]),
    "gen_ai.output.messages": json([
      { role: "assistant", parts: Array(calls).fill({ type: "tool_call", name: TOOL, arguments: ARGUMENTS }) },
    ]),
  }),
  tool: (name = TOOL) => ({
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": name,
    "gen_ai.tool.call.arguments": json(ARGUMENTS),
    "gen_ai.tool.call.result": "running",
  }),
};

export const OPEN_INFERENCE: Dialect = {
  name: "OpenInference",
  agent: { "openinference.span.kind": "AGENT", "agent.name": "poller", "input.value": TASK },
  model(calls) {
    const attributes: Attributes = {
      "openinference.span.kind": "LLM",
      "llm.input_messages.0.message.role": "user",
      "llm.input_messages.0.message.content": TASK,
      "llm.output_messages.0.message.role": "assistant",
    };
    for (let n = 0; n < calls; n++) {
      const call = `llm.output_messages.0.message.tool_calls.${n}.tool_call.function`;
      attributes[`${call}.name`] = TOOL;
      attributes[`${call}.arguments`] = json(ARGUMENTS);
    }
    return attributes;
  },
  tool: (name = TOOL) => ({
    "openinference.span.kind": "TOOL",
    "tool.name": name,
    "input.value": json(ARGUMENTS),
    "output.value": "running",
  }),
};

export const AI_SDK: Dialect = {
  name: "AI SDK",
  agent: { "ai.operationId": "ai.generateText", "ai.prompt": json({ prompt: TASK }) },
  model: (calls) => ({
    "ai.operationId": "ai.generateText.doGenerate",
    "ai.prompt.messages": json([{ role: "user", content: [{ type: "text", text: TASK }] }]),
    "ai.response.toolCalls": json(Array(calls).fill({ toolName: TOOL, input: json(ARGUMENTS) })),
  }),
  tool: (name = TOOL) => ({
    "ai.operationId": "ai.toolCall",
    "ai.toolCall.name": name,
    "ai.toolCall.args": json(ARGUMENTS),
    "ai.toolCall.result": json("running"),
  }),
};
