import { ROOT_CONTEXT, type Span, trace } from "@opentelemetry/api";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { expect, test } from "vitest";
import { createGate } from "../public.js";

test("each call is judged as it ends, under a running tool that ran inside a call just like it", () => {
  const judged: string[] = [];
  const gate = createGate({ policy: { version: 1, tools: {} }, onDecision: ({ tool }) => void judged.push(tool) });
  const tracer = new NodeTracerProvider({ spanProcessors: [gate.spanProcessor] }).getTracer("agent");
  let seconds = 1e9;
  const start = (parent: Span | undefined, name: string): Span => {
    const tool = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name };
    const attributes = name.startsWith("chat") ? { "gen_ai.operation.name": "chat" } : tool;
    const context = parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
    return tracer.startSpan(name, { attributes, startTime: [seconds++, 0] }, context);
  };
  const innermost = ["delegate", "chat outer", "delegate", "chat inner", "batch"].reduce(start, undefined);
  for (const tool of ["read", "send", "pay"]) start(innermost, tool).end([seconds++, 0]);
  expect(judged).toEqual(["read", "send", "pay"]);
});
