import type { Approval } from "../settings/options.js";

/** The questions that a conversation has put to the gate's approver, and that have no answer yet. */
export class OpenQuestions {
  readonly #byTool = new Map<string, Set<Promise<Approval>>>();

  /** The answer to the oldest open question about this tool. */
  about(tool: string): Promise<Approval> | undefined {
    const [oldest] = this.#byTool.get(tool) ?? [];
    return oldest;
  }

  /** `answer` must not reject. */
  add(tool: string, answer: Promise<Approval>): void {
    const open = this.#byTool.get(tool) ?? new Set();
    this.#byTool.set(tool, open.add(answer));
    void answer.then(() => {
      open.delete(answer);
      if (open.size === 0) this.#byTool.delete(tool);
    });
  }
}
