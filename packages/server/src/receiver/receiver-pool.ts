import { extname } from "node:path";
import { SpareThreads } from "../threads/spare-threads.js";
import { ThreadPool } from "../threads/thread-pool.js";
import type { ReceiverTasks } from "./receiver-worker.js";

/** The script is in this file's folder and has its extension, in the source, in the build and in a bundle. */
const SCRIPT = new URL(`receiver-worker${extname(import.meta.url)}`, import.meta.url);

/**
 * Small tasks keep threads of their own, or they would have to wait for a new one whenever a large task took theirs.
 */
const SPARE = {
  "small bodies": new SpareThreads(SCRIPT),
  "small conversations": new SpareThreads(SCRIPT),
  large: new SpareThreads(SCRIPT),
};

export function receiverPool(use: keyof typeof SPARE, threads: number, taskMillis: number): ThreadPool<ReceiverTasks> {
  return new ThreadPool({ spare: SPARE[use], threads, taskMillis });
}
