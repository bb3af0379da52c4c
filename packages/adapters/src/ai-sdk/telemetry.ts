import type { Telemetry, TelemetryOptions } from "ai";
import { withoutExplanations } from "./approval-reason.js";
import type { Runs } from "./runs.js";

/**
 * The app's telemetry, with its spans started inside the request that a run opened for itself. Outside it they would
 * look like a second, ungated conversation.
 */
export function joinTelemetry(runs: Runs, given: TelemetryOptions | undefined): TelemetryOptions {
  return {
    ...given,
    // A getter, since the app may call registerTelemetry after protect.
    get integrations() {
      return [given?.integrations ?? globalThis.AI_SDK_TELEMETRY_INTEGRATIONS ?? []]
        .flat()
        .map((each) => join(runs, each));
    },
  };
}

function join(runs: Runs, integration: Telemetry): Telemetry {
  const get = (_: object, key: string | symbol): unknown => {
    const member: unknown = Reflect.get(integration, key);
    if (typeof member !== "function") return member;
    // `executeTool` and `executeLanguageModelCall` get the messages too.
    if (!/^(?:experimental_)?(?:on|execute)[A-Z]/.test(String(key))) return member.bind(integration);
    const call = (event: unknown): unknown => member.call(integration, withoutExplanations(event));
    return String(key).endsWith("Start")
      ? (event: { callId: string }) => runs.enter(event.callId, () => call(event))
      : call;
  };
  // A proxy of the integration itself couldn't replace the methods of a frozen one.
  return new Proxy({}, { get });
}
