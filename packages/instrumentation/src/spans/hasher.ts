import { isAscii } from "node:buffer";
import { hash, randomUUID } from "node:crypto";
import { ANY_KEY, typeOf } from "../../../core/src/index.js";

const CACHE_SIZE = 256;
const BLOCK_BYTES = 64;

/** 244 random bits in one block. UUIDs come from a pool, and cost much less than `randomBytes`. */
export function newHashKey(): string {
  return (randomUUID() + randomUUID()).replaceAll("-", "");
}

/** Turns `type:value` into `type:hash`, so that spans can be joined on a value without showing it. */
export class Hasher {
  readonly #key: string;
  #hmac: ((text: string) => string) | undefined;
  readonly #cache = new Map<string, string>();

  constructor(key: string) {
    this.#key = key;
  }

  hash(identifier: string): string {
    if (identifier === ANY_KEY) return identifier;
    let hashed = this.#cache.get(identifier);
    if (hashed === undefined) {
      this.#hmac ??= hmacWith(this.#key);
      hashed = `${typeOf(identifier)}:${this.#hmac(identifier).slice(0, 16)}`;
      if (this.#cache.size >= CACHE_SIZE) this.#cache.clear();
      this.#cache.set(identifier, hashed);
    }
    return hashed;
  }
}

/** HMAC-SHA-256 (RFC 2104) from one-shot hashes. For short text, `createHmac` spends most of its time being set up. */
function hmacWith(secret: string): (text: string) => string {
  const bytes = Buffer.from(secret);
  const key = bytes.length > BLOCK_BYTES ? hash("sha256", bytes, "buffer") : bytes;
  const inner = Buffer.allocUnsafe(BLOCK_BYTES);
  const outer = Buffer.allocUnsafe(BLOCK_BYTES + 32);
  for (let at = 0; at < BLOCK_BYTES; at++) {
    inner[at] = (key[at] ?? 0) ^ 0x36;
    outer[at] = (key[at] ?? 0) ^ 0x5c;
  }
  // A pad that is ASCII is the same as text, which spares a buffer for each hash.
  const prefix = isAscii(inner) ? inner.toString("ascii") : undefined;
  return (text) => {
    const digest = hash("sha256", prefix ? prefix + text : Buffer.concat([inner, Buffer.from(text)]), "binary");
    for (let at = 0; at < digest.length; at++) outer[BLOCK_BYTES + at] = digest.charCodeAt(at);
    return hash("sha256", outer, "hex");
  };
}
