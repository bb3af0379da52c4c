import { closeSync, openSync, readSync } from "node:fs";
import { asciiOf, countOf } from "../../../core/src/index.js";
import { tableAt } from "./csv-items.js";
import { HEAD_BYTES, isGzip, packingOf } from "./packing.js";
import { framingOf } from "./protobuf-items.js";

const CHUNK_BYTES = 256 * 1024;
const NAMED = 3;
/** Blanks, and then an object, an array of them, or nothing yet. */
const JSON_START = /^\s*(?:\{|\[\s*(?:[[\]{]|$)|$)/;
const SPAN_KEY = /"(?:(?:span|trace)_?id|suite_name)"\s*:/i;

/** Whether Claude Code keeps the file beside a sub-agent's transcript. It holds no conversation, and needs no warning. */
export function isCompanionFile(path: string): boolean {
  return /[\\/]subagents[\\/](?:.*\.meta\.json|model-calls)$/.test(path);
}

/** Whether a file plainly holds no traces or logs. One that can't be opened may, so that reading it names the cause. */
export function isOtherFile(path: string): boolean {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const head = readAt(file, 0, HEAD_BYTES);
    if (isGzip(head) || framingOf(head) || packingOf(head) || JSON_START.test(asciiOf(head))) return false;
    if (tableAt(asciiOf(head))?.isKnown) return false;
    // A program's output may come before its console exporter's spans. The chunks overlap, so that no key is split.
    for (let at = 0; ; at += CHUNK_BYTES - HEAD_BYTES) {
      const chunk = readAt(file, at, CHUNK_BYTES);
      if (SPAN_KEY.test(asciiOf(chunk))) return false;
      if (chunk.length < CHUNK_BYTES) return true;
    }
  } catch {
    return false;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export function otherFilesWarning(paths: readonly string[]): string {
  const more = paths.length > NAMED ? ` and ${paths.length - NAMED} more` : "";
  const names = paths.slice(0, NAMED).join(", ") + more;
  return `passed over ${countOf(paths.length, "file")} with no JSON, gzip or protobuf at the start: ${names}`;
}

function readAt(file: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(file, buffer, 0, length, position));
}
