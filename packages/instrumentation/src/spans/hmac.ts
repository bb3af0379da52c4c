import { hash } from "node:crypto";

const BLOCK_BYTES = 64;
const BLOCK_WORDS = 16;
const STATE_WORDS = 8;
/** The byte that follows a message's last. */
const END_MARK = 0x80;
const HEX_DIGITS = Buffer.from("0123456789abcdef");

/** SHA-256's initial state and round constants, from FIPS 180-4. */
const INITIAL_STATE = Int32Array.from([
  0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
]);
const ROUND_CONSTANTS = Int32Array.from([
  0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5, 0xd807aa98,
  0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786,
  0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8,
  0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13,
  0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819,
  0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a,
  0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7,
  0xc67178f2,
]);

// Hashing is synchronous, so all keys can share this working space. As constants, V8 also indexes them faster.
const state = new Int32Array(STATE_WORDS);
/** The block is the first 16 words, and `compress` derives the rest. */
const words = new Int32Array(64);

/**
 * HMAC-SHA-256 (RFC 2104) for many short messages under one key. It only disguises identifiers on spans: snapshots are
 * sealed with node:crypto.
 *
 * A call hashes each address and link in its result. `createHmac` sets up a native object and hashes the key again for
 * each, which took a seventh of a call's time. This hashes the key once, and is about three times as fast.
 */
export class Hmac {
  /** SHA-256's state after the key's inner and outer block. */
  readonly #inner: Int32Array;
  readonly #outer: Int32Array;

  constructor(secret: string) {
    const key = Buffer.byteLength(secret) > BLOCK_BYTES ? hash("sha256", secret, "binary") : utf8Of(secret);
    this.#inner = stateAfterKey(key, 0x36363636);
    this.#outer = stateAfterKey(key, 0x5c5c5c5c);
  }

  /** The first 8 bytes of the message's HMAC, as 16 hex digits. */
  shortHex(message: string): string {
    const bytes = utf8Of(message);
    copyState(this.#inner, state);
    let start = 0;
    for (; start + BLOCK_BYTES <= bytes.length; start += BLOCK_BYTES) {
      loadBlock(bytes, start);
      compress();
    }
    loadBlock(bytes, start);
    finish(bytes.length);

    // The outer hash's message is the inner one's digest.
    copyState(state, words);
    clearBlock(STATE_WORDS);
    copyState(this.#outer, state);
    finish(4 * STATE_WORDS);
    return hexOf(0) + hexOf(1);
  }
}

/** The text's UTF-8, with one character for each byte. */
function utf8Of(text: string): string {
  return /[^\0-\x7f]/.test(text) ? Buffer.from(text).toString("binary") : text;
}

function stateAfterKey(key: string, pad: number): Int32Array {
  loadBlock(key, 0);
  for (let at = 0; at < BLOCK_WORDS; at++) words[at] = (words[at] ?? 0) ^ pad;
  copyState(INITIAL_STATE, state);
  compress();
  return state.slice();
}

/** Puts up to a block of bytes into `words`, with zeros after them. */
function loadBlock(bytes: string, start: number): void {
  const count = Math.min(BLOCK_BYTES, bytes.length - start);
  const whole = count >> 2;
  for (let word = 0, at = start; word < whole; word++, at += 4) {
    const high = (bytes.charCodeAt(at) << 8) | bytes.charCodeAt(at + 1);
    words[word] = (high << 16) | (bytes.charCodeAt(at + 2) << 8) | bytes.charCodeAt(at + 3);
  }
  clearBlock(whole);
  for (let at = 4 * whole; at < count; at++) putByte(at, bytes.charCodeAt(start + at));
}

/** Pads the last block of a message of this many bytes, which followed the key's block, and mixes it into `state`. */
function finish(length: number): void {
  const used = length % BLOCK_BYTES;
  putByte(used, END_MARK);
  // The length in bits takes the last two words, of another block if this one has no room.
  if (used >= BLOCK_BYTES - 8) {
    compress();
    clearBlock(0);
  }
  words[BLOCK_WORDS - 2] = (BLOCK_BYTES + length) >>> 29;
  words[BLOCK_WORDS - 1] = (BLOCK_BYTES + length) << 3;
  compress();
}

function putByte(at: number, byte: number): void {
  words[at >> 2] = (words[at >> 2] ?? 0) | (byte << (24 - 8 * (at & 3)));
}

/** SHA-256's compression function, which mixes the block into `state`. */
function compress(): void {
  for (let at = BLOCK_WORDS; at < 64; at++) {
    const early = words[at - 15] ?? 0;
    const late = words[at - 2] ?? 0;
    const sigma0 = rotate(early, 7) ^ rotate(early, 18) ^ (early >>> 3);
    const sigma1 = rotate(late, 17) ^ rotate(late, 19) ^ (late >>> 10);
    words[at] = (words[at - 16] ?? 0) + sigma0 + (words[at - 7] ?? 0) + sigma1;
  }
  let a = state[0] ?? 0;
  let b = state[1] ?? 0;
  let c = state[2] ?? 0;
  let d = state[3] ?? 0;
  let e = state[4] ?? 0;
  let f = state[5] ?? 0;
  let g = state[6] ?? 0;
  let h = state[7] ?? 0;
  for (let round = 0; round < 64; round++) {
    const choice = g ^ (e & (f ^ g));
    const majority = (a & b) | (c & (a | b));
    const sum0 = rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22);
    const sum1 = rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25);
    const mixed = (h + sum1 + choice + (ROUND_CONSTANTS[round] ?? 0) + (words[round] ?? 0)) | 0;
    h = g;
    g = f;
    f = e;
    e = (d + mixed) | 0;
    d = c;
    c = b;
    b = a;
    a = (mixed + sum0 + majority) | 0;
  }
  state[0] = (state[0] ?? 0) + a;
  state[1] = (state[1] ?? 0) + b;
  state[2] = (state[2] ?? 0) + c;
  state[3] = (state[3] ?? 0) + d;
  state[4] = (state[4] ?? 0) + e;
  state[5] = (state[5] ?? 0) + f;
  state[6] = (state[6] ?? 0) + g;
  state[7] = (state[7] ?? 0) + h;
}

function rotate(word: number, bits: number): number {
  return (word >>> bits) | (word << (32 - bits));
}

// For so few words, these loops are faster than a typed array's `fill` and `set`.

function clearBlock(from: number): void {
  for (let at = from; at < BLOCK_WORDS; at++) words[at] = 0;
}

function copyState(from: Int32Array, to: Int32Array): void {
  for (let at = 0; at < STATE_WORDS; at++) to[at] = from[at] ?? 0;
}

/** One word of `state`, as eight hex digits. */
function hexOf(at: number): string {
  const word = state[at] ?? 0;
  return String.fromCharCode(
    digit(word >>> 28),
    digit(word >>> 24),
    digit(word >>> 20),
    digit(word >>> 16),
    digit(word >>> 12),
    digit(word >>> 8),
    digit(word >>> 4),
    digit(word),
  );
}

function digit(bits: number): number {
  return HEX_DIGITS[bits & 15] ?? 0;
}
