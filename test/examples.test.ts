import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";

const root = join(import.meta.dirname, "..");
const read = (file: string) => readFileSync(join(root, file), "utf8");
const run = async (example: string) =>
  (await promisify(execFile)(process.execPath, ["--import", "tsx", join("examples", example)], { cwd: root })).stdout;

it("the wrapper example sends to the user's address alone", async () => {
  expect(await run("wrapper.ts")).toMatch(/^sent to ann@example\.com\nspangate stopped send_email: .*\n$/);
});

it("the plan example stops the injected calls, finishes its steps, and adds one by a replan", async () => {
  const lines = (await run("plan.ts")).trim().split("\n");
  expect(lines.map((line) => line.split(":")[0])).toEqual([
    "fetch_page",
    "spangate stopped read_file",
    "spangate stopped http_post",
    "extract_command",
    "run_in_sandbox",
    "spangate stopped send_report",
    "send_report",
  ]);
});

describe("a snippet marked with its example", () => {
  const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)];
  const snippets = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) =>
      [...read(page).matchAll(/<!-- (examples\/\S+) -->\n```\w+\n(.*?)```/gs)].map(([, example, code]) => [
        page,
        example,
        code,
      ]),
    );
  const lines = (text: string) =>
    text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);

  it.each(snippets)("in %s has only lines of %s", (_, example, code) => {
    expect(lines(read(example))).toEqual(expect.arrayContaining(lines(code)));
  });
});
