import { join } from "node:path";
import { defineConfig } from "vitest/config";

/** These frameworks need Node 22, and `npm run install:node22` first. */
const NODE_22 = ["test/node22/**/*.test.ts", "packages/adapters/src/{ai-sdk,openai-agents}/**/*.test.ts"];
/** These try hostile input at full size, replace a module, or replay a whole benchmark. Being slow, they have their own script. */
const FAULTS = [
  "test/faults/*.test.ts",
  "bench/*/*.test.ts",
  "packages/core/src/origins/{repetitive-input,large-arguments}.test.ts",
];
/** These generate their cases. `npm test` tries a quarter of them, and the fault tests' script tries all. */
const SCALED = [
  "test/{answer-properties,links-in-chromium,properties,round-trip,serve-counting}.test.ts",
  "test/paths/{other-policy,ways}.test.ts",
  "test/conformance/{gated-run,langchain,langchain-run-start,mcp,messages,wrapper}.test.ts",
  "packages/*/src/**/{bounded-grouper,call-finder,learn-plans,summary-accumulator}.test.ts",
];
/** These need the npm registry and a git checkout. */
const INSTALL = ["test/install/*.test.ts"];
/** These need the real servers, which test/stack/servers.sh builds. */
const STACK = ["test/stack/*.test.ts"];
/** These need Java and pyspark, which .ci/spark installs. */
const SPARK = ["test/spark/*.test.ts"];
/** These need the real coding agents, which test/agents/install.sh installs. */
const AGENTS = ["test/agents/*.test.ts"];
const BUILD_CLI = "test/support/build-cli.ts";

export default defineConfig({
  resolve: {
    alias: { "#load-dialects": join(import.meta.dirname, "packages/transcript/src/spans/bundled-dialects.ts") },
  },
  test: {
    // The default leaves one core idle, which is half of a small machine.
    maxWorkers: "100%",
    projects: [
      {
        extends: true,
        test: {
          name: "main",
          include: ["{packages,bench,test}/**/*.test.ts"],
          exclude: [...NODE_22, ...FAULTS, ...INSTALL, ...STACK, ...SPARK, ...AGENTS],
          testTimeout: 120_000,
          globalSetup: BUILD_CLI,
          provide: { scaleDown: 4 },
          // Loading the source and the frameworks anew for each file takes longer than most files' tests.
          isolate: false,
          setupFiles: "test/support/reset-globals.ts",
        },
      },
      {
        extends: true,
        test: { name: "faults", include: [...FAULTS, ...SCALED], testTimeout: 120_000, globalSetup: BUILD_CLI },
      },
      { extends: true, test: { name: "node22", include: NODE_22, testTimeout: 120_000 } },
      {
        extends: true,
        test: {
          name: "stack",
          include: STACK,
          testTimeout: 300_000,
          hookTimeout: 300_000,
          fileParallelism: false,
          globalSetup: BUILD_CLI,
        },
      },
      {
        extends: true,
        test: {
          name: "agents",
          include: AGENTS,
          testTimeout: 300_000,
          globalSetup: "test/agents/sandbox/build.ts",
        },
      },
      { extends: true, test: { name: "spark", include: SPARK, testTimeout: 300_000, hookTimeout: 120_000 } },
      {
        extends: true,
        test: { name: "install", include: INSTALL, testTimeout: 600_000, globalSetup: "test/install/pack-once.ts" },
      },
    ],
  },
});
