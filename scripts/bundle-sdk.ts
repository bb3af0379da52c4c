// Copies the OpenTelemetry SDK into the built modules of the commands that use it. As a dependency, its peer range would
// hold every app that installs spangate to an API below 1.10.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { bundleHook, inlineLauncher } from "./bundle-hook.js";

const ROOT = join(import.meta.dirname, "..");
const NOTICES = "dist/THIRD-PARTY-NOTICES.txt";
const SDK_USERS = ["demo/record", "telemetry/prometheus-page", "telemetry/start-telemetry"].map(
  (module) => `dist/cli/src/${module}.js`,
);
const BANNER = `// Includes parts of other packages: see ${NOTICES}.
import { createRequire } from "node:module";
const require = createRequire(import.meta.url);`;

/** Our own modules stay single, so that `instanceof` holds across them. */
const onlyTheSdk: Plugin = {
  name: "only the SDK",
  setup({ onResolve }) {
    const ours = SDK_USERS.map((module) => join(ROOT, module));
    onResolve({ filter: /./ }, ({ path, importer }) =>
      ours.includes(importer) && !path.startsWith("@opentelemetry/") ? { external: true } : undefined,
    );
  },
};

const { metafile } = await build({
  absWorkingDir: ROOT,
  entryPoints: SDK_USERS,
  outdir: "dist",
  outbase: "dist",
  allowOverwrite: true,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  // Unused code can be dropped only from the packages' ES module builds.
  mainFields: ["module", "main"],
  external: ["@opentelemetry/api"],
  plugins: [onlyTheSdk],
  banner: { js: BANNER },
  metafile: true,
});

const inHook = await bundleHook(join(ROOT, "dist/cli/src/hook/run-hook.js"), join(ROOT, "dist/cli/src/hook"));
await inlineLauncher(join(ROOT, "dist/cli/src/hook/launch.js"));

const folders = [...Object.keys(metafile.inputs), ...inHook].flatMap(
  (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
);
const licenceIn = (folder: string): string =>
  readdirSync(join(ROOT, folder)).find((name) => /^licen[cs]e/i.test(name)) ?? "LICENSE";
const packagesByLicence = new Map<string, string>();
for (const folder of new Set(folders.sort())) {
  const { name, version, author } = JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
  const licence = readFileSync(join(ROOT, folder, licenceIn(folder)), "utf8");
  const by = author ? `, by ${author.name ?? author}` : "";
  packagesByLicence.set(licence, `${packagesByLicence.get(licence) ?? ""}${name} ${version}${by}\n`);
}
const notices = [...packagesByLicence].map(([licence, packages]) => `${packages}\n${licence}`);
writeFileSync(join(ROOT, NOTICES), notices.join("\n\n"));
