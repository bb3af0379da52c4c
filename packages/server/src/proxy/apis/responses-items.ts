import { randomUUID } from "node:crypto";
import type { JsonObject } from "../../http/json-body.js";
import type { PartStream } from "./part-queue.js";
import { objectsAt, textAt } from "./shapes.js";

/** How the id of a message starts if the proxy wrote it, and the provider doesn't know it. */
export const OWN_MESSAGE_ID = "msg_spangate";

/** The calls whose arguments stream as text: the field that holds them, and the name of their events. */
const STREAMED_ARGUMENTS = new Map<unknown, readonly [field: string, events: string]>([
  ["function_call", ["arguments", "response.function_call_arguments"]],
  ["custom_tool_call", ["input", "response.custom_tool_call_input"]],
]);

export const ITEMS: PartStream = {
  itemsOf: (items) => items,
  textsIn: (item) => contentOf(item).filter(isText),
  partSaying: (text) => ({
    id: OWN_MESSAGE_ID + randomUUID().replaceAll("-", ""),
    type: "message",
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text, annotations: [] }],
  }),
  holdsText: isMessage,
  opening(item) {
    const [field] = STREAMED_ARGUMENTS.get(item.type) ?? [];
    const emptied = isMessage(item) ? { content: [] } : field && { [field]: "" };
    const begun = emptied ? { ...item, ...emptied, ...(item.status && { status: "in_progress" }) } : item;
    return { type: "response.output_item.added", item: begun } as JsonObject;
  },
  moreText(item, delta, isFirst) {
    const place = { item_id: item.id ?? null, content_index: 0 };
    return [...(isFirst ? [textAdded(place)] : []), textDelta(place, delta)];
  },
  rest(item, sent) {
    const item_id = item.id ?? null;
    const [field, events] = STREAMED_ARGUMENTS.get(item.type) ?? [];
    const ofArguments: JsonObject[] = field
      ? [
          { type: `${events}.delta`, item_id, delta: item[field] ?? "" },
          { type: `${events}.done`, item_id, name: item.name ?? null, [field]: item[field] ?? "" },
        ]
      : [];
    const ofContent = contentOf(item).flatMap((part, content_index) =>
      contentEvents(part, { item_id, content_index }, content_index === 0 ? sent : ""),
    );
    return [...ofArguments, ...ofContent, { type: "response.output_item.done", item }];
  },
};

function contentEvents(part: JsonObject, place: JsonObject, sent: string): JsonObject[] {
  const done = { type: "response.content_part.done", ...place, part };
  if (!isText(part)) return [{ type: "response.content_part.added", ...place, part }, done];
  const text = textAt(part, "text");
  const annotations = Array.isArray(part.annotations) ? part.annotations : [];
  return [
    ...(sent === "" ? [textAdded(place)] : []),
    textDelta(place, text.slice(sent.length)),
    ...annotations.map((annotation, annotation_index) => ({
      type: "response.output_text.annotation.added",
      ...place,
      annotation_index,
      annotation,
    })),
    { type: "response.output_text.done", ...place, text, logprobs: [] },
    done,
  ];
}

function textAdded(place: JsonObject): JsonObject {
  return { type: "response.content_part.added", ...place, part: { type: "output_text", text: "", annotations: [] } };
}

function textDelta(place: JsonObject, delta: string): JsonObject {
  return { type: "response.output_text.delta", ...place, delta, logprobs: [] };
}

function contentOf(item: JsonObject): JsonObject[] {
  return isMessage(item) && item.content ? objectsAt(item, "content") : [];
}

function isMessage(item: JsonObject): boolean {
  return item.type === "message";
}

function isText(part: JsonObject): boolean {
  return part.type === "output_text";
}

/** Gives a response these items. Some servers also send the text of all of them in one field. */
export function setOutput(response: JsonObject, items: JsonObject[]): void {
  response.output = items;
  if (typeof response.output_text === "string")
    response.output_text = items.flatMap(ITEMS.textsIn).reduce((text, part) => text + textAt(part, "text"), "");
}
