interface Head {
  line: string;
  readonly rest: Iterator<string>;
}

/** The lines of sorted sources, in one order. */
export function* mergeSorted(sources: readonly Iterable<string>[]): Iterable<string> {
  const heap: Head[] = [];
  for (const source of sources) {
    const rest = source[Symbol.iterator]();
    const first = rest.next();
    if (!first.done) heap.push({ line: first.value, rest });
  }
  // A sorted list is a heap.
  heap.sort((a, b) => (a.line < b.line ? -1 : 1));
  for (let least = heap[0]; least; least = heap[0]) {
    yield least.line;
    const next = least.rest.next();
    if (!next.done) least.line = next.value;
    const moved = next.done ? heap.pop() : least;
    if (moved && heap.length > 0) sink(heap, moved);
  }
}

function sink(heap: Head[], head: Head): void {
  let at = 0;
  for (;;) {
    const left = heap[2 * at + 1];
    const right = heap[2 * at + 2];
    const child = left && right && right.line < left.line ? right : left;
    if (!child || head.line <= child.line) break;
    heap[at] = child;
    at = 2 * at + (child === left ? 1 : 2);
  }
  heap[at] = head;
}
