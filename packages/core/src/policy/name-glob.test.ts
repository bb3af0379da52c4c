import fc from "fast-check";
import { expect, it } from "vitest";
import { foldKey } from "../content/fields.js";
import { expandBraces } from "../origins/patterns/path-pattern.js";
import { matchesWildcard } from "../origins/patterns/wildcard.js";
import { nameTest } from "./name-glob.js";

const joined = (...parts) => fc.array(fc.constantFrom(...parts), { maxLength: 4 }).map((each) => each.join(""));
const snake = (name) => foldKey(name.replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|-/gu, "_"));

it("matches a name as trying each of the glob's patterns would, the second time too", () => {
  const globs = joined("*", "id", "_", "{,*_}", "{id,Key}", "{,s}", "-");
  const names = fc.array(joined("id", "Id", "key", "Key", "_", "-", "s", "*"), { minLength: 10 });
  const answers = new Set();
  const property = fc.property(globs, names, (glob, some) => {
    const patterns = expandBraces(glob).map(snake);
    for (const name of [...some, ...some]) {
      const forms = [snake(name), foldKey(name.replaceAll("-", "_"))];
      const expected = forms.some((form) => patterns.some((pattern) => matchesWildcard(pattern, form)));
      expect(nameTest(glob)(name)).toBe(expected);
      answers.add(expected);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
  expect(answers.size).toBe(2);
});
