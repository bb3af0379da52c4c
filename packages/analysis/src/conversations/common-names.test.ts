import { expect, it } from "vitest";
import { ALWAYS_KEPT, CommonNames } from "./common-names.js";

function namesIn(conversations: string[][], bonusOf?: (value: true, name: string) => number) {
  const names = new CommonNames<true>(100, bonusOf);
  let most = 0;
  for (const conversation of conversations) {
    for (const name of conversation) names.count(name, () => true);
    names.endConversation();
    most = Math.max(most, names.size);
  }
  names.finish();
  return { kept: [...names.keys()].sort(), isCut: names.isCut, most };
}

const newNames = (count: number) => Array.from({ length: count }, (_, at) => [`n${at}`, `n${at}`]);

it("keeps every name up to its limit", () => {
  expect(namesIn(newNames(100))).toEqual({
    kept: newNames(100)
      .map(([name]) => name)
      .sort(),
    isCut: false,
    most: 100,
  });
});

it("keeps a name that recurs, though it first comes after thousands of others", () => {
  const conversations = newNames(5000).map((names, at) => (at > 4000 && at % 20 === 0 ? [...names, "late"] : names));
  expect(namesIn(conversations)).toEqual({ kept: ["late"], isCut: true, most: 100 });
});

it("keeps a name that every conversation has after more new names than there is room for", () => {
  const conversations = [0, 1, 2].map((at) => [...newNames(500).map(([name]) => `${at}.${name}`), "to"]);
  expect(namesIn(conversations).kept).toEqual(["to"]);
});

it("lets a bonus keep a name, and isn't cut by the loss of worthless ones", () => {
  const conversations = [["rare"], ...newNames(5000)];
  expect(namesIn(conversations, (_, name) => (name === "rare" ? ALWAYS_KEPT : 0)).kept).toEqual(["rare"]);
  expect(namesIn(conversations, (_, name) => (name === "rare" ? 0 : -ALWAYS_KEPT))).toMatchObject({
    kept: expect.arrayContaining(["rare"]),
    isCut: false,
  });
});
