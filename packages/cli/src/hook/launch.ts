import { existsSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { exportsTelemetry } from "../telemetry/export-settings.js";
import type { Telemetry } from "../telemetry/start-telemetry.js";
import type { HookFlags } from "./flags.js";
import { loadBundle } from "./load-bundle.js";
import { stateFolder } from "./private-files.js";

export { hookFlagsIn } from "./flags.js";

type HookModule = typeof import("./run-hook.js");

const BUNDLE = fileURLToPath(new URL("run-hook.bundle.js", import.meta.url));
/** The agent waits for the process to end, and so for the export. */
const EXPORT_MILLIS = 500;

/** Runs the hook, and ends the process. */
export async function launchHook(flags: HookFlags): Promise<never> {
  // After a crash Node exits with status 1, and an agent would then run the call. Status 2 blocks it.
  process.on("uncaughtException", (error) => {
    warn(`the hook failed: ${error.message}`);
    process.exit(2);
  });
  tuneForOneEvent();
  // There is no bundle when the command runs from its sources.
  const bundle = existsSync(BUNDLE) ? loadBundle<HookModule>(BUNDLE, stateFolder(flags.state)) : undefined;
  const { runHook } = bundle?.exports ?? (await import("./run-hook.js"));
  const telemetry = exportsTelemetry() ? await tryTelemetry(flags.agent) : undefined;
  const status = await runHook(flags, bundle?.build, telemetry);
  bundle?.saveCompiledCode();
  await telemetry?.shutdown(EXPORT_MILLIS);
  // An export that hasn't ended would keep the process alive.
  process.exit(status);
}

/**
 * Tunes V8 for a process that handles one event. Opening a long session makes many objects that all stay alive, so the
 * heap should grow at once. That code runs only once, so optimising it would cost more than it saves. Only V8 11.3
 * (Node 20) is tuned: other versions name these flags differently, and complain of unknown ones.
 */
function tuneForOneEvent(): void {
  if (!process.versions.v8.startsWith("11.3.")) return;
  // Node's own modules lose their compiled code once a flag has changed, so those for standard input are loaded first.
  void process.stdin;
  setFlagsFromString("--semi-space-growth-factor=16");
  setFlagsFromString("--interrupt-budget=1000000");
}

async function tryTelemetry(service: string): Promise<Telemetry | undefined> {
  try {
    return (await import("../telemetry/start-telemetry.js")).startTelemetry(warn, service);
  } catch (error) {
    warn(`nothing is exported: ${(error as Error).message}`);
    return undefined;
  }
}

function warn(message: string): void {
  writeFileSync(2, `spangate: ${message}\n`);
}
