import type { ByteRecord } from "./byte-record.js";
import type { RecordCursor } from "./record-cursor.js";

/** Merges sorted runs of records. A record's bytes are valid only until the next one is asked for. */
export function* mergeSorted(cursors: readonly RecordCursor[]): Iterable<ByteRecord> {
  // A sorted list is already a valid min-heap.
  const heap = cursors.filter((cursor) => cursor.advance()).sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1));
  for (let least = heap[0]; least; least = heap[0]) {
    yield least.take();
    const moved = least.advance() ? least : heap.pop();
    if (moved && heap.length > 0) siftDown(heap, moved);
  }
}

function siftDown(heap: RecordCursor[], cursor: RecordCursor): void {
  let at = 0;
  for (;;) {
    const left = heap[2 * at + 1];
    const right = heap[2 * at + 2];
    const child = left && right && right.sortKey < left.sortKey ? right : left;
    if (!child || cursor.sortKey <= child.sortKey) break;
    heap[at] = child;
    at = 2 * at + (child === left ? 1 : 2);
  }
  heap[at] = cursor;
}
