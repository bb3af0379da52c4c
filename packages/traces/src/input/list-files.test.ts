import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { listFiles } from "./list-files.js";

const OTHERS = { LICENSE: "MIT", "README.md": '[![ci](x)](y)\n{"a": 1}', "a.yaml": "a: 1", "b.png": "\x89PNG\r\n" };
const KEPT = {
  "c.json": '\ufeff\r\n[ {"cut',
  "d.json": Buffer.from("\ufeff{}", "utf16le"),
  "e.gz": gzipSync("{}"),
  "f.pb": Buffer.from([0x0a, 2, 0x12, 0]),
  "g.log": `${"starting\n".repeat(40_000)}{"span_id": "1"}`,
  "h.zip": "PK\x03\x04",
  "i.json": "",
};
const folder = mkdtempSync(join(tmpdir(), "spangate-"));
for (const [name, data] of Object.entries({ ...OTHERS, ...KEPT })) writeFileSync(join(folder, name), data);
afterAll(() => rmSync(folder, { recursive: true }));

function list(...inputs: string[]) {
  const warnings: string[] = [];
  const files = listFiles(inputs, (_, cause) => warnings.push(cause.replaceAll(join(folder, "/"), "")));
  return { names: files.map(({ path }) => basename(path)), warnings };
}

test("a folder's files that are plainly no traces get one warning", () => {
  expect(list(folder)).toEqual({
    names: Object.keys(KEPT),
    warnings: [
      "passed over 4 files with no JSON, gzip or protobuf at the start: LICENSE, README.md, a.yaml and 1 more",
    ],
  });
});

test("a file that is named is read, before or after its folder", () => {
  const license = join(folder, "LICENSE");
  for (const { names, warnings } of [list(license, folder), list(folder, license)]) {
    expect(names).toContain("LICENSE");
    expect(warnings).toEqual([expect.stringContaining("3 files")]);
  }
});
