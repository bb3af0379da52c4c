import { callUnder, type EngineState } from "../../../core/src/index.js";
import type { StoredCall } from "./open-call.js";

/** An unfinished call as it stands in a state that was fitted to another policy. It is judged again before it runs. */
export function underOtherPolicy(state: EngineState, call: StoredCall): StoredCall {
  return { ...call, judged: call.judged && callUnder(state, call.judged), otherPolicy: true };
}
