import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, buildSync } from "esbuild";
import { beforeAll, expect, it } from "vitest";
import { asTested, createApp, pack, run } from "./apps.js";

// docs/compatibility.md claims these runtimes, at these versions.
const RUNTIMES = ["bun@1.5.0", "deno@2.9.6", "workerd@1.20261217.1"];

const IMPORTS = `
import * as spangate from "spangate";
import * as sdk from "@opentelemetry/sdk-trace-base";
import { runAgent } from "./agent.mjs";`;
const PROGRAMS = {
  "import.mjs": `${IMPORTS}\nrunAgent(spangate, sdk).then(console.log);`,
  "require.cjs": `require("./agent.mjs").runAgent(require("spangate"), require("@opentelemetry/sdk-trace-base")).then(console.log);`,
  "handler.mjs": `${IMPORTS}\nexport default { test: async () => console.log(await runAgent(spangate, sdk)) };`,
};
const EXPECTED = {
  sent: { toAnn: "sent", toEve: "origin", withImage: "origin" },
  recorded: ["allow", "block", "block"],
  seen: ["send_email: block"],
};

let app: string;
beforeAll(() => {
  app = createApp("runtimes");
  const sdk = ["@opentelemetry/api", "@opentelemetry/sdk-trace-base"].map(asTested);
  run(app, "npm", "install", pack(), ...sdk, ...RUNTIMES);
  cpSync(join(import.meta.dirname, "runtimes"), app, { recursive: true });
  for (const [name, text] of Object.entries(PROGRAMS)) writeFileSync(join(app, name), text);
}, 600_000);

const installed = (name: string) => join(app, "node_modules/.bin", name);
const resultIn = (output: string) => JSON.parse(/\{"sent".*\}/.exec(output)?.[0] ?? JSON.stringify(output));

/** Into a folder with no node_modules, so that a module that the bundle lacks can't be found. */
function bundled(program: string, name: string, options: BuildOptions): string {
  const folder = createApp("bundle");
  buildSync({ entryPoints: [join(app, program)], outfile: join(folder, name), bundle: true, ...options });
  return folder;
}

it.each(["import.mjs", "require.cjs"])("Node runs %s", (program) => {
  expect(resultIn(run(app, "node", program))).toEqual(EXPECTED);
});

it.each([
  // The OpenTelemetry SDK is CommonJS, and needs a `require` in an ES module.
  ["esm", "bundle.mjs", 'const require = (await import("node:module")).createRequire(import.meta.url);'],
  ["cjs", "bundle.cjs", ""],
] as const)("Node runs a minified esbuild bundle in the format %s", (format, name, js) => {
  const folder = bundled("import.mjs", name, {
    platform: "node",
    format,
    banner: { js },
    minify: true,
    logLevel: "error",
  });
  expect(resultIn(run(folder, "node", name))).toEqual(EXPECTED);
});

it("Bun runs it", () => {
  expect(resultIn(run(app, installed("bun"), "--no-install", "import.mjs"))).toEqual(EXPECTED);
});

it("Deno runs it, with no access to the network", () => {
  const deno = ["DENO_NO_UPDATE_CHECK=1", installed("deno"), "run", "--allow-read", "--allow-env", "import.mjs"];
  expect(resultIn(run(app, "env", ...deno))).toEqual(EXPECTED);
});

it("workerd runs a bundle that is made with Wrangler's conditions", () => {
  const conditions = ["workerd", "worker", "browser"];
  const folder = bundled("handler.mjs", "worker.js", { format: "esm", conditions, external: ["node:*"] });
  cpSync(join(app, "workerd.capnp"), join(folder, "workerd.capnp"));
  expect(resultIn(run(folder, installed("workerd"), "test", "workerd.capnp"))).toEqual(EXPECTED);
});
