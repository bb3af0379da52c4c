import { keptIn, type Policy } from "../../core/src/index.js";
import { Conversation } from "./conversation/conversation.js";
import { Gate } from "./gate.js";
import type { KeyedInput } from "./request/inputs.js";
import type { Request } from "./request/request.js";
import { currentRequest } from "./request/scope.js";

/** What an adapter protects with: one request of a conversation, or a gate, which stands for its current request. */
export type Target = Conversation | Gate;

const conversations = new WeakMap<Request, Conversation>();

/** @throws TypeError for anything that is no target. */
export function gateOf(target: Target): Gate {
  const gate = target instanceof Conversation ? target.request.gate : target;
  if (gate instanceof Gate) return gate;
  throw new TypeError("Give the adapter what createGate returned, or the conversation that gate.conversation passes.");
}

/** The policy of the target's request, which may be older than the gate's. */
export function policyOf(target: Target): Policy {
  return (requestOf(target) ?? gateOf(target)).settings.policy;
}

/** Sets what `owner`, such as an MCP server, shows every later request of the gate. */
export function setStandingInputs(target: Target, owner: object, inputs: readonly KeyedInput[]): void {
  const { standingInputs } = gateOf(target);
  if (inputs.length > 0) standingInputs.set(owner, inputs);
  else standingInputs.delete(owner);
}

/** The open request that the running code belongs to. */
export function requestOf(target: Target): Request | undefined {
  return target instanceof Conversation ? target.request.innermost() : currentRequest(gateOf(target));
}

/** It is the same object each time, so adapters can compare requests and keep data for one. */
export function conversationOf(request: Request): Conversation {
  return keptIn(conversations, request, () => new Conversation(request));
}
