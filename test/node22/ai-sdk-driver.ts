import { generateText, isStepCount, jsonSchema, simulateReadableStream, streamText, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { protect } from "../../packages/adapters/src/ai-sdk/index.js";
import type { Driver, ScriptedCall, TestTool } from "../conformance/driver.js";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

function inChunks(part) {
  const { type, text, providerMetadata, citations } = part;
  if (type !== "text" && type !== "reasoning") return part;
  return [
    { type: `${type}-start`, id: "t", providerMetadata },
    ...text.match(/.{1,7}/gs).map((delta) => ({ type: `${type}-delta`, id: "t", delta })),
    { type: `${type}-end`, id: "t", citations },
  ];
}

/** A model that makes each turn's calls, then says "done". An entry with a `type` is passed on as it is. */
export function scripted(turns: readonly (readonly ScriptedCall[])[]) {
  let turn = 0;
  const next = () => {
    const calls = turns[turn++];
    const content = (calls ?? []).flatMap((call) => {
      if ("type" in call) return call;
      const { id: toolCallId, tool: toolName, args, providerResult: result } = call;
      const part = { type: "tool-call", toolCallId, toolName, input: JSON.stringify(args) };
      if (result === undefined) return part;
      return [
        { ...part, providerExecuted: true, dynamic: true },
        { type: "tool-result", toolCallId, toolName, result, dynamic: true },
      ];
    });
    const unified = content.some(({ type }) => type === "tool-call") ? "tool-calls" : "stop";
    return { content, finishReason: { unified }, usage, warnings: [] };
  };
  return new MockLanguageModelV4({
    async doGenerate() {
      const answer = next();
      return answer.content.length > 0 ? answer : { ...answer, content: [{ type: "text", text: "done" }] };
    },
    async doStream() {
      const { content, finishReason } = next();
      const parts = content.length > 0 ? content : [{ type: "text", text: "done" }];
      const chunks = [...parts.flatMap(inChunks), { type: "finish", finishReason, usage }];
      return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
    },
  });
}

export function toolSet(tools: readonly TestTool[]) {
  return Object.fromEntries(
    tools.map(({ name, parameters, openSchema, run, appNeedsApproval }) => {
      const properties = Object.fromEntries(parameters.map((parameter) => [parameter, { type: "string" }]));
      const inputSchema = jsonSchema({ type: "object", properties, ...(openSchema && { additionalProperties: true }) });
      return [name, tool({ inputSchema, execute: (args) => run(args), needsApproval: appNeedsApproval })];
    }),
  );
}

const partsOf = (messages) => messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));

function unanswered(messages) {
  const parts = partsOf(messages);
  const answered = parts.filter(({ type }) => type === "tool-approval-response").map(({ approvalId }) => approvalId);
  return parts.filter(({ type, approvalId }) => type === "tool-approval-request" && !answered.includes(approvalId));
}

export const driver: Driver = {
  has: ["streaming", "approvals", "providerTools", "schemas"],
  trim(saved, summary) {
    const messages = JSON.parse(saved);
    const last = messages.findLastIndex((message) => partsOf([message]).some(({ type }) => type === "tool-call"));
    return JSON.stringify([...(summary ? [{ role: "user", content: summary }] : []), ...messages.slice(last)]);
  },
  async run({ conversation, tools, turns, system, user, saved, approve, appApprovesAll, stream, signal }) {
    const messages = JSON.parse(saved ?? "[]");
    if (user) messages.push({ role: "user", content: user });
    if (approve !== undefined) {
      const answer = ({ approvalId }) => ({ type: "tool-approval-response", approvalId, approved: approve });
      messages.push({ role: "tool", content: unanswered(messages).map(answer) });
    }
    const model = scripted(turns);
    const options = protect(conversation, {
      model,
      instructions: system,
      messages,
      tools: toolSet(tools),
      toolApproval: appApprovesAll ? () => "approved" : undefined,
      prepareStep: ({ stepNumber }) => ({
        activeTools: tools.filter(({ offeredFrom = 0 }) => offeredFrom <= stepNumber).map(({ name }) => name),
      }),
      stopWhen: isStepCount(20),
      abortSignal: signal,
    });
    const result = stream ? streamText(options) : await generateText(options);
    const history = [...messages, ...(await result.responseMessages)];
    return {
      done: (await result.text) === "done",
      pending: unanswered(history).map(({ toolCallId }) => toolCallId),
      prompt: JSON.stringify([...model.doGenerateCalls, ...model.doStreamCalls].at(-1).prompt),
      saved: JSON.stringify(history),
    };
  },
};
