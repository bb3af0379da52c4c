import { type InputSpec, keptIn, readContent } from "../../../core/src/index.js";
import type { AttachmentMessage, Message } from "../../../transcript/src/index.js";
import { fingerprint } from "../call/approval.js";
import type { Request } from "../request/request.js";

/** A prompt is shown again before each model turn, and hashing a large file every time would be slow. */
const fingerprints = new WeakMap<object, string>();

/** The parts of a user's or a system message that aren't text. List them after the message. */
export function attachmentsAmong(parts: unknown, isText: (part: unknown) => boolean): AttachmentMessage<unknown>[] {
  const others = Array.isArray(parts) ? parts.filter((part) => typeof part !== "string" && !isText(part)) : [];
  return others.map((part) => ({ role: "attachment", kind: Object(part).type, part }));
}

/** The name goes into spans and decisions, which hold no content, and a client may have written the type. */
export function attachmentInput(kind: unknown): InputSpec {
  const name = typeof kind === "string" && /^[a-z][a-z_-]{0,39}$/i.test(kind) ? kind : undefined;
  return { role: "attachment", name, trust: "untrusted", content: readContent(null) };
}

/** Goes through one prompt in order, and records each of its sources that the conversation doesn't have yet. */
export class Sources {
  readonly #request: Request;
  readonly #copies = new Map<string, number>();

  constructor(request: Request) {
    this.#request = request;
  }

  /** Records the attachments among the messages. */
  record(messages: readonly Message<unknown>[]): void {
    for (const each of messages) if (each.role === "attachment") this.add(attachmentInput(each.kind), each.part);
  }

  /** `identity` tells one source from another. */
  add(input: InputSpec, identity: unknown): void {
    const key = `${input.role}\n${fingerprintOf(identity)}`;
    // A file that is attached again is a new source, nearer to the next call.
    const copy = (this.#copies.get(key) ?? 0) + 1;
    this.#copies.set(key, copy);
    this.#request.inputOnce({ ...input, key: `${key}\n${copy}` });
  }
}

function fingerprintOf(part: unknown): string {
  if (typeof part !== "object" || part === null) return fingerprint(readContent(part));
  return keptIn(fingerprints, part, () => fingerprint(readContent(part)));
}
