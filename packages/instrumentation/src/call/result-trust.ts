import type { ResultMark } from "../../../transcript/src/index.js";
import type { ConversationState } from "../state/conversation-state.js";

/** What happened while one tool ran that lowers the trust in its result. Each flag is only ever set, never cleared. */
export class ResultTrust {
  /** A model or a client wrote the result, and not the tool. No value gets an origin from it. */
  hearsay = false;
  /** The result is a source, whatever the policy says of its tool. */
  tainted = false;
  /** The tool threw. */
  failed = false;

  // A message history shows only the outer call, so the result's mark has to tell of the calls inside its tool.

  /** A source was recorded inside the tool, as by a wrapped tool that it called. */
  enclosesSource = false;
  /** An exposed call inside the tool wrote to a state key. */
  enclosesWrite = false;
  /** A call inside the tool may have read private data, or counts towards a `maxCalls`. */
  enclosesChecked = false;

  /** The agents inside the tool that read a source. Undefined stands for any that the gate doesn't follow. */
  #readers: Set<ConversationState | undefined> | undefined;

  /** Notes that an agent inside the tool read a source, which taints the result. */
  taintBy(reader: ConversationState | undefined): void {
    this.tainted = true;
    this.#readers = (this.#readers ?? new Set()).add(reader);
  }

  /** Whether the prompt of `agent`, which runs inside the tool, may repeat a source that was read for the result. */
  mayPassSourceTo(agent: ConversationState): boolean {
    // Until its first turn, an agent's own sources are what the host handed in, such as a page for its prompt.
    const isOnlyReader = this.#readers?.size === 1 && this.#readers.has(agent) && agent.engine.log.turns === 0;
    return this.tainted && !isOnlyReader;
  }

  /** What a stored history must remember of the result, if anything. See `metadataOf`. */
  get mark(): ResultMark | undefined {
    const isSource = this.tainted || this.enclosesSource;
    // With no model and no source inside the tool, what it stored came from the call's arguments, which a history has.
    if (this.enclosesChecked || (this.enclosesWrite && (isSource || this.hearsay))) return "stored";
    if (isSource) return "source";
    if (this.failed) return "error";
    return this.hearsay ? "hearsay" : undefined;
  }
}
