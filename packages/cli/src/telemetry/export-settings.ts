export type Signal = "TRACES" | "METRICS";

/** Whether any signal is exported. It reads only the environment, so a command can ask before it loads the SDK. */
export function exportsTelemetry(): boolean {
  return isExported("TRACES") || isExported("METRICS");
}

/** Unlike an SDK, we send nothing to `localhost:4318` unasked: the settings must name an endpoint, or the exporter `otlp`. */
export function isExported(signal: Signal): boolean {
  if (setting("OTEL_SDK_DISABLED")?.toLowerCase() === "true") return false;
  const exporters = setting(`OTEL_${signal}_EXPORTER`);
  if (exporters === undefined) return otlpSetting(signal, "ENDPOINT") !== undefined;
  return exporters.split(",").some((name) => name.trim().toLowerCase() === "otlp");
}

/** The signal's own setting, or else the one for all signals. */
export function otlpSetting(signal: Signal, name: "ENDPOINT" | "PROTOCOL"): string | undefined {
  return setting(`OTEL_EXPORTER_OTLP_${signal}_${name}`) ?? setting(`OTEL_EXPORTER_OTLP_${name}`);
}

/** OpenTelemetry takes an empty variable for one that isn't set. */
function setting(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}
