import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "main",
          include: ["{packages,bench,test}/**/*.test.ts"],
          exclude: ["test/install/**"],
          testTimeout: 120_000,
        },
      },
      // Apart, because it needs the npm registry and a git checkout.
      { test: { name: "install", include: ["test/install/*.test.ts"], testTimeout: 600_000 } },
    ],
  },
});
