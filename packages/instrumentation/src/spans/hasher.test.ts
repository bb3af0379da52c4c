import { createHmac } from "node:crypto";
import { expect, it } from "vitest";
import { Hasher } from "./hasher.js";

it.each([16, 64, 65, 200])("is HMAC-SHA-256 with a secret of %i bytes", (length) => {
  const secret = "é".padEnd(length - 1, "k");
  const hasher = new Hasher(secret);
  for (const identifier of ["email:müller@example.com", `url:example.com/${"a".repeat(500)}`, "state:"]) {
    const expected = createHmac("sha256", secret).update(identifier).digest("hex").slice(0, 16);
    expect(hasher.hash(identifier)).toBe(`${identifier.split(":")[0]}:${expected}`);
  }
});
