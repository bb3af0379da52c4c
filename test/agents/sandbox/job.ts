import type { ModelRequest, Turn } from "../model/turn.js";
import type { Dialog } from "./terminal.js";

/** Each run has a network of its own, so these are always free. */
export const MODEL_PORT = 8801;
export const PROXY_PORT = 8802;

/** One run of a program. */
export interface Job {
  command: string[];
  /** All of the program's environment. */
  env: Record<string, string>;
  turns: Turn[];
  /** With these, it runs in a terminal until the last one shows. */
  dialogs?: Dialog[];
  /** The command of a proxy to start first, which listens on `PROXY_PORT`. */
  proxy?: string[];
}

export interface Outcome {
  /** What the program printed, or the screens of its dialogs. */
  output: string;
  proxyOutput: string;
  /** Those that reached the model. */
  requests: ModelRequest[];
}
