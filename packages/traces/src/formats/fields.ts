import type { Json } from "../../../core/src/index.js";
import { isObject, type JsonObject } from "./format.js";

/** Gives the first of the named fields that isn't null. Names are in lower case, without `_` or `.`. */
export type Fields = (...names: string[]) => Json | undefined;

/** Looks up an object's fields however they are spelt: `trace_id`, `traceId`, `TraceID`. */
export function fieldsOf(object: Json | JsonObject | undefined): Fields {
  const fields = new Map<string, Json>();
  for (const [key, value] of isObject(object as Json) ? Object.entries(object as JsonObject) : []) {
    if (value !== null && value !== undefined) fields.set(key.replace(/[_.]/g, "").toLowerCase(), value);
  }
  return (...names) => fields.get(names.find((name) => fields.has(name)) ?? "_");
}
