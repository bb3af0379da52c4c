export type { ObservedDecision } from "./receiver/judge.js";
export { Receiver, type Tally } from "./receiver/receiver.js";
