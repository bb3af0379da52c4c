import { expect, it } from "vitest";
import { digest, LIMITS } from "../../../core/src/index.js";
import { ShuffledSpool } from "./shuffled-spool.js";

// Enough for some hashes to start alike.
const conversations = Array.from({ length: 1000 }, (_, at) => ({
  id: `c${at}`,
  steps: [{ kind: "input", role: "user", content: at % 2 ? "é".repeat(at) : undefined }],
}));

it.each([0, 3000, 10_000_000])(
  "gives every item back in the order of hashes, twice, with %i bytes of memory",
  (memory) => {
    const expected = conversations.toSorted((a, b) => (digest(a.id, 16) < digest(b.id, 16) ? -1 : 1));
    const spool = new ShuffledSpool(memory);
    for (const conversation of conversations) spool.add(conversation);
    expect([[...spool], [...spool]]).toStrictEqual([expected, expected]);
    spool.close();
  },
);

it("keeps the order of items with the same id", () => {
  const items = [1, 2, 3].map((copy) => ({ id: "c", copy }));
  const spool = new ShuffledSpool();
  for (const item of items) spool.add(item);
  expect([...spool]).toEqual(items);
});

it.each([2500, 20_000])("keeps an item that is nested %i deep, as far down as the gate reads", (depth) => {
  const nested = (levels: number) => Array.from({ length: levels }).reduce((inner) => ({ inner }), expect.anything());
  const spool = new ShuffledSpool();
  const item = {
    id: "c",
    to: "ann@example.com",
    deep: JSON.parse(`${'{"inner":'.repeat(depth)}1${"}".repeat(depth)}`),
  };
  spool.add(item);
  expect([...spool]).toEqual([{ ...item, deep: nested(LIMITS.contentDepth + 1) }]);
});
