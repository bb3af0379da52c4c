import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { currentScope } from "../../../instrumentation/src/scope.js";
import { Runs } from "./runs.js";

const CHANNEL = "tracing:ai:telemetry:start";
let watchers = 0;

/**
 * Until the returned function is called, notices a tool that asks a model with no `protect`. What the model wrote
 * gives no origin, and if it had tools, it may have read anything.
 */
export function watchInnerAgents(): () => void {
  // Only while a tool runs, since the SDK does more work for a channel that has a subscriber.
  if (watchers++ === 0) subscribe(CHANNEL, notice);
  return () => {
    if (--watchers === 0) unsubscribe(CHANNEL, notice);
  };
}

function notice(message: unknown): void {
  const { type, event } = message as {
    type?: string;
    event?: { callId?: string; tools?: unknown[]; recordInputs?: boolean };
  };
  const scope = currentScope();
  if (type !== "languageModelCall" || !scope?.call || Runs.of(scope.request.settings).has(event?.callId ?? "")) return;
  scope.call.hearsay = true;
  if (event?.tools?.length || event?.recordInputs === false) scope.call.tainted = true;
}
