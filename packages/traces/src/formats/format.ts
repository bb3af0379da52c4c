import type { Json } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import type { Span } from "../spans/span.js";

export type JsonObject = { readonly [key: string]: Json | undefined };

export interface ReadContext {
  readonly file: string;
  /** Reports a part of the object that was left out, when the rest is still good. */
  skip(cause: string): void;
  /** The same, for a cause that holds for every object of its kind in the file. */
  skipOnce?(cause: string): void;
  /** Says that the file may be a program's output, with its other lines between the objects. */
  expectLogs?(): void;
  /** Says what the file holds, for the warning that it gets if it has no problem, and yet nothing to read. */
  holds?(what: string): void;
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

/** A message log, in which one conversation may take many records, such as one for each message. */
export interface LogFormat extends Pick<Format, "name" | "matches"> {
  /** Whether a record that no format knows may be a new kind of this one's, when it comes after others of them. */
  mayBeNewKind?(record: JsonObject): boolean;
  open(file: LogFile): LogReader;
}

export interface LogFile {
  readonly path: string;
  /** An id for the file's next conversation, such as `chats.jsonl:3`, in case it has none of its own. */
  nextId(): string;
  /** The ids under which messages of this file have been handed on. */
  readonly finished: Set<string>;
}

/** Gathers the records of one conversation. */
export interface LogReader {
  /** Whether the record belongs with those added so far. If it doesn't, it goes to a new reader. */
  continuesWith?(record: JsonObject): boolean;
  /** Returns the conversations that are now known to be whole. */
  add(record: JsonObject): readonly StoredConversation[];
  /** Notes that something unreadable came after the records added so far. */
  markGap?(): void;
  /** Those that are left at the end. There can be several, as when a session was rewound. */
  conversations(): readonly StoredConversation[];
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

/** The value if it is an object, and otherwise an empty one. */
export function objectOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function textOrUndefined(value: Json | undefined): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
