import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join, normalize, relative } from "node:path";
import { build, type Plugin } from "esbuild";

const ROOT = join(import.meta.dirname, "..");

/** They are loaded from node_modules when a policy is checked or a guarded text has markup. Even unused, they cost time. */
const RARELY_USED = ["zod", "parse5", "markdown-it", "@csstools/css-tokenizer"];

/** Setting up the schemas takes as long as starting Node, and a hook needs them only when its policy has changed. */
const SCHEMA_USERS: Readonly<Record<string, readonly string[]>> = {
  "core/src/policy/extends": ["withExtended"],
  "core/src/plan/schema": ["checkPlan", "checkPlans", "planJsonSchema"],
  "instrumentation/src/state/snapshot-shape": ["shapeProblem"],
};

/** Stands in for each of those modules with functions that load it when they are called. */
const onFirstUse: Plugin = {
  name: "on first use",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\..*\.js$/, namespace: "file" }, ({ path, resolveDir }) => {
      const file = join(resolveDir, path);
      const names = Object.entries(SCHEMA_USERS).find(([module]) => file.endsWith(normalize(`${module}.js`)))?.[1];
      return names && { path: relative(ROOT, file), namespace: "on-first-use", pluginData: names, sideEffects: false };
    });
    onLoad({ filter: /./, namespace: "on-first-use" }, ({ path, pluginData }) => {
      const real = `require(${JSON.stringify(`./${path}`)})`;
      const functions = (pluginData as string[]).map(
        (name) => `export const ${name} = (...all) => ${real}.${name}(...all);`,
      );
      return { contents: functions.join("\n"), resolveDir: ROOT };
    });
  },
};

/**
 * Makes one script of the hook, the gate and their libraries, for cli/src/hook/load-bundle.ts. Loading their 400 files
 * one by one takes ten times as long as the rest of a hook. Returns the files that went into it.
 */
export async function bundleHook(entry: string, folder: string): Promise<string[]> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    bundle: true,
    external: RARELY_USED,
    plugins: [onFirstUse],
    write: false,
    metafile: true,
    platform: "node",
    format: "cjs",
    target: "node20",
    mainFields: ["module", "main"],
    // Names stay, because spans record an error's class.
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: "none",
    define: { "import.meta.url": "bundleFile" },
  });
  const code = outputFiles[0]?.text ?? "";
  // It is read as Latin-1, which is faster. esbuild escapes strings, but leaves regular expressions as they are.
  const ascii = code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const lines = [
    `// ${createHash("sha256").update(ascii).digest("hex")}`,
    "// Includes parts of other packages: see dist/THIRD-PARTY-NOTICES.txt.",
    '(function (require, bundleFile) { "use strict"; const module = {};',
    ascii,
    "return module.exports; })",
  ];
  writeFileSync(join(folder, "run-hook.bundle.js"), lines.join("\n"));
  return Object.entries(Object.values(metafile.outputs)[0]?.inputs ?? {}).flatMap(([file, { bytesInOutput }]) =>
    bytesInOutput > 0 ? file : [],
  );
}

/** `import` of one of Node's modules evaluates all its lazy members, such as Web Crypto and the file streams. */
const builtInsAsNeeded: Plugin = {
  name: "built-ins as needed",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: "built-in" }));
    onLoad({ filter: /./, namespace: "built-in" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("${path}");`,
    }));
    onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined));
  },
};

/** Rewrites the module that loads the bundle as one file, without what it imports only on demand. */
export async function inlineLauncher(file: string): Promise<void> {
  const options = { bundle: true, platform: "node", format: "esm", target: "node20", allowOverwrite: true } as const;
  await build({ ...options, absWorkingDir: ROOT, entryPoints: [file], outfile: file, plugins: [builtInsAsNeeded] });
}
