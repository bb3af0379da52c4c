export { append, chainTo, keptIn, own } from "./collections.js";
export { DATA_URL } from "./content/binary.js";
export { type Content, readContent, TEXT_SEPARATOR } from "./content/content.js";
export { nodesAt, type Scalar, scalarsIn, valuesAt } from "./content/fields.js";
export { decodeJson, isObject, type Json, parseJsonExactly, repeatsKeys } from "./content/json.js";
export { decodePython } from "./content/python.js";
export { fieldsOfResult, type ResultFormat } from "./content/records.js";
export { decide } from "./decision/decide.js";
export { type Decision, isStopped, RULE_NAMES, type Rule, type Verdict } from "./decision/decision.js";
export type { Unseen } from "./decision/evidence.js";
export type { Explanation } from "./decision/explanation.js";
export {
  examineGuard,
  type GuardedValue,
  type GuardFinding,
  guardedValues,
  type RequestFinding,
} from "./decision/findings.js";
export { digest } from "./digest.js";
export { Engine, type EngineState, type InputSpec, type JudgedCall, type ResultSpec } from "./engine.js";
export { edgesAmong } from "./graph/edges.js";
export { type Distances, type Edge, EventGraph, type PathStep } from "./graph/event-graph.js";
export * from "./graph/events.js";
export { GRAPH_EDGES, hopsFrom } from "./graph/hops.js";
export { findIdentifiers, parseIdentifier, typeOf } from "./identifiers/identifiers.js";
export { lazy } from "./lazy.js";
export { LIMIT_NAMES, LIMITS, type LimitName, limitText, TOO_MANY_EVENTS } from "./limits.js";
export { compileAllowList } from "./origins/allow.js";
export { parseFieldOrigin } from "./origins/field-index.js";
export { OriginIndex } from "./origins/origin-index.js";
export { Quotes } from "./origins/quotes.js";
export { hasWordStartingWith } from "./origins/request-words.js";
export type { TrustedInput } from "./origins/trusted-inputs.js";
export { parseValues, type Value } from "./origins/values.js";
export { isWeak } from "./origins/weak-origins.js";
export { compilePlan, compilePlans, Plan, type PlanStep, planFor } from "./plan/plan.js";
export type { PlanInput, PlanStepInput, PlansInput } from "./plan/plan-input.js";
export { planJsonSchema } from "./plan/schema.js";
export { isArgumentGlob } from "./policy/argument-glob.js";
export { checkGuardPaths, checkStepPaths } from "./policy/check-guard-paths.js";
export { ConfigError, type ConfigProblem } from "./policy/config-error.js";
export { parseDocument } from "./policy/document.js";
export type { Guard } from "./policy/guard.js";
export { hiddenTarget } from "./policy/known.js";
export { Policy, type ToolPolicy } from "./policy/policy.js";
export type { GuardInput, IdentifierType, PolicyInput, ToolPolicyInput } from "./policy/policy-input.js";
export { isGlob } from "./policy/tool-glob.js";
export { closedObject, validate } from "./policy/validation.js";
export { replaySteps, StepRunner, wasRecordedLive } from "./replay/replay.js";
export { replayRecorded } from "./replay/replay-recorded.js";
export type { PlanSchedule, Replay, ReplayedCall } from "./replay/replayed.js";
export * from "./replay/steps.js";
export { joinBranches } from "./resume/abandoned-branch.js";
export { callUnder, underPolicy } from "./resume/under-policy.js";
export { sameItems } from "./same-items.js";
export { ATTRIBUTE, SPAN_SCHEMA } from "./span-format/attributes.js";
export { decodeFinding, encodeFinding } from "./span-format/findings.js";
export { countOf } from "./text/count-of.js";
export { asciiOf, textEncodingOf } from "./text/encoding.js";
export { plainText, spelledOut } from "./text/plain-text.js";
export { someOf } from "./text/some-of.js";
export { standsWhole } from "./text/words.js";
export { WEIGHTS } from "./weights.js";
