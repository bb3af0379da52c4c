import { PassThrough } from "node:stream";
import { afterEach, expect, test, vi } from "vitest";
import { ProgressBar } from "./progress-bar.js";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

function shown(isTTY: boolean, afterMillis: number): string {
  vi.useFakeTimers();
  vi.stubEnv("TERM", "xterm");
  const stream = Object.assign(new PassThrough(), { isTTY });
  const bar = new ProgressBar(stream);
  vi.advanceTimersByTime(afterMillis);
  bar.update({ bytesRead: 1e6, totalBytes: 4e6, conversations: 3 });
  bar.clear();
  return String(stream.read() ?? "");
}

test("the bar shows only at a terminal, and only on long work", () => {
  expect(shown(true, 1000)).toContain("25% 1.0 MB, 3 conversations");
  expect(shown(true, 10)).toBe("");
  expect(shown(false, 1000)).toBe("");
});
