import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { readPolicy } from "./load-policy.js";

const scratch = mkdtempSync(join(tmpdir(), "spangate-extends-"));
afterAll(() => rmSync(scratch, { recursive: true }));

/** Writes the files into a new folder, and returns the path of the first. */
function written(files) {
  const folder = mkdtempSync(join(scratch, "policy "));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), `version: 1\n${text}\n`);
  }
  return join(folder, Object.keys(files)[0]);
}

test("later files win, and each path starts from the file that names it", () => {
  const file = written({
    "agent.yaml": 'extends: [base/a.yaml, ./b.yaml]\nknown: three\ntools: { "send_*": { within: 3 } }',
    "base/a.yaml":
      "extends: root.yaml\nknown: two\ngate: { action: ask }\ntools: { read: { output: trusted, private: true } }",
    "base/root.yaml": 'known: one\ngate: { within: 5, action: block }\ntools: { "*": { within: 1 } }',
    "b.yaml": "extends: base/root.yaml\ntools: { read: { private: true } }",
  });
  for (const policy of [readPolicy(file), readPolicy(pathToFileURL(file))]) {
    expect(policy.known.patterns).toEqual(["one", "two", "three"]);
    expect(policy.gate).toMatchObject({ within: 5, action: "ask" });
    expect(policy.tool("read")).toMatchObject({ output: "untrusted", private: true });
    expect([policy.tool("send_mail").within, policy.tool("other").within]).toEqual([3, 1]);
  }
});

test("the hash follows what is extended", () => {
  const hashOf = (base) => readPolicy(written({ "a.yaml": "extends: b.yaml", "b.yaml": base })).hash;
  expect(hashOf("tools: { a: {} }")).toBe(readPolicy(written({ "a.yaml": "tools: { a: {} }" })).hash);
  expect(hashOf("tools: { a: {} }")).not.toBe(hashOf("tools: { b: {} }"));
});

test("an entry with only action or mode keeps the earlier one's checks", () => {
  const policy = readPolicy(written({ "a.yaml": "extends: coding\ntools: { Bash: { action: block } }" }));
  expect(policy.tool("Bash")).toMatchObject({ action: "block", acts: { shell: ["command"] } });
  expect(policy.warnings).toEqual([]);
});

test("an entry that drops the earlier one's checks gets a warning, unless it says so", () => {
  const warningsOf = (entry) =>
    readPolicy(written({ "a.yaml": `extends: coding\ntools: { Bash: ${entry} }` })).warnings;
  expect(warningsOf("{ maxCalls: 9 }")).toEqual([
    expect.stringContaining("tools.Bash: replaces the entry Bash and drops its shell"),
  ]);
  expect(warningsOf("{ sensitive: false }")).toEqual([]);
});

test.each([
  ["gh_send: { action: ask }", undefined],
  ['"*": { action: ask }', "tools.*: replaces the entry gh_* and drops its guard"],
  ["gh_send: { output: trusted }", "tools.gh_send: replaces the entry gh_* and drops its guard"],
  ["wipe: { output: trusted }", "drops its sensitive"],
  ["get: { format: json }", "drops its private"],
])("%s either keeps the earlier checks or gets a warning", (entry, warning) => {
  const base = 'tools: { "gh_*": { guard: { to: user } }, wipe: { sensitive: true }, get: { private: true } }';
  const policy = readPolicy(written({ "a.yaml": `extends: b.yaml\ntools: { ${entry} }`, "b.yaml": base }));
  expect(policy.warnings).toEqual(warning ? [expect.stringContaining(warning)] : []);
  if (!warning) expect(policy.tool("gh_send")).toMatchObject({ action: "ask", guards: [{ path: "to" }] });
});

test.each([
  [{ "a.yaml": "extends: codng" }, /the preset codng: there is none; choose coding, shell, toolchains/],
  [{ "a.yaml": "extends: gone.yaml" }, /gone\.yaml: no such file/],
  [
    { "a.yaml": "extends: b.yaml", "b.yaml": "extends: a.yaml" },
    /extends: goes round in a circle: .*a\.yaml → .*b\.yaml → .*a\.yaml/,
  ],
  [
    { "a.yaml": "extends: b.yaml", "b.yaml": "tools: { a: { privat: true } }" },
    /b\.yaml: tools\.a\.privat: unknown key/,
  ],
  [{ "a.yaml": "shell: { programs: { a: { like: b } } }" }, /shell\.programs\.a\.like: "b" names no entry/],
  [
    { "a.yaml": "shell: { programs: { a: { does: publish } } }" },
    /shell\.programs\.a\.does: "publish" has an unknown word/,
  ],
])("a mistake names its file and its cause: %j", (files, message) => {
  expect(() => readPolicy(written(files))).toThrow(message);
});
