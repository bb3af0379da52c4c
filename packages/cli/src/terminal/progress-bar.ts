import { SingleBar } from "cli-progress";
import { countOf } from "../../../core/src/index.js";
import type { ReadProgress } from "../../../traces/src/index.js";

const DELAY_MILLIS = 500;

/** Shows how far the reading is, at a terminal, once the work has been silent for a while. */
export class ProgressBar {
  readonly #stream: NodeJS.WritableStream & { readonly isTTY?: boolean };
  #bar: SingleBar | undefined;
  #silentSince = performance.now();

  constructor(stream: NodeJS.WritableStream & { readonly isTTY?: boolean } = process.stderr) {
    this.#stream = stream;
  }

  update({ bytesRead, totalBytes, conversations }: ReadProgress): void {
    if (!this.#stream.isTTY || process.env.TERM === "dumb") return;
    if (performance.now() - this.#silentSince < DELAY_MILLIS) return;
    const payload = { status: `${(bytesRead / 1e6).toFixed(1)} MB, ${countOf(conversations, "conversation")}` };
    if (this.#bar) {
      this.#bar.update(bytesRead, payload);
      return;
    }
    this.#bar = new SingleBar({
      stream: this.#stream,
      format: totalBytes === undefined ? "reading {status}" : "reading [{bar}] {percentage}% {status}",
      barsize: 24,
      clearOnComplete: true,
      // Otherwise it turns the terminal's wrapping off, and Ctrl-C would leave it so.
      linewrap: true,
    });
    this.#bar.start(totalBytes ?? Number.MAX_SAFE_INTEGER, bytesRead, payload);
  }

  /** Makes way for other output. */
  clear(): void {
    this.#bar?.stop();
    this.#bar = undefined;
    this.#silentSince = performance.now();
  }
}
