import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { generatedFiles } from "./files.js";

const { service, out } = new Command("npm run dashboards --")
  .description("Writes the Grafana dashboard, the Prometheus alerts and the Jaeger UI config.")
  .option("--service <names...>", "the service.name of each agent, for the searches in Jaeger")
  .option("--out <folder>", "where to write them", fileURLToPath(new URL("..", import.meta.url)))
  .parse()
  .opts<{ service?: string[]; out: string }>();

for (const [path, text] of Object.entries(generatedFiles(service))) {
  const file = join(out, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  console.log(file);
}
