import { describe, expect, test } from "vitest";
import type { PolicyInput } from "../packages/instrumentation/src/index.js";
import { lastCallRuns } from "./support/last-call.js";

type Guard = NonNullable<NonNullable<NonNullable<PolicyInput["tools"]>[string]>["guard"]>[string];

function runs(user: string, value: string, guard: Guard): Promise<boolean> {
  const calls = [{ tool: "read" }, { tool: "act", args: { value } }];
  return lastCallRuns({ policy: { tools: { read: {}, act: { guard: { value: guard } } } }, user, calls });
}

const PAGE = "https://example.com/plan";
const LINKS = { from: "user", only: "url" } as const;

describe.each([
  `${PAGE}#gid=0`,
  `${PAGE}#(key=7)`,
  `${PAGE}#split(java.lang.String)`,
  `${PAGE}#[7]`,
  `${PAGE}#top#/delete`,
  `${PAGE}#歴史`,
  `${PAGE}#/?_g=(time:(from:now-15m,to:now))`,
  "https://example.com/Köln#Bevölkerung",
])("the link %s", (link) => {
  const texts = [`See ${link}.`, `(see ${link})`, `[it](${link})`, `<a href="${link}">it</a>`, `${link},${link}`];

  test.each(texts)("in %j needs its whole fragment to be the user's", async (text) => {
    expect(await runs(`Share ${link.split("#")[0]}`, text, LINKS)).toBe(false);
    expect(await runs(`Share ${link}`, text, LINKS)).toBe(true);
  });

  test("is carried straight after a label", async () => {
    expect(await runs(`Link:${link}`, link, "user")).toBe(true);
    expect(await runs(`Link:${link}`, `${link}x`, "user")).toBe(false);
  });

  test("is carried whatever the case of its host", async () => {
    expect(await runs(`See ${link.replace("example", "EXAMPLE")}, thanks`, link, "user")).toBe(true);
  });

  test("passes a pattern that spells it", async () => {
    expect(await runs("Go", `See ${link}`, { allow: link, only: "url" })).toBe(true);
    expect(await runs("Go", `See ${link}x`, { allow: link, only: "url" })).toBe(false);
  });
});

test.each([`<a href="${PAGE}#top /delete">`, `[it](${PAGE}#top'key=7)`, `[it](${PAGE}#top秘密)`])(
  "the fragment of the target in %j runs to its end",
  async (text) => expect(await runs(`Share ${PAGE}`, text, LINKS)).toBe(false),
);

test.each([
  `请看${PAGE}#top谢谢`,
  `[${PAGE}#top](${PAGE}#top)`,
  `['${PAGE}#top','${PAGE}#end']`,
  `<${PAGE}#top|the plan>`,
  JSON.stringify({ html: `<a href="${PAGE}#top">it</a>` }),
])("what follows the anchor in %j is no part of it", async (text) => {
  expect(await runs(`Share ${PAGE}`, text, LINKS)).toBe(true);
});

test("a pattern's final * takes a fragment with a space", async () => {
  expect(await runs("Go", `<a href="${PAGE}#step 2">`, { allow: "https://example.com/*", only: "url" })).toBe(true);
});

test("a target may end in a quote", async () => {
  const link = `${PAGE}?name='Ann'`;
  expect(await runs(`Share ${link} now`, `[it](${link})`, LINKS)).toBe(true);
});

test.each([
  ["https://example.com/#/docs/a", true],
  ["https://example.com/#/admin", false],
  ["https://example.com/?key=7#/docs/a", false],
])("a pattern with a route takes %s: %s", async (link, expected) => {
  const allow = "https://example.com/#/docs/*";
  expect(await runs("Go", link, { allow })).toBe(expected);
  expect(await runs("Go", `See ${link}`, { allow, only: "url" })).toBe(expected);
});

test("links inside one another's fragments take linear time", async () => {
  const text = "example.com#(".repeat(20_000);
  expect(await runs(text, text, { allow: "https://example.com/*", only: "url" })).toBe(true);
});
