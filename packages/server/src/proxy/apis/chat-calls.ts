import { isObject, type Json } from "../../../../core/src/index.js";
import type { JsonObject } from "../../http/json-body.js";
import { objectAt, textAt } from "./shapes.js";

/** Puts the streamed pieces of one choice's calls together. */
export class ChatCalls {
  readonly #listed: JsonObject[] = [];
  readonly #byIndex = new Map<Json | undefined, JsonObject>();
  #legacyCall: JsonObject | undefined;

  /** The fields of a message that has these calls. */
  get fields(): JsonObject {
    return {
      ...(this.#listed.length > 0 && { tool_calls: this.#listed }),
      ...(this.#legacyCall && { function_call: this.#legacyCall }),
    };
  }

  /** @throws UnreadableAnswer */
  addListed(piece: JsonObject): void {
    const call = this.#callOf(piece);
    for (const [key, value] of Object.entries(piece)) {
      if (key === "index" || value === null || value === "") continue;
      if (key === "function" || key === "custom") call[key] = joined(call[key], objectAt(piece, key));
      else call[key] ??= value;
    }
  }

  /** @throws UnreadableAnswer */
  addLegacy(piece: JsonObject): void {
    this.#legacyCall = joined(this.#legacyCall, piece);
  }

  /** Some servers give every call the index 0, or none. A name that comes with a new id then starts the next call. */
  #callOf({ index, id, function: named }: JsonObject): JsonObject {
    const known = this.#byIndex.get(index);
    const isNamedAgain = isObject(named) && named.name && isObject(known?.function) && known.function.name;
    if (known && !(isNamedAgain && (id ? id !== known.id : index === undefined))) return known;
    const call: JsonObject = {};
    this.#listed.push(call);
    this.#byIndex.set(index, call);
    return call;
  }
}

function joined(before: Json | undefined, piece: JsonObject): JsonObject {
  const whole = isObject(before) ? before : {};
  for (const [key, value] of Object.entries(piece)) {
    // Some servers repeat the name in each piece.
    if (value === null || (key === "name" && value === whole.name)) continue;
    whole[key] = ["name", "arguments", "input"].includes(key) ? textAt(whole, key) + textAt(piece, key) : value;
  }
  return whole;
}
