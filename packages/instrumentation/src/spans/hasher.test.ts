import { createHmac } from "node:crypto";
import { expect, it } from "vitest";
import { Hasher } from "./hasher.js";

const SECRETS = [16, 64, 65, 200].flatMap((bytes) => ["é".padEnd(bytes - 1, "k"), "k".repeat(bytes)]);

it.each(SECRETS)("is HMAC-SHA-256 with the secret %s", (secret) => {
  const hasher = new Hasher(secret);
  for (const identifier of [
    "email:müller@example.com",
    `url:example.com/${"a".repeat(500)}`,
    "state:",
    "state:\ud800",
  ]) {
    const expected = createHmac("sha256", secret).update(identifier).digest("hex").slice(0, 16);
    expect(hasher.hash(identifier)).toBe(`${identifier.split(":")[0]}:${expected}`);
  }
});
