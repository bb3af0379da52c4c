import { TEXT_SEPARATOR } from "../content/content.js";
import type { Json } from "../content/json.js";
import { passageOf } from "../origins/passage.js";
import { TextIndex } from "../origins/text-index.js";
import type { Value } from "../origins/values.js";
import { type Surroundings, surroundingsOf } from "./surroundings.js";

interface Part {
  /** The dotted path in a structured result, or empty. */
  readonly field: string;
  readonly text: string;
}

/** Finds where values stand in one input or result. It reads that once, however many values are asked for. */
export class ValueFinder {
  readonly #parts: Part[] = [];
  readonly #index = new TextIndex();

  /** `records` are the text's fields, or null. */
  constructor(records: Json, text: string) {
    this.#addFields(records, "");
    // Decoding drops some of a text, such as YAML's comments.
    for (const part of text.split(TEXT_SEPARATOR)) this.#add("", part);
  }

  /** The field that holds the value, if the text has fields, and the words around it. */
  placeOf(value: Value): Surroundings & { readonly field?: string } {
    const { field = "", text = "" } = this.#parts[this.#index.earliest(value, false) ?? -1] ?? {};
    return { ...(field !== "" && { field }), ...surroundingsOf(value, text) };
  }

  /** A key has the path of its record. */
  #addFields(node: Json, path: string): void {
    if (node === null || typeof node === "boolean") return;
    if (Array.isArray(node)) for (const item of node) this.#addFields(item, path);
    else if (typeof node !== "object") this.#add(path, String(node));
    else {
      for (const [key, member] of Object.entries(node)) {
        this.#add(path, key);
        this.#addFields(member, `${path === "" ? "" : `${path}.`}${key.replaceAll(".", "\\.")}`);
      }
    }
  }

  /** A part's number serves as its time in the index. */
  #add(field: string, text: string): void {
    if (this.#index.add({ ...passageOf([text]), time: this.#parts.length }) > 0) this.#parts.push({ field, text });
  }
}
