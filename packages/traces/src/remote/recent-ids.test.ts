import { expect, it } from "vitest";
import { RecentIds } from "./recent-ids.js";

it("forgets the ids that have gone longest unseen", () => {
  const ids = new RecentIds();
  const range = (from: number) => Array.from({ length: 150_000 }, (_, at) => from + at);
  ids.keepNew(range(0), String);
  expect(ids.keepNew([0, -1], String)).toEqual([-1]);
  ids.keepNew(range(150_000), String);
  expect(ids.keepNew([0, 1, 149_999], String)).toEqual([1]);
});
