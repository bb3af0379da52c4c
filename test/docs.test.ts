import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";

const root = join(import.meta.dirname, "..");
const manual = readdirSync(join(root, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);
const prose = (page: string) => readFileSync(join(root, page), "utf8").replace(/```.*?```/gs, "");
const linksIn = (page: string) =>
  [...prose(page).matchAll(/\]\(([^)\s]+)\)|src="([^"]+)"/g)]
    .map(([, link, image]) => link ?? image)
    .filter((link) => !/^https?:/.test(link));
/** As GitHub spells them. */
const anchorsIn = (page: string) =>
  [...prose(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

it.each(["README.md", ...manual])("every link in %s resolves", (page) => {
  const broken = linksIn(page).filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(root, target)) || (anchor !== undefined && !anchorsIn(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

it("the README's table lists every page", () => {
  const table = prose("README.md").match(/^\|.*/gm).join("\n");
  expect(manual.filter((page) => !table.includes(`(${page})`))).toEqual([]);
});
