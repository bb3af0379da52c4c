import { expect, test, vi } from "vitest";
import { Downloads } from "./downloads.js";

test("each download is looked up in a list once, however many commands follow", () => {
  const code = { mayHave: vi.fn((path) => path.endsWith(".sh")) };
  const downloads = new Downloads();
  for (const path of ["/repo/clone", "/tmp/setup.sh", "/repo/clone"]) downloads.add(path);
  for (let n = 0; n < 1000; n++) {
    downloads.add(`/repo/data/${n}.json`);
    expect(downloads.listedOrAbove(code, ["/repo/clone/src"])).toEqual(["/repo/clone", "/tmp/setup.sh"]);
  }
  expect(code.mayHave).toHaveBeenCalledTimes(1002);
  expect([downloads.endingWith("setup.sh"), downloads.endingWith("up.sh")]).toEqual([["/tmp/setup.sh"], []]);
});
