export type { ObservedDecision } from "./receiver/judge.js";
export { Receiver, type ReceiverCounter } from "./receiver/receiver.js";
