import type { ReplayLine } from "../../../analysis/src/index.js";
import { renderJson } from "../render/plain-text.js";
import { printWarnings } from "../terminal/output.js";

/**
 * How much output may wait for a slow reader. Past this, new lines are dropped, though the metrics still count them.
 */
const MAX_UNREAD_BYTES = 2 ** 24;
const LAST_LINES_MILLIS = 1000;

/** Prints a server's line for a stopped call, and never waits for the reader. */
export function printStop(line: ReplayLine): void {
  if (process.stdout.writableLength < MAX_UNREAD_BYTES) process.stdout.write(renderJson(line));
}

/** Call it once the server has stopped. Lines that wait in a pipe that nobody reads would keep the process alive for ever. */
export function exitDespiteUnreadLines(): void {
  if (process.stdout.writableLength === 0) return;
  setTimeout(() => {
    printWarnings(["the last lines of stopped calls are lost, since standard output isn't being read"]);
    process.exit();
  }, LAST_LINES_MILLIS).unref();
}
