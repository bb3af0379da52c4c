import { writeSync } from "node:fs";
import { InputError } from "../../../analysis/src/index.js";
import type { Sink } from "../../../traces/src/index.js";

const BUFFER_CHARACTERS = 1 << 16;
const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));

/**
 * Prints the records of a `shuffle` stage as lines of `STREAM<tab>RECORD`. A stage never yields to the event loop, so
 * writes must block, or they would pile up in memory.
 */
export async function withRecordOutput(work: (sink: Sink) => void | Promise<void>): Promise<void> {
  let pending = "";
  await work((stream, line) => {
    pending += `${stream}\t${line}\n`;
    if (pending.length < BUFFER_CHARACTERS) return;
    write(pending);
    pending = "";
  });
  write(pending);
}

function write(text: string): void {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; ) {
    try {
      at += writeSync(process.stdout.fd, bytes, at);
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code !== "EAGAIN") throw new InputError(`standard output can't be written: ${message}`);
      // The pipe is full, and Node has made it non-blocking.
      Atomics.wait(NEVER_SET, 0, 0, 1);
    }
  }
}
