// What other packages may import. Users get only what public.ts lists. An adapter drives a `GatedRun`.

export { noteAnswersChecked } from "./answer/unchecked-answers.js";
export { fingerprint } from "./call/approval.js";
export type { GatedCall } from "./call/gated-call.js";
export { isOnlyRefusal } from "./call/refusal.js";
export { markIn, marksSource, metadataOf } from "./call/result-mark.js";
export { checkTools, type OfferedTool } from "./check-tools.js";
export { type Asked, asJudged, readLiveMessages } from "./conversation/messages.js";
export { warnOnce } from "./diagnostics/warn-once.js";
export { createShortLivedGate } from "./gate.js";
export { GatedRun } from "./gated-run.js";
export { attachmentsAmong } from "./history/sources.js";
export { DecisionMetrics, toolLabel } from "./metrics/decision-metrics.js";
export { Place } from "./place.js";
export * from "./public.js";
export type { KeyedInput } from "./request/inputs.js";
export type { ModelCall } from "./request/request.js";
export { UNSEEN } from "./request/unseen.js";
export { readPolicy } from "./settings/load-policy.js";
export { isPresetName, policyReader } from "./settings/policy-reader.js";
export { readDocument } from "./settings/read-document.js";
export { checkConversationOptions, checkOptions, toPolicy } from "./settings/settings.js";
export { decisionAttributes } from "./spans/decision-attributes.js";
export { ForgottenIds } from "./state/forgotten-ids.js";
export { gateOf, policyOf, setStandingInputs } from "./target.js";
