import { EventError } from "../../../adapters/src/index.js";

const MAX_MEBIBYTES = 64;

/** All of standard input, or why it can't be had. */
export function readInput(timeoutMillis: number): Promise<string | EventError> {
  const { stdin } = process;
  if (stdin.isTTY) return Promise.resolve(new EventError("an agent sends it on standard input; see hook install"));
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const refuse = (cause: string): void => resolve(new EventError(cause));
    setTimeout(refuse, timeoutMillis, "standard input didn't end in time").unref();
    stdin.on("error", () => refuse("standard input can't be read"));
    // Read to the end even past the limit, because an agent takes a closed pipe for a crashed hook.
    stdin.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_MEBIBYTES * 2 ** 20) chunks.push(chunk);
    });
    stdin.on("end", () => {
      if (size > MAX_MEBIBYTES * 2 ** 20) refuse(`it is larger than ${MAX_MEBIBYTES} MiB`);
      else resolve(new TextDecoder().decode(Buffer.concat(chunks)));
    });
  });
}
