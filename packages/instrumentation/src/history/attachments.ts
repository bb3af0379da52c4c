import { type InputSpec, readContent } from "../../../core/src/index.js";
import { fingerprint } from "../call/approval.js";
import type { Request } from "../request/request.js";
import type { AttachmentMessage, HistoryMessage } from "./messages.js";

/** A prompt is shown again before each model turn, and hashing a large file every time would be slow. */
const fingerprints = new WeakMap<object, string>();

/** The parts of a user's or a system message that aren't text. List them after the message. */
export function attachmentsAmong(parts: unknown, isText: (part: unknown) => boolean): AttachmentMessage[] {
  const others = Array.isArray(parts) ? parts.filter((part) => typeof part !== "string" && !isText(part)) : [];
  return others.map((part) => ({ role: "attachment", kind: Object(part).type, part }));
}

/** Goes through one prompt in order, and records each attachment that the conversation doesn't have yet. */
export class Attachments {
  readonly #request: Request;
  readonly #copies = new Map<string, number>();

  constructor(request: Request) {
    this.#request = request;
  }

  record(messages: readonly HistoryMessage[]): void {
    for (const message of messages) {
      if (message.role !== "attachment") continue;
      const print = fingerprintOf(message.part);
      // A file that is attached again is a new source, nearer to the next call.
      const copy = (this.#copies.get(print) ?? 0) + 1;
      this.#copies.set(print, copy);
      this.#request.inputOnce({ ...attachmentInput(message.kind), key: `attachment\n${print}\n${copy}` });
    }
  }
}

export function recordAttachments(request: Request, messages: readonly HistoryMessage[]): void {
  new Attachments(request).record(messages);
}

/** The name goes into spans and decisions, which hold no content, and a client may have written the type. */
export function attachmentInput(kind: unknown): InputSpec {
  const name = typeof kind === "string" && /^[a-z][a-z_-]{0,39}$/i.test(kind) ? kind : undefined;
  return { role: "attachment", name, trust: "untrusted", content: readContent(null) };
}

function fingerprintOf(part: unknown): string {
  if (typeof part !== "object" || part === null) return fingerprint(readContent(part));
  const print = fingerprints.get(part) ?? fingerprint(readContent(part));
  fingerprints.set(part, print);
  return print;
}
