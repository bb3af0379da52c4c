import type { Meter } from "@opentelemetry/api";
import { keptIn } from "../../../core/src/index.js";
import { createGate, type Gate, type GateOptions } from "../../../instrumentation/src/index.js";
import type { ServerGates } from "../../../server/src/index.js";
import type { Rules } from "../commands/rule-files.js";
import { boundedLabel } from "../telemetry/bounded-label.js";
import { MAX_SERVICES, serviceMeter } from "../telemetry/service-meter.js";
import type { Telemetry } from "../telemetry/start-telemetry.js";
import { printStop } from "./stop-lines.js";

/** How long the last spans and metrics may take to leave when a server stops. */
export const FLUSH_MILLIS = 3000;

export interface ReloadableGates extends ServerGates {
  /** Takes effect at each caller's next request. */
  setRules(rules: Rules): void;
}

/**
 * The gates of `serve` and `proxy`: one for each calling service, so that its metrics carry that service's label. The
 * metrics go to `meter`, which the server shows at `/metrics`, and are also exported if `telemetry` is set up for it.
 */
export function serverGates(first: GateOptions, meter: Meter, telemetry: Telemetry): ReloadableGates {
  let options = first;
  const { service, tracerProvider, meterProvider, underCaller } = telemetry;
  const exported = meterProvider ? [meterProvider.getMeter("spangate")] : [];
  const labelOf = boundedLabel(MAX_SERVICES);
  const gates = new Map<string, Gate>();
  const gateLabelled = (label: string): Gate => {
    const labelled = serviceMeter(label, meter, ...exported);
    return createGate({ ...options, tracerProvider, meterProvider: { getMeter: () => labelled } });
  };
  return {
    service,
    underCaller,
    gateFor(caller) {
      const label = labelOf(caller);
      return keptIn(gates, label, () => gateLabelled(label));
    },
    onStop: printStop,
    setRules({ policy, plans }) {
      options = { ...options, policy: policy ?? options.policy, plans };
      gates.clear();
    },
  };
}
