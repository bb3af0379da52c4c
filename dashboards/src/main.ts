import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command, InvalidArgumentError } from "commander";
import { generatedFiles } from "./files.js";
import { DEFAULT_SETTINGS } from "./settings.js";

/** Normalized, so that nothing in it can be taken for a template of Prometheus. */
function webAddress(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href.includes("#")) {
    throw new InvalidArgumentError("Give an http or https URL with no #.");
  }
  return url.href.replace(/[{}]/g, encodeURIComponent);
}

const { service, out, ...urls } = new Command("npm run dashboards --")
  .description("Writes the Grafana dashboard, the Prometheus alerts with their runbook, and the Jaeger UI config.")
  .option("--service <names...>", "the service.name of each agent, for the searches in Jaeger")
  .option("--jaeger-url <url>", `where a browser finds Jaeger (default: ${DEFAULT_SETTINGS.jaegerUrl})`, (text) =>
    webAddress(text).replace(/\/+$/, ""),
  )
  .option("--runbook-url <url>", "where a browser finds the runbook (default: Prometheus serves it)", webAddress)
  .option("--out <folder>", "where to write them", fileURLToPath(new URL("..", import.meta.url)))
  .parse()
  .opts<{ service?: string[]; jaegerUrl?: string; runbookUrl?: string; out: string }>();

for (const [path, text] of Object.entries(generatedFiles({ ...urls, ...(service && { services: service }) }))) {
  const file = join(out, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  console.log(file);
}
