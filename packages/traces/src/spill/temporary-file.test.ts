import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { InputWarnings } from "../input/input-warnings.js";
import { readFile } from "../input/read-file.js";

afterEach(() => vi.unstubAllEnvs());

test("a temporary file that fails as a large object is parsed ends the reading, and is no mere warning", async () => {
  async function* bytes() {
    yield Buffer.from(`{"prompts":[\n${`"${"x".repeat(1e5)}",\n`.repeat(180)}`);
    vi.stubEnv("TMPDIR", join(tmpdir(), "no such folder"));
    yield Buffer.from('""]}\n');
  }
  const batches = readFile("file", bytes(), new InputWarnings())[Symbol.asyncIterator]();
  await expect(batches.next()).rejects.toThrow("needs temporary files here, but the folder doesn't exist");
});
