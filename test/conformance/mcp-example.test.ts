import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";

it("the MCP example sends to the user's address alone", async () => {
  const cwd = join(import.meta.dirname, "../..");
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", "examples/mcp.ts"], { cwd });
  expect(stdout).toMatch(/^read_email: .*\nsend_email: sent to ann@example\.com\nsend_email: A security policy .*\n$/);
});
