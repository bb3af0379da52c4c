import { expect, it } from "vitest";
import { Spool } from "./spool.js";

it.each([0, 300, 1_000_000])("gives every conversation back in order, twice, with %i bytes of memory", (memory) => {
  const conversations = Array.from({ length: 9 }, (_, at) => ({
    id: `c${at}`,
    steps: [{ kind: "input", role: "user", content: at % 2 ? "é".repeat(50 * at) : undefined }],
  }));
  const spool = new Spool(memory);
  for (const conversation of conversations) spool.add(conversation);
  expect([[...spool], [...spool]]).toStrictEqual([conversations, conversations]);
  spool.close();
});
