import { existsSync } from "node:fs";
import { extname } from "node:path";

/**
 * A thread's script, which is beside the module and of its kind in the source, in the build and in our own bundles.
 * Undefined in an application's bundle that left it out.
 *
 * @param moduleUrl `import.meta.url`, which a CommonJS bundle lacks.
 * @param name It has "spangate" in it, because beside an application's bundle lie that application's own scripts.
 */
export function scriptBeside(moduleUrl: string | undefined, name: `spangate-${string}`): URL | undefined {
  if (!moduleUrl?.startsWith("file:")) return undefined;
  const script = new URL(name + extname(new URL(moduleUrl).pathname), moduleUrl);
  return existsSync(script) ? script : undefined;
}
