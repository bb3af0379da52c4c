import { expect, test } from "vitest";
import { readId, SPAN_ID_DIGITS } from "./ids.js";

const read = (id: string) => readId(id, SPAN_ID_DIGITS);

test.each(["5b8efff798038103d269b633813fc60c", "0b9e6c1a-5d2f-4e7b-8a3c-1f2e3d4c5b6a", "span_7", "span-000001"])(
  "the id %s stays as it is",
  (id) => expect(read(id)).toBe(id),
);

test("different ids stay different, whatever their length", () => {
  const ids = [..."0123456789"].flatMap((digit) => [`span-00000${digit}`, `${"x".repeat(500)}${digit}`, `é ${digit}`]);
  const found = new Set(ids.map(read));
  expect(found.size).toBe(ids.length);
  for (const id of found) expect(id).toMatch(/^[!-~]{1,128}$/);
});

test.each(["", "0".repeat(32), "00000000-0000-0000-0000-000000000000", "AAAAAAAAAAA=", "None", "null"])(
  "%j stands for no id",
  (id) => expect(read(id)).toBeUndefined(),
);
