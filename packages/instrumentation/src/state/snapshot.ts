import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { type EngineState, LIMITS, limitText } from "../../../core/src/index.js";
import type { LinkState } from "../spans/links.js";
import type { StoredHistory } from "./seen-history.js";
import type { Segment } from "./segment.js";
import { shapeProblem } from "./snapshot-shape.js";

const HEADER = "spangate.1.";
const SALT_BYTES = 24;
const TAG_BYTES = 16;
const TOO_LARGE = `it is larger than the limit of ${limitText("snapshotCharacters")} characters`;

export interface Snapshot {
  readonly id: string;
  readonly segment: Segment;
  /** Left out by the first release. */
  readonly policyHash?: string;
  readonly hashKey: string;
  readonly engine: EngineState;
  readonly ledger: StoredHistory;
  readonly modelWords?: readonly string[];
  readonly replanLock: string | undefined;
  readonly links: LinkState;
  readonly weight: number;
}

/**
 * Encrypts and authenticates. The state holds what users and tools wrote, and a host may hand it to a client.
 *
 * @throws RangeError if `openSnapshot` would refuse it for its size.
 */
export function sealSnapshot(snapshot: Snapshot, secret: string): string {
  const json = Buffer.from(JSON.stringify(snapshot));
  const length = HEADER.length + Math.ceil(((SALT_BYTES + TAG_BYTES + json.length) * 4) / 3);
  if (length > LIMITS.snapshotCharacters) throw new RangeError(`The snapshot can't be taken: ${TOO_LARGE}.`);
  const salt = randomBytes(SALT_BYTES);
  const cipher = createCipheriv("aes-256-gcm", ...deriveKey(secret, salt));
  const body = [cipher.update(json), cipher.final()];
  return HEADER + Buffer.concat([salt, cipher.getAuthTag(), ...body]).toString("base64url");
}

/** The snapshot, or why it can't be used. */
export function openSnapshot(
  sealed: string,
  secrets: readonly string[],
  checksShape = true,
): Snapshot | { readonly problem: string } {
  const text = sealed.trim();
  if (text.length > LIMITS.snapshotCharacters) return { problem: TOO_LARGE };
  if (!text.startsWith(HEADER)) {
    const isOurs = /^spangate\.\d+\./.test(text);
    return { problem: isOurs ? "a later release of spangate wrote it" : "it is not a spangate snapshot" };
  }
  if (secrets.length === 0) return { problem: "the gate has no snapshotSecret to open it with" };
  const bytes = Buffer.from(text.slice(HEADER.length), "base64url");
  for (const secret of secrets) {
    try {
      const key = deriveKey(secret, bytes.subarray(0, SALT_BYTES));
      const decipher = createDecipheriv("aes-256-gcm", ...key, { authTagLength: TAG_BYTES });
      decipher.setAuthTag(bytes.subarray(SALT_BYTES, SALT_BYTES + TAG_BYTES));
      const json = decipher.update(bytes.subarray(SALT_BYTES + TAG_BYTES));
      // GCM holds no bytes back, so this only checks the tag.
      decipher.final();
      const state: unknown = JSON.parse(json.toString("utf8"));
      const problem = checksShape ? shapeProblem(state) : undefined;
      return problem ? { problem } : (state as Snapshot);
    } catch {
      // Another secret may have sealed it.
    }
  }
  return { problem: "it was altered, cut off, or sealed with another snapshotSecret" };
}

/** Each snapshot gets its own key, so no number of them wears the secret out. */
function deriveKey(secret: string, salt: Uint8Array): [key: Buffer, nonce: Buffer] {
  const material = Buffer.from(hkdfSync("sha256", secret, salt, HEADER, 44));
  return [material.subarray(0, 32), material.subarray(32)];
}
