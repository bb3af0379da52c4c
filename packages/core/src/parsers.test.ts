import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll, expect, test } from "vitest";

const scratch = mkdtempSync(join(tmpdir(), "spangate-parsers-"));
afterAll(() => rmSync(scratch, { recursive: true }));

/** Needs all four parsers. */
const MARKUP = '[a](///a.test) <p style="background:url(///b.test)"> c&#46;test';
const KEYS = ["url:a.test", "url:b.test", "url:c.test"];
const node = (...args: string[]) => JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));

/** Bundles a program into a folder with no `node_modules`, and gives the keys or the error for each text. */
function runBundled(name: string, format: "esm" | "cjs", external: string[], texts: string[]): unknown {
  const outfile = join(scratch, name);
  const contents = `import { guardedIdentifiers } from "./links/guarded-identifiers.ts";
    console.log(JSON.stringify(${JSON.stringify(texts)}.map((text) => {
      try { return guardedIdentifiers(text, ["url", "email"]).sort(); } catch (error) { return error.code; }
    })));`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  buildSync({ stdin, outfile, format, external, bundle: true, platform: "node", logLevel: "error" });
  return node(outfile);
}

test.each(["esm", "cjs"] as const)("an app's %s bundle holds the parsers", (format) => {
  expect(runBundled(format === "esm" ? "app.mjs" : "app.cjs", format, [], [MARKUP])).toEqual([KEYS]);
});

test("text with no markup needs no parser, and markup throws without one", () => {
  const parsers = ["parse5", "entities", "markdown-it", "@csstools/css-tokenizer"];
  const plain = 'Ann & Bob said "see https://a.test/?b=1&c=2%20" [twice], as 1 < 2.';
  expect(runBundled("bare.mjs", "esm", parsers, [plain, MARKUP])).toEqual([
    ["url:a.test?b=1&c=2%20"],
    "MODULE_NOT_FOUND",
  ]);
});
