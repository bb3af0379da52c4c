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

test("a table goes stale when prompts stop extending each other, however long one of them is", () => {
  const histories = new Histories();
  const turns = Array.from({ length: 500 }, (_, at) => ({ role: "user" as const, content: `m${at}` }));
  const sendAt = (time: number) => histories.add([{ role: "system", content: `It is ${time}` }, ...turns]);
  sendAt(1);
  sendAt(1);
  expect(histories).toMatchObject({ size: 501, isMostlyStale: false });
  sendAt(2);
  sendAt(3);
  expect(histories).toMatchObject({ size: 1503, isMostlyStale: true });
});
