export {
  ConfigError,
  type ConfigProblem,
  compilePlan,
  type Decision,
  type DistanceKind,
  type Distances,
  type EdgeKind,
  type Explanation,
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
export { BlockedError } from "./call/blocked-error.js";
export type { CheckedCall, RequestedCall } from "./conversation/check.js";
export type { Conversation } from "./conversation/conversation.js";
export { PlanError, type ReplanHandle } from "./conversation/planning.js";
export { createGate, type Gate } from "./gate.js";
export type { GatedTool } from "./request/wrap-tool.js";
export { loadPlans, loadPolicy } from "./settings/load-policy.js";
export type { Approval, ApprovalRequest, ConversationOptions, GateDecision, GateOptions } from "./settings/options.js";
export type { SpanProcessor } from "./span-processor.js";
export type { Target } from "./target.js";
