import type { Json } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import type { Span } from "../spans/span.js";

export type JsonObject = { readonly [key: string]: Json | undefined };

export interface ReadContext {
  readonly file: string;
  /** Reports a part of the object that was left out, when the rest is still good. */
  skip(cause: string): void;
  /** Says that the file may be a program's output, with its other lines between the objects. */
  expectLogs?(): void;
}

/** One way of storing spans or conversations as JSON objects. */
export interface Format {
  /** As it is listed to someone whose input is in no known format. */
  readonly name: string;
  /** Whether console exporters print it, among a program's other output. */
  readonly amongLogs?: true;
  matches(object: JsonObject): boolean;
  /** @throws FormatError when the object as a whole can't be used. */
  read(object: JsonObject, context: ReadContext): readonly (Span | StoredConversation)[];
}

/** An object that is in a known format and breaks its rules. */
export class FormatError extends Error {
  override readonly name = "FormatError";
}

export function isObject(value: Json | undefined): value is { [key: string]: Json } {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The objects in the list called `name`. A list that is left out is empty. */
export function objectsIn(list: Json | undefined, name: string): readonly JsonObject[] {
  if (list === undefined || list === null) return [];
  if (Array.isArray(list) && list.every(isObject)) return list;
  throw new FormatError(`\`${name}\` is not a list of objects`);
}

export function textOrUndefined(value: Json | undefined): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
