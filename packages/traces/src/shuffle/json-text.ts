import { withoutDeepParts } from "../spill/deep-data.js";

/** `JSON.stringify` for data of any depth. */
export function jsonText(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return JSON.stringify(withoutDeepParts(value));
  }
}
