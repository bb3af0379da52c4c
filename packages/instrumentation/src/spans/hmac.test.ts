import { createHmac } from "node:crypto";
import fc from "fast-check";
import { expect, it } from "vitest";
import { Hmac } from "./hmac.js";

const text = (maxLength) =>
  fc.oneof(...["binary-ascii", "binary"].map((unit) => fc.string({ unit, maxLength, size: "max" })));

it("gives what createHmac gives, whatever other keys and messages came between", () => {
  const secrets = fc.array(text(100), { minLength: 1, maxLength: 3 });
  const property = fc.property(secrets, fc.array(text(500), { minLength: 1, maxLength: 4 }), (keys, messages) => {
    const hmacs = keys.map((key) => new Hmac(key));
    for (const message of messages) {
      const expected = keys.map((key) => createHmac("sha256", key).update(message).digest("hex").slice(0, 16));
      expect(hmacs.map((hmac) => hmac.shortHex(message))).toEqual(expected);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

it("pads keys and messages of every length around a block's", () => {
  const ofLength = (length) =>
    Array.from({ length }, (_, at) => String.fromCharCode((at * 37 + length) % 128)).join("");
  for (let length = 0; length <= 200; length++) {
    for (const [key, message] of [
      [ofLength(length), "message"],
      ["key", ofLength(length)],
    ])
      expect(new Hmac(key).shortHex(message)).toBe(
        createHmac("sha256", key).update(message).digest("hex").slice(0, 16),
      );
  }
});
