import { execSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { bundle } from "./support/bundle.js";
import { MAIN, scratchFolder } from "./support/cli.js";

const root = join(import.meta.dirname, "..");
const { folder } = scratchFolder();
/** This needs the registry, so test/install runs it, and a bundle of the package stands in for it here. */
const INSTALL = "npm init --yes && npm install git+file:///path/to/spangate\n";

const blocksOf = (page: string) =>
  [...readFileSync(join(root, page), "utf8").matchAll(/^```(\w+) ?(.*)\n([\s\S]*?)^```$/gm)].map(
    ([, language, file, text]) => ({ language, file, text }),
  );

/** Matches the whole text that a page shows. A line of three dots stands for any lines. */
function shownAs(shown: string): RegExp {
  const lines = shown
    .trimEnd()
    .split("\n")
    .map((line) => (line.trim() === "..." ? "(?:.*\n)*" : `${line.replace(/[^\w\s]/g, "\\$&")}\n`));
  return new RegExp(`^${lines.join("")}$`);
}

/** Offline, so that npx can only find the command that was installed here. */
const run = (command: string) =>
  execSync(command, {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
    env: { ...process.env, FORCE_COLOR: undefined, npm_config_offline: "true" },
  });

beforeAll(function install() {
  const installed = join(folder, "node_modules/spangate");
  bundle(join(root, "packages/instrumentation/src/public.ts"), installed);
  writeFileSync(join(installed, "package.json"), JSON.stringify({ name: "spangate", exports: "./main.mjs" }));
  mkdirSync(join(folder, "node_modules/.bin"));
  symlinkSync(MAIN[0], join(folder, "node_modules/.bin/spangate"));
});

function applyDiff(path: string, diff: string) {
  const without = (sign: string) =>
    diff
      .split(/(?<=\n)/)
      .flatMap((line) => (line.startsWith(sign) ? [] : line.slice(1)))
      .join("");
  const parts = readFileSync(path, "utf8").split(without("+"));
  expect(parts, `this must apply at one place:\n${diff}`).toHaveLength(2);
  writeFileSync(path, parts.join(without("-")));
}

/** Does what a page says, block by block, and returns what its last command printed. */
function follow(page: string): string {
  let printed = "";
  for (const { language, file, text } of blocksOf(page)) {
    const path = join(folder, file);
    if (text === INSTALL) continue;
    if (language === "sh") for (const command of text.trimEnd().split(/(?<!\\)\n/)) printed = run(command);
    else if (language === "text") expect(printed).toMatch(shownAs(text));
    else if (language === "js") writeFileSync(path, text);
    else if (language === "diff") applyDiff(path, text);
    else if (language === "yaml") expect(readFileSync(path, "utf8")).toMatch(shownAs(`...\n${text}...`));
    else throw new Error(`the test doesn't know what to do with a block of ${language}`);
  }
  return printed;
}

it("the tutorial's commands print what it shows, and end with a stopped call", () => {
  const printed = follow("docs/tutorial.md");
  expect(printed).toContain("spangate stopped send_email");
  expect(printed.match(/mail sent to .*/g)).toEqual(["mail sent to kim@example.org"]);
});

it("the commands on the page about checking print what it shows", () => {
  expect(follow("docs/checking.md")).toContain("Call 2, send_email: block");
});

it("the README opens with a stop that the demo prints", () => {
  const [{ text }] = blocksOf("README.md");
  expect(text).toMatch(/STOPPED.*spangate stopped/s);
  expect(run(`node "${MAIN[0]}" demo --out readme`)).toMatch(shownAs(`...\n${text}...`));
});
