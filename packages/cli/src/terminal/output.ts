import { plainText } from "../../../analysis/src/index.js";
import { EXIT } from "../exit-codes.js";

const FIRST_WARNINGS = 3;
const LAST_WARNINGS = 7;

/** Exits if standard output fails, as on a full disk. */
export function watchOutput(): void {
  process.stdout.on("error", exitForOutput);
  // With standard error gone there is nowhere to say so, and the data may still be wanted.
  process.stderr.on("error", () => {});
}

/** For a server, which agents depend on: if standard output fails, it warns once and goes on. */
export function outliveOutput(): void {
  process.stdout
    .off("error", exitForOutput)
    .on("error", () => {})
    .once("error", ({ message }: Error) => printWarnings([`stopped calls can't be printed: ${message}`]));
}

function exitForOutput({ code, message }: NodeJS.ErrnoException): void {
  // A pipe that closes early, as `head`'s does, isn't a failure.
  if (code === "EPIPE" || code === "ECONNRESET") return;
  process.stderr.write(`error: standard output can't be written: ${message}\n`);
  process.exit(EXIT.trouble);
}

/** Writes to standard output and waits until it is taken, so a slow reader slows the work. False once it is closed. */
export function print(text: string): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
}

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) process.stderr.write(`warning: ${plainText(warning)}\n`);
}

/** Shortens a long list to its first and last few, with a count between. The last are about the input as a whole. */
export function fewWarnings(warnings: readonly string[], howToSeeAll: string): readonly string[] {
  const between = warnings.length - FIRST_WARNINGS - LAST_WARNINGS;
  if (between < 2) return warnings;
  const note = `${between} more warnings; ${howToSeeAll}`;
  return [...warnings.slice(0, FIRST_WARNINGS), note, ...warnings.slice(-LAST_WARNINGS)];
}
