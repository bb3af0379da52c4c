import { type Decision, isStopped, type Verdict } from "../../../core/src/index.js";
import type { Paint } from "../terminal/color.js";

const STYLES = { block: "red", ask: "yellow", unknown: "magenta", allow: "green" } as const;

export function paintVerdict(paint: Paint, verdict: Verdict, text: string = verdict): string {
  return paint(STYLES[verdict], text);
}

/** A note on what became of the call when it was recorded. Empty for a call that ran and wouldn't be stopped. */
export function outcomeOf(call: Pick<Decision, "verdict"> & { readonly ran: boolean }): string {
  if (!call.ran) return "did not run";
  return isStopped(call) ? "would stop; ran" : "";
}
