import { Argument } from "commander";
import { type ConversationStream, readConversations } from "../../../analysis/src/index.js";
import { ProgressBar } from "../terminal/progress-bar.js";

export function inputsArgument(): Argument {
  return new Argument("<input...>", "files, folders, globs, or - for standard input; the format is told by content");
}

/** Does the work on the inputs' conversations, with a progress bar that is gone by the time it ends or fails. */
export async function withConversations<Result>(
  inputs: readonly string[],
  work: (conversations: ConversationStream, progress: ProgressBar) => Promise<Result>,
): Promise<Result> {
  const progress = new ProgressBar();
  try {
    return await work(readConversations({ inputs, onProgress: (read) => progress.update(read) }), progress);
  } finally {
    progress.clear();
  }
}
