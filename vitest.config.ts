import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["{packages,bench,test}/**/*.test.ts"], testTimeout: 60_000 },
});
