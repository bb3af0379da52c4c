export {
  ConfigError,
  type ConfigProblem,
  compilePlan,
  type Decision,
  type DistanceKind,
  type Distances,
  type EdgeKind,
  type GuardInput,
  type IdentifierType,
  type Json,
  type PathStep,
  type Plan,
  type PlanInput,
  type PlanStep,
  type PlanStepInput,
  type PlansInput,
  type Policy,
  type PolicyInput,
  planJsonSchema,
  type Rule,
  type ToolPolicyInput,
  type Trust,
  type TrustedInput,
  type Verdict,
} from "../../core/src/index.js";
export { BlockedError } from "./blocked-error.js";
export type { Conversation } from "./conversation.js";
export { createGate, type Gate } from "./gate.js";
export { loadPlans, loadPolicy } from "./load-policy.js";
export type { Approval, ApprovalRequest, ConversationOptions, GateDecision, GateOptions } from "./options.js";
export { PlanError, type ReplanHandle } from "./planning.js";
export type { Target } from "./session/session.js";
export type { SpanProcessor } from "./span-processor.js";
export type { GatedTool } from "./wrap-tool.js";
