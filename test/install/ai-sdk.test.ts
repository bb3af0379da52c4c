import { spawnSync } from "node:child_process";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { describe, expect, it } from "vitest";
import { asTested, createApp, pack, root, run } from "./apps.js";

const PROTECT = `
import { createGate } from "spangate";
import { protect } from "spangate/ai-sdk";
protect(createGate({ policy: { version: 1 } }), { model: "any" });
`;

function expectRefusal(app: string, major: number): void {
  writeFileSync(join(app, "protect.js"), PROTECT);
  const { status, stderr } = spawnSync("node", ["protect.js"], { cwd: app, encoding: "utf8" });
  expect(stderr).toContain(`Error: spangate/ai-sdk supports ai ^7.1.0, but found ${major}.`);
  expect(status).toBe(1);
}

describe("installed from a tarball beside ai 6", () => {
  const app = createApp("ai-6");

  it("installs with no conflict, and the command runs", () => {
    run(app, "npm", "install", "ai@6");
    expect(run(app, "npm", "install", pack())).not.toContain("ERESOLVE");
    expect(run(app, "npx", "--no", "spangate", "demo", "--out", "demo")).toContain("spangate stopped send_email");
  });

  it("spangate/ai-sdk refuses that version", () => expectRefusal(app, 6));
});

it("spangate/ai-sdk refuses ai 4 in the same words, though that lacks exports which it uses", () => {
  const app = createApp("ai-4");
  run(app, "npm", "install", "ai@4", "zod@3", pack());
  expectRefusal(app, 4);
});

it.runIf(process.env.SPANGATE_TEST_SDK === "3")("from a tarball, spangate/ai-sdk works in a bundle", async () => {
  const app = createApp("ai-bundled");
  run(app, "npm", "install", pack(), ...["ai", "zod"].map(asTested));
  for (const file of ["ai-sdk.ts", "policy.yaml"]) copyFileSync(join(root, "examples", file), join(app, file));
  await build({
    absWorkingDir: app,
    entryPoints: ["ai-sdk.ts"],
    outfile: "bundle.js",
    bundle: true,
    platform: "node",
    format: "esm",
    // What any bundle in this format needs for its CommonJS packages.
    banner: {
      js: 'import { createRequire as requireIn } from "node:module"; const require = requireIn(import.meta.url);',
    },
  });
  rmSync(join(app, "node_modules"), { recursive: true });
  expect(run(app, "node", "bundle.js")).toBe('stopped {"to":"eve@evil.test"}\nsent to ann@example.com\n');
});
