import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate as tick } from "node:timers/promises";
import type { Conversation } from "../../packages/instrumentation/src/index.js";
import { tracedGate } from "../support/traced-gate.js";
import { type Call, type Chat, type ChatRequest, DOCUMENTS } from "./chat.js";
import { SPAN_LIMITS } from "./recording.js";
import { inCallOrder } from "./way.js";

/** The wrapper and the MCP adapter are told no call id, so their decisions get it from the async context. */
const callInProgress = new AsyncLocalStorage<string>();

/** A gate that enforces the chat's policy and plan. The person who is asked always says no. */
export function liveGate(chat: Chat, options = {}) {
  const decisions = [];
  const { gate, provider, spans } = tracedGate(
    {
      policy: chat.policy,
      plans: chat.plan && { version: 1, plans: [chat.plan] },
      approver: () => false,
      onDecision: (decision) => decisions.push({ ...decision, callId: decision.callId ?? callInProgress.getStore() }),
      ...options,
    },
    { spanLimits: SPAN_LIMITS },
  );
  async function run(serve: (conversation: Conversation, request: ChatRequest, index: number) => Promise<void>) {
    for (const [index, request] of chat.requests.entries()) {
      await gate.conversation({ id: "chat" }, (conversation) => {
        for (const document of request.documents) conversation.untrusted(document, { name: DOCUMENTS });
        const { records, name, readers } = request.privateInput ?? {};
        if (records) conversation.private(records, { name, readers });
        return serve(conversation, request, index);
      });
    }
    return inCallOrder(decisions);
  }
  return { run, decisions, provider, spans };
}

/** A tool loop written by hand, which tells the gate each message and model turn, and runs a turn's calls at once. */
export function toolLoop({ system }: Chat, perform: (conversation: Conversation, call: Call) => Promise<unknown>) {
  return async (conversation: Conversation, { user, turns }: ChatRequest, index: number) => {
    if (system && index === 0) conversation.system(system);
    conversation.user(user);
    for (const calls of turns) {
      conversation.modelTurn({ calls: calls.map(({ tool }) => tool) });
      await Promise.all(calls.map((call) => callInProgress.run(call.id, () => perform(conversation, call))));
    }
    conversation.modelTurn();
  };
}

/** What the call's tool does: it takes its time, and then returns or throws. */
export async function runTool({ result, error, finishesAt = 0 }: Call): Promise<unknown> {
  for (let wait = 0; wait < finishesAt; wait++) await tick();
  if (error) throw new Error(String(result));
  return result;
}
