import { expect, test } from "vitest";
import { readContent } from "../content/content.js";
import { PrivateRecords } from "./private-records.js";
import { unsplit } from "./unsplit-records.js";

test("values that have no text count towards the weight, so that such content doesn't pile up unsplit", () => {
  const calendar = readContent({ owner: "ann@example.com", days: Array.from({ length: 100_000 }, () => []) });
  const records = new PrivateRecords("read");
  const weights = Array.from({ length: 10 }, () => {
    records.add(unsplit("get_calendar", calendar, ["owner"]));
    return records.weight;
  });
  expect(weights[0]).toBeGreaterThan(3_000_000);
  expect(Math.min(...weights)).toBeLessThan(1000);
});
