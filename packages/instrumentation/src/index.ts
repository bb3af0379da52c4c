export {
  ConfigError,
  type ConfigProblem,
  compilePlan,
  type Decision,
  type Distances,
  type PathStep,
  type Plan,
  type PlanInput,
  type PlanStep,
  type PlansInput,
  type Policy,
  type PolicyInput,
  planJsonSchema,
  type Rule,
  type TrustedInput,
  type Verdict,
} from "../../core/src/index.js";
export { BlockedError } from "./blocked-error.js";
export type { Conversation } from "./conversation.js";
export { createGate, type Gate } from "./gate.js";
export { loadPlans, loadPolicy } from "./load-policy.js";
export type { Approval, ApprovalRequest, ConversationOptions, GateDecision, GateOptions } from "./options.js";
export { PlanError, type ReplanHandle } from "./planning.js";
export type { GatedTool } from "./wrap-tool.js";
