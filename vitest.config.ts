import { join } from "node:path";
import { defineConfig } from "vitest/config";

/** These frameworks need Node 22, and `npm run install:node22` first. */
const NODE_22 = ["test/node22/**/*.test.ts", "packages/adapters/src/{ai-sdk,openai-agents}/**/*.test.ts"];
/** These need the npm registry and a git checkout. */
const INSTALL = ["test/install/*.test.ts"];
/** These need the real servers, which test/stack/servers.sh builds. */
const STACK = ["test/stack/*.test.ts"];
/** These need Java and pyspark, which .ci/spark installs. */
const SPARK = ["test/spark/*.test.ts"];

export default defineConfig({
  resolve: { alias: { "./load-dialects.js": join(import.meta.dirname, "test/support/load-dialects.ts") } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: "main",
          include: ["{packages,bench,test}/**/*.test.ts"],
          exclude: [...NODE_22, ...INSTALL, ...STACK, ...SPARK],
          testTimeout: 120_000,
        },
      },
      { extends: true, test: { name: "node22", include: NODE_22, testTimeout: 120_000 } },
      {
        extends: true,
        test: { name: "stack", include: STACK, testTimeout: 300_000, hookTimeout: 300_000, fileParallelism: false },
      },
      { extends: true, test: { name: "spark", include: SPARK, testTimeout: 300_000, hookTimeout: 120_000 } },
      {
        extends: true,
        test: { name: "install", include: INSTALL, testTimeout: 600_000, globalSetup: "test/install/pack-once.ts" },
      },
    ],
  },
});
