import { extname } from "node:path";
import { SpareThreads } from "../threads/spare-threads.js";
import { ThreadPool } from "../threads/thread-pool.js";
import type { ReceiverTasks } from "./receiver-worker.js";

export type ReceiverPool = ThreadPool<ReceiverTasks>;

/** The script is beside this file and of its kind, in the source, in the build and in a bundle. */
const SCRIPT = new URL(`receiver-worker${extname(import.meta.url)}`, import.meta.url);
/** A thread keeps nothing from one task to the next that matters, so any pool can use it. */
const spare = new SpareThreads(SCRIPT);

export function receiverPool(threads: number, taskMillis: number): ReceiverPool {
  return new ThreadPool({ spare, threads, taskMillis });
}
