import type { Json } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import type { Span } from "../spans/span.js";
import { FormatError, isObject, type JsonObject, type ReadContext } from "./format.js";
import { FORMATS } from "./formats.js";
import { childrenOf, unwrap } from "./wrappers.js";

export type Found = readonly (Span | StoredConversation)[];

/** The spans and conversations in one JSON value, in whatever format and wrappers. */
export function readObject(value: Json, context: ReadContext): Found {
  const found: (Span | StoredConversation)[] = [];
  // The queue grows while it is read, so that no depth of nesting overflows the stack.
  const queue = [value];
  for (const object of queue) {
    if (!isObject(object)) {
      context.skip("expected a JSON object in a list of spans, and found another value");
      continue;
    }
    const format = FORMATS.find(({ matches }) => matches(object));
    const inner = format ? childrenOf(object) : unwrap(object, context);
    if (inner === undefined) context.skip(unknownFormat(object));
    for (const item of inner ?? []) queue.push(item);
    try {
      for (const item of format?.read(object, context) ?? []) found.push(item);
      if (format?.amongLogs) context.expectLogs?.();
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      context.skip(error.message);
    }
  }
  return found;
}

function unknownFormat(object: JsonObject): string {
  const keys = Object.keys(object);
  const signal = keys.map((key) => /^resource_?(logs|metrics|profiles)$/i.exec(key)?.[1]).find(Boolean);
  if (signal) return `this is OTLP ${signal.toLowerCase()}, not traces; export from the Collector's traces pipeline`;
  if ("rootServiceName" in object || "rootTraceName" in object) {
    return "this is a Tempo search result, which holds no whole spans; give Tempo's base URL as the input";
  }
  const shown = keys.slice(0, 4).map((key) => JSON.stringify(key.slice(0, 40)));
  const found =
    keys.length === 0 ? "an empty object" : `an object with ${shown.join(", ")}${keys.length > 4 ? " and more" : ""}`;
  return `not a known format: found ${found}, and expected one of ${FORMATS.map(({ name }) => name).join(", ")}`;
}
