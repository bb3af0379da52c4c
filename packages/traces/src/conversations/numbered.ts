import type { StoredConversation } from "./stored-conversation.js";

/** A benchmark that was run twice gives its runs the same names. Copies are counted from 1. */
export function numbered(run: StoredConversation, copy: number): StoredConversation {
  return copy === 1 ? run : { ...run, id: `${run.id}#${copy}` };
}
