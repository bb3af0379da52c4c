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

  /** For an identifier that is likely to come again, as a call's does in its links. */
  hash(identifier: string): string {
    let hashed = this.#cache.get(identifier);
    if (hashed === undefined) {
      hashed = this.hashOnce(identifier);
      if (this.#cache.size >= CACHE_SIZE) this.#cache.clear();
      this.#cache.set(identifier, hashed);
    }
    return hashed;
  }

  /** The same without the cache, for the identifiers of a result. There may be thousands, and most never come again. */
  hashOnce(identifier: string): string {
    if (identifier === ANY_KEY) return identifier;
    this.#hmac ??= new Hmac(this.#key);
    return `${typeOf(identifier)}:${this.#hmac.shortHex(identifier)}`;
  }
}
