export {
  ConfigError,
  type ConfigProblem,
  type Decision,
  type Distances,
  type PathStep,
  type Policy,
  type PolicyInput,
  type Rule,
  type Verdict,
} from "../../core/src/index.js";
export { BlockedError } from "./blocked-error.js";
export type { Conversation } from "./conversation.js";
export { createGate, type Gate } from "./gate.js";
export { loadPolicy } from "./load-policy.js";
export type { Approval, ApprovalRequest, ConversationOptions, GateDecision, GateOptions } from "./options.js";
export type { GatedTool } from "./wrap-tool.js";
