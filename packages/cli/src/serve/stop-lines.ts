import type { ReplayLine } from "../../../analysis/src/index.js";
import { renderJson } from "../render/plain-text.js";

/** Lines that nobody has read yet. Past this, new ones are dropped, and the metrics still count them. */
const MAX_UNREAD_BYTES = 2 ** 24;

/** Prints a server's line for a stopped call, and never waits for the reader. */
export function printStop(line: ReplayLine): void {
  if (process.stdout.writableLength < MAX_UNREAD_BYTES) process.stdout.write(renderJson(line));
}
