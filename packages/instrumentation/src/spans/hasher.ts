import { randomUUID } from "node:crypto";
import { ANY_KEY, typeOf } from "../../../core/src/index.js";
import { Hmac } from "./hmac.js";

const CACHE_SIZE = 256;

/** 244 random bits. UUIDs come from a pool, and cost much less than `randomBytes`. */
export function newHashKey(): string {
  return (randomUUID() + randomUUID()).replaceAll("-", "");
}

/** Turns `type:value` into `type:hash`, so that spans can be joined on a value without showing it. */
export class Hasher {
  readonly #key: string;
  /** Made on first use, since a conversation that isn't sampled hashes nothing. */
  #hmac: Hmac | undefined;
  readonly #cache = new Map<string, string>();

  constructor(key: string) {
    this.#key = key;
  }

  hash(identifier: string): string {
    if (identifier === ANY_KEY) return identifier;
    let hashed = this.#cache.get(identifier);
    if (hashed === undefined) {
      this.#hmac ??= new Hmac(this.#key);
      hashed = `${typeOf(identifier)}:${this.#hmac.hex(identifier).slice(0, 16)}`;
      if (this.#cache.size >= CACHE_SIZE) this.#cache.clear();
      this.#cache.set(identifier, hashed);
    }
    return hashed;
  }
}
