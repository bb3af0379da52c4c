import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { Telemetry } from "ai";
import { Place } from "../../../instrumentation/src/index.js";
import { Runs } from "./runs.js";

const CHANNEL = "tracing:ai:telemetry:start";
/** The kinds of event in which a model writes text. */
const WRITING = ["languageModelCall", "experimental_extract"];
let watchers = 0;

/** `generateObject` and `streamObject` publish nothing on the channel, and are seen only by a telemetry integration. */
const objectWatcher: Telemetry = {
  onStart({ operationId }) {
    if (operationId === "ai.generateObject" || operationId === "ai.streamObject")
      Place.current()?.call?.distrust("hearsay");
  },
};

/**
 * Until the returned function is called, notices a tool that asks a model with no `protect`. What the model wrote
 * gives no origin, and if it had tools, it may have read anything.
 */
export function watchInnerAgents(): () => void {
  // Only while a tool runs, since the SDK does more work for a channel that has a subscriber.
  if (watchers++ === 0) {
    subscribe(CHANNEL, notice);
    globalThis.AI_SDK_TELEMETRY_INTEGRATIONS = [...(globalThis.AI_SDK_TELEMETRY_INTEGRATIONS ?? []), objectWatcher];
  }
  return () => {
    if (--watchers > 0) return;
    unsubscribe(CHANNEL, notice);
    // `registerTelemetry` keeps its list in this global, and the SDK has no function to unregister.
    const others = globalThis.AI_SDK_TELEMETRY_INTEGRATIONS?.filter((each) => each !== objectWatcher);
    globalThis.AI_SDK_TELEMETRY_INTEGRATIONS = others?.length ? others : undefined;
  };
}

function notice(message: unknown): void {
  const { type, event } = Object(message);
  const place = WRITING.includes(type) ? Place.current() : undefined;
  if (!place?.call || Runs.of(place.gate).has(event?.callId ?? "")) return;
  place.call.distrust(event?.tools?.length || event?.recordInputs === false ? "source" : "hearsay");
}
