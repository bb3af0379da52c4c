import { join, parse } from "node:path";
import { buildSync } from "esbuild";

/** Packages in CommonJS load Node's own modules with `require`, which an ES module lacks. */
const REQUIRE = 'const require = (await import("node:module")).createRequire(import.meta.url);';

/**
 * Bundles a TypeScript program into `folder`, and returns the file to run. A bundle starts several times faster than
 * its source does under tsx, which matters to a test that starts many processes. With `splitting`, what
 * `import()` names loads only when needed, but a CommonJS package that is loaded so has only its default export.
 * `beside` lists the scripts of its threads.
 */
export function bundle(program: string, folder: string, { splitting = false, beside = [] as string[] } = {}): string {
  buildSync({
    entryPoints: [{ in: program, out: "main" }, ...beside.map((file) => ({ in: file, out: parse(file).name }))],
    outdir: folder,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting,
    platform: "node",
    format: "esm",
    // Its main file finds the others in a way that no bundler follows.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    banner: { js: REQUIRE },
    logLevel: "error",
  });
  return join(folder, "main.mjs");
}
