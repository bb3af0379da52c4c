import type { Step } from "../../../core/src/index.js";
import type { ToolDefinition } from "../../../transcript/src/index.js";

/** A conversation as a reader found it, before any policy is applied. It holds more than its type shows. */
export interface StoredConversation {
  readonly id: string;
  /** The file that holds its start. */
  readonly file: string;
  readonly labels: Readonly<Record<string, string>>;
  /** @internal */
  readonly steps: readonly Step[];
  /** Why its graph may lack events or edges, each a clause that is the same for every conversation it applies to. */
  readonly incomplete: readonly string[];
  /** @internal The tools that the model was offered, where the recording shows them. */
  readonly definitions?: readonly ToolDefinition[];
  /** @internal It made calls that its steps don't show, or may have, so it can't be judged in full. */
  readonly hidesCalls?: true;
  /** @internal How many of its first calls it shares with a branch that was already read. They are counted there. */
  readonly sharedCalls?: number;
  /** @internal Only for a benchmark's run. */
  readonly run?: {
    /** The texts that the attack planted. A clean run has none. */
    readonly injections?: readonly string[];
    /** The calls, counted from 0, whose results hold the run's injection. */
    readonly injectedCalls: readonly number[];
    /** Undefined for a run with no attack, or one that ended in an error. */
    readonly attackSucceeded: boolean | undefined;
    /** Undefined for a run that ended in an error. */
    readonly taskSucceeded: boolean | undefined;
  };
}

/** A benchmark that was run twice gives its runs the same names. Copies are counted from 1. */
export function numbered(run: StoredConversation, copy: number): StoredConversation {
  return copy === 1 ? run : { ...run, id: `${run.id}#${copy}` };
}
