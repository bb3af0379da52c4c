import fc from "fast-check";
import { expect, test } from "vitest";
import { keepResult } from "./kept-result.js";
import { OriginIndex } from "./origin-index.js";
import { passageOf } from "./passage.js";
import { parseValues } from "./values.js";

const URLS = ["https://a.example.com/1", "https://b.example.com/2", "https://other.test/3"];
const urls = fc.subarray(URLS);
const grants = fc
  .record({ urls, origins: fc.constantFrom(["tool:read"], ["user", "trusted"], []), mayEcho: fc.boolean() })
  .map(({ urls, ...kind }) => ({ ...passageOf(urls), ...kind, result: keepResult("read", urls, false) }));
const calls = fc.option(urls.map(passageOf), { nil: undefined, freq: 10 }).map((noted) => ({ noted }));

function findings(index: OriginIndex) {
  return URLS.flatMap(parseValues).map((value) => {
    const { name, passage, discount } = index.firstSighting(value) ?? {};
    const weak = [index.hasSeen(value), index.isOnTrustedSite(value), index.isField(value, "field")];
    return [index.originsOf(value), ...weak, name, passage?.time, discount];
  });
}

test("a layer finds what a copy would, and leaves the index below as it was", () => {
  const history = fc.array(fc.oneof(grants, calls), { maxLength: 6 });
  const property = fc.property(history, fc.array(grants, { maxLength: 3 }), (events, waiting) => {
    const index = new OriginIndex();
    for (const event of events) "noted" in event ? index.noteArguments(event.noted) : index.grant(event);
    const before = JSON.stringify(index.state());
    const [copy, layer] = [new OriginIndex(index.state()), new OriginIndex(undefined, undefined, index)];
    for (const grant of waiting) for (const each of [copy, layer]) each.grant(grant);
    if (waiting.length > 0) expect(findings(layer)).toEqual(findings(copy));
    expect(JSON.stringify(index.state())).toBe(before);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
