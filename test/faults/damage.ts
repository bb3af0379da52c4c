import fc from "fast-check";

/** The same inputs in every run. `SPANGATE_FUZZ=20` makes a run that many times longer, with other inputs. */
export function runs(count: number): { seed: number; numRuns: number } {
  const factor = Number(process.env.SPANGATE_FUZZ ?? 1);
  return { seed: factor, numRuns: count * factor };
}

const PIECES = [...'{}[]",:\n\\*&!|#\0', "<<", "\ud800", "- ", "1e999", "null", "__proto__"];
const piece = fc.oneof(
  fc.constantFrom(...PIECES).map((text) => Buffer.from(text)),
  fc.uint8Array({ maxLength: 4 }),
);

/** The bytes with a few stretches cut out or overwritten. */
export function damagedBytes(original: Uint8Array): fc.Arbitrary<Buffer> {
  const edit = fc.tuple(fc.noBias(fc.nat(original.length)), fc.constantFrom(0, 1, 1, 1, 9, original.length), piece);
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce<Buffer>(
        (bytes, [at, cut, put]) => Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(at + cut)]),
        Buffer.from(original),
      ),
    );
}

const WRONG = [undefined, null, true, -1, 0.5, 1e308, "", "__proto__", "constructor", "{", [], [null], [[]], {}];

/** The value, still JSON, with a few of its parts gone or of another shape. */
export function damagedJson(original: unknown): fc.Arbitrary<unknown> {
  const wrong = fc.oneof(fc.constantFrom<unknown>(...WRONG), fc.jsonValue({ maxDepth: 2 }));
  const text = JSON.stringify(original);
  let parts = 0;
  JSON.parse(text, () => ++parts);
  return fc.array(fc.tuple(fc.noBias(fc.nat(parts - 1)), wrong), { minLength: 1, maxLength: 3 }).map((edits) => {
    const byPart = new Map(edits);
    let part = -1;
    return JSON.parse(text, (_, value) => (byPart.has(++part) ? byPart.get(part) : value)) ?? null;
  });
}
