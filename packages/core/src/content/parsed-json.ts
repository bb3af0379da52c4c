import { LIMITS } from "../limits.js";
import type { Json } from "./json.js";

/**
 * Collects the strings, numbers and keys of what `JSON.parse` has just made. That is plain data which nobody else
 * holds, so unlike a caller's value it needs no copy.
 */
export class ParsedJsonReader {
  readonly texts: string[] = [];
  keys = 0;
  #characters = 0;
  #values = 0;

  /** False if it is past a limit or holds an infinite number, so that it needs the full reader. */
  read(root: Json): boolean {
    return this.#read(root, 0) && this.#characters <= LIMITS.contentCharacters;
  }

  #read(node: Json, depth: number): boolean {
    if (++this.#values > LIMITS.contentValues || depth > LIMITS.contentDepth) return false;
    if (typeof node === "string") this.#add(node);
    else if (typeof node === "number") {
      this.#add(String(node));
      return Number.isFinite(node);
    } else if (Array.isArray(node)) {
      for (const item of node) if (!this.#read(item, depth + 1)) return false;
    } else if (typeof node === "object" && node !== null) {
      for (const key of Object.keys(node)) {
        this.keys++;
        this.#add(key);
        if (!this.#read(node[key] ?? null, depth + 1)) return false;
      }
    }
    return true;
  }

  #add(text: string): void {
    this.#characters += text.length;
    this.texts.push(text);
  }
}
