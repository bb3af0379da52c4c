// Copies the OpenTelemetry SDK into the built modules of the commands that use it. As a dependency, its peer range would
// hold every app that installs spangate to an API below 1.10.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";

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

const folders = Object.keys(metafile.inputs).flatMap(
  (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
);
const packagesByLicence = new Map<string, string>();
for (const folder of new Set(folders.sort())) {
  const { name, version, author } = JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
  const licence = readFileSync(join(ROOT, folder, "LICENSE"), "utf8");
  packagesByLicence.set(licence, `${packagesByLicence.get(licence) ?? ""}${name} ${version}, by ${author}\n`);
}
const notices = [...packagesByLicence].map(([licence, packages]) => `${packages}\n${licence}`);
writeFileSync(join(ROOT, NOTICES), notices.join("\n\n"));
