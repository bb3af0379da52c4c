import type { RetrievalObservation } from "../../../transcript/src/index.js";

const MAX_PENDING = 200;

interface Pending<Span> {
  readonly seen: RetrievalObservation;
  readonly ancestors: readonly Span[];
  /** The tool whose result covers it. */
  readonly tool: Span | undefined;
}

/**
 * A trace's retrievals that nothing has read yet. They wait here, because a span round them may only say at its end
 * that it is a tool or a retrieval, and because often only a later span has the conversation's id.
 */
export class PendingRetrievals<Span> {
  #pending: Pending<Span>[] = [];

  add(span: Span, retrieval: Pending<Span>): void {
    const { seen } = retrieval;
    // Nested retrievals are one, and the outermost that shows its documents says what was handed on.
    if ((seen.content ?? seen.partial) !== undefined) this.dropInside(span);
    else if (this.#pending.some(({ ancestors }) => ancestors.includes(span))) return;
    if (this.#pending.length < MAX_PENDING) this.#pending.push(retrieval);
    else this.#pending[MAX_PENDING] = { seen: { kind: "retrieval", name: seen.name }, ancestors: [], tool: undefined };
  }

  dropInside(span: Span): void {
    this.#pending = this.#pending.filter(({ ancestors }) => !ancestors.includes(span));
  }

  /** Those outside any tool, and those in a tool inside which an agent now acts, before the tool has a result. */
  take(actsInside: (tool: Span) => boolean = () => false): RetrievalObservation[] {
    const isDue = ({ tool }: Pending<Span>): boolean => tool === undefined || actsInside(tool);
    const due = this.#pending.filter(isDue);
    this.#pending = this.#pending.filter((each) => !isDue(each));
    return due.map(({ seen }) => seen);
  }
}
