export { CheckRoute } from "./check/check-route.js";
export type { ServerGates } from "./exchange/exchange.js";
export { approverAt } from "./proxy/approver.js";
export { ModelProxy, PROXY_OUTCOMES, type ProxyOutcome } from "./proxy/proxy.js";
export type { ObservedDecision } from "./receiver/judge.js";
export { Receiver, type ReceiverCounter } from "./receiver/receiver.js";
