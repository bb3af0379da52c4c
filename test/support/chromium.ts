import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

/** Without `chromium` on PATH a test skips, except in CI, where it fails. */
export const skipWithoutChromium = !executablePath && !process.env.CI;

export function launchChromium(): Promise<Browser> {
  if (!executablePath) throw new Error("chromium isn't on PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
