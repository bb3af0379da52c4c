import { expect, test } from "vitest";
import { Histories, messagesOf } from "./histories.js";

test("a history that every turn repeats is kept once", () => {
  const histories = new Histories();
  const upTo = (length: number) => Array.from({ length }, (_, at) => ({ role: "user" as const, content: `m${at}` }));
  const all = Array.from({ length: 50 }, (_, at) => histories.add(upTo(at + 1)));
  expect(new Set(all.flatMap(messagesOf)).size).toBe(50);
  expect(all[49]?.before).toBe(all[48]);
  expect(messagesOf(all[49])).toEqual(upTo(50));
});
