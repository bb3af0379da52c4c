import type { ObservedDecision } from "../../../server/src/index.js";
import type { Telemetry } from "../telemetry/start-telemetry.js";
import type { ServeMetrics } from "./serve-metrics.js";
import { printStop } from "./stop-lines.js";
import { verdictExporter } from "./verdict-exporter.js";

/** What `serve` does with each verdict: counts it, prints it if the call is stopped, and exports it if asked to. */
export function verdictOutputs(metrics: ServeMetrics, telemetry: Telemetry): (decision: ObservedDecision) => void {
  const exportSpan = verdictExporter(telemetry, (count) => metrics.verdictsLost(count));
  return (decision) => {
    metrics.decided(decision);
    if (decision.line) printStop(decision.line);
    if (decision.span) exportSpan?.(decision.service ?? "unknown_service", decision.span);
  };
}
