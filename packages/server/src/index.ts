export { CheckRoute } from "./check/check-route.js";
export type { ServerGates } from "./exchange/exchange.js";
export type { BodyLimits } from "./http/read-body.js";
export { approverAt } from "./proxy/approver.js";
export { ModelProxy, PROXY_OUTCOMES, type ProxyOutcome } from "./proxy/proxy.js";
export { Receiver, type ReceiverCounter } from "./receiver/receiver.js";
export type { SeenConversation } from "./verdicts/coverage.js";
export type { ObservedDecision } from "./verdicts/observed-decisions.js";
export type { VerdictSpan } from "./verdicts/verdict-span.js";
