import { keptIn } from "../../../core/src/index.js";
import type { ToolUse } from "./lesson.js";

/** Values and words are learned from this many conversations for each tool. */
export const SAMPLE_SIZE = 2000;
/** The samples of all tools share about this much memory. */
const MAX_BYTES = 80 * 1024 * 1024;
const OBJECT_BYTES = 250;

/**
 * The first uses of each tool. Where they outgrow memory, as with hundreds of tools or very long values, every tool's
 * sample gets smaller. A tool that few conversations call keeps all of its uses.
 */
export class UseSamples {
  readonly byTool = new Map<string, ToolUse[]>();
  /** The most that one tool keeps. */
  size = SAMPLE_SIZE;
  #bytes = 0;

  hasRoomFor(tool: string): boolean {
    return (this.byTool.get(tool)?.length ?? 0) < this.size;
  }

  add(tool: string, use: ToolUse): void {
    if (!this.hasRoomFor(tool)) return;
    // A copy, since a link that was cut out of a long text would keep all of that text in memory.
    const [values, tried] = structuredClone([use.values, use.tried] as const);
    keptIn(this.byTool, tool, () => []).push({ ...use, values, tried });
    this.#bytes += bytesOf(use);
    while (this.#bytes > MAX_BYTES && this.size > 1) this.#shrink();
  }

  #shrink(): void {
    this.size = Math.floor(0.8 * this.size);
    for (const uses of this.byTool.values()) for (const use of uses.splice(this.size)) this.#bytes -= bytesOf(use);
  }
}

/** A character takes up to two bytes. A request is also kept as a list of words, and a link in another spelling. */
function bytesOf({ conversation, values, tried }: ToolUse): number {
  const ofValues = [...values, ...tried].reduce((sum, { value }) => sum + OBJECT_BYTES + 4 * value.text.length, 0);
  return OBJECT_BYTES + 4 * conversation.text.length + ofValues;
}
