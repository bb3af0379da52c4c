import { hash } from "node:crypto";

const BLOCK_BYTES = 64;
const DIGEST_BYTES = 32;
/** A longer message gets a buffer of its own. */
const USUAL_MESSAGE_BYTES = 192;

/**
 * HMAC-SHA-256 (RFC 2104) for many short messages under one key. It gives what `createHmac` does.
 *
 * A call hashes each address and link in its result. `createHmac` makes a native object for each, which cost a sixth of
 * a call's time, so this makes HMAC's two hashes with the one-shot `hash`.
 */
export class Hmac {
  /** The padded key, with room after it for the message. */
  readonly #inner: Buffer;
  /** The padded key, with room after it for the inner hash. */
  readonly #outer: Buffer;

  constructor(secret: string) {
    const key = Buffer.byteLength(secret) > BLOCK_BYTES ? hash("sha256", secret, "buffer") : Buffer.from(secret);
    this.#inner = padded(key, 0x36, USUAL_MESSAGE_BYTES);
    this.#outer = padded(key, 0x5c, DIGEST_BYTES);
  }

  /** The first 8 bytes of the message's HMAC, as 16 hex digits. */
  shortHex(message: string): string {
    const end = BLOCK_BYTES + Buffer.byteLength(message);
    const inner = end <= this.#inner.length ? this.#inner : Buffer.concat([this.#inner], end);
    inner.write(message, BLOCK_BYTES);
    this.#outer.write(hash("sha256", inner.subarray(0, end), "binary"), BLOCK_BYTES, "binary");
    return hash("sha256", this.#outer).slice(0, 16);
  }
}

function padded(key: Buffer, pad: number, room: number): Buffer {
  const block = Buffer.alloc(BLOCK_BYTES + room);
  for (let at = 0; at < BLOCK_BYTES; at++) block[at] = (key[at] ?? 0) ^ pad;
  return block;
}
