import { hash } from "node:crypto";

const BLOCK_BYTES = 64;
const DIGEST_BYTES = 32;

// What the two hashes read: a padded key, and after it the message or the first digest. Hashing is synchronous, so all
// keys can share these.
const sharedInner = Buffer.alloc(1024);
const outer = Buffer.alloc(BLOCK_BYTES + DIGEST_BYTES);

/**
 * HMAC-SHA-256 as RFC 2104 defines it, from two one-shot hashes. It gives what `createHmac` gives, which takes twice as
 * long for a short message because it sets up a native object each time.
 */
export class Hmac {
  readonly #innerPad = new Uint8Array(BLOCK_BYTES);
  readonly #outerPad = new Uint8Array(BLOCK_BYTES);

  constructor(secret: string) {
    const key = Buffer.byteLength(secret) > BLOCK_BYTES ? hash("sha256", secret, "buffer") : Buffer.from(secret);
    for (let at = 0; at < BLOCK_BYTES; at++) {
      this.#innerPad[at] = 0x36 ^ (key[at] ?? 0);
      this.#outerPad[at] = 0x5c ^ (key[at] ?? 0);
    }
  }

  hex(message: string): string {
    // A UTF-16 unit takes at most three bytes in UTF-8.
    const room = BLOCK_BYTES + 3 * message.length;
    const inner = room <= sharedInner.length ? sharedInner : Buffer.alloc(room);
    inner.set(this.#innerPad);
    const length = BLOCK_BYTES + inner.write(message, BLOCK_BYTES);
    const digest = hash("sha256", new Uint8Array(inner.buffer, inner.byteOffset, length), "binary");
    outer.set(this.#outerPad);
    for (let at = 0; at < DIGEST_BYTES; at++) outer[BLOCK_BYTES + at] = digest.charCodeAt(at);
    return hash("sha256", outer);
  }
}
