import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { TEAM_ADDRESS, writeArchive } from "../../bench/policy/archive.js";
import { MAIN, scratchFolder } from "../support/cli.js";

const [SMALL_HEAP, LARGE_HEAP] = [64, 2048];
const CONVERSATIONS = 420;
const OLDER = "bench/policy/older-policy.yaml";

const { folder } = scratchFolder();
const archive = join(folder, "archive.jsonl");
const learned = (heap: number) => join(folder, `${heap}.yaml`);

// Every conversation has new addresses, words, tool names and keys. Its padding makes it half a megabyte.
beforeAll(() => writeArchive(archive, { conversations: CONVERSATIONS, madeUpTools: 5, padding: 500_000 }), 60_000);

/** What the command prints with each heap. It rejects if one is outgrown. */
function withBothHeaps(argsFor: (heap: number) => string[]) {
  const run = (heap: number) =>
    promisify(execFile)(process.execPath, [`--max-old-space-size=${heap}`, ...MAIN, ...argsFor(heap)], {
      maxBuffer: 2 ** 26,
    });
  return Promise.all([run(SMALL_HEAP), run(LARGE_HEAP)]);
}

test("policy learn and policy check give the same on an archive three times the size of the heap", async () => {
  const [small, large] = await withBothHeaps((heap) => ["policy", "learn", archive, "--out", learned(heap)]);
  const yaml = readFileSync(learned(SMALL_HEAP), "utf8");
  expect([yaml, small.stderr]).toEqual([readFileSync(learned(LARGE_HEAP), "utf8"), large.stderr]);
  expect(yaml).toContain(`- ${TEAM_ADDRESS} #`);
  expect(small.stderr).toMatch(/over 2,000 tools.*ids as keys.*update_stock/s);

  const check = ["policy", "check", archive, "--policy", learned(SMALL_HEAP), "--against", OLDER, "--json"];
  const [checked, withRoom] = await withBothHeaps(() => check);
  expect(checked).toEqual(withRoom);
  const { cost, warnings } = JSON.parse(checked.stdout);
  expect(cost.conversations).toBe(CONVERSATIONS);
  expect(cost.causes).toContainEqual(expect.objectContaining({ tool: "fetch_page", calls: CONVERSATIONS / 6 }));
  expect(warnings).toContainEqual(expect.stringContaining("too many causes to list"));
}, 300_000);
