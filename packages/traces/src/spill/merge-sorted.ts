import type { ByteRecord } from "./byte-record.js";
import type { RecordCursor } from "./record-cursor.js";

/** The records of sorted runs, in one order. Each is good until the next is asked for. */
export function* mergeSorted(cursors: readonly RecordCursor[]): Iterable<ByteRecord> {
  // A sorted list is a heap.
  const heap = cursors.filter((cursor) => cursor.advance()).sort((a, b) => (a.head < b.head ? -1 : 1));
  for (let least = heap[0]; least; least = heap[0]) {
    yield least.take();
    const moved = least.advance() ? least : heap.pop();
    if (moved && heap.length > 0) sink(heap, moved);
  }
}

function sink(heap: RecordCursor[], cursor: RecordCursor): void {
  let at = 0;
  for (;;) {
    const left = heap[2 * at + 1];
    const right = heap[2 * at + 2];
    const child = left && right && right.head < left.head ? right : left;
    if (!child || cursor.head <= child.head) break;
    heap[at] = child;
    at = 2 * at + (child === left ? 1 : 2);
  }
  heap[at] = cursor;
}
