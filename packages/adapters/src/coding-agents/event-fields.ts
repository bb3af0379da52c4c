import type { Fields } from "../members.js";
import { EventError, type Happening, type HookCall } from "./hook-event.js";

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

/** @throws EventError */
export function textIn(fields: Fields, key: string, { mayBeEmpty = false } = {}): string {
  const value = fields[key];
  if (typeof value === "string" && (mayBeEmpty || value !== "")) return value;
  throw new EventError(`the event has no text in ${key}`);
}

/** All three programs name a call's parts alike. @throws EventError */
export function callIn(fields: Fields): HookCall {
  const tool = textIn(fields, "tool_name");
  const { tool_input: input, tool_use_id: id } = fields;
  if (input === undefined || input === null) throw new EventError("the event has no tool_input");
  return { id: typeof id === "string" && id !== "" ? id : undefined, tool, arguments: input };
}

/** After any other start, such as a resume, a fork or a compaction, the model has earlier turns. */
export function readStart({ source }: Fields): Happening {
  return { kind: "start", isNew: source === "startup" || source === "clear" };
}

export function readCall(fields: Fields): Happening {
  return { kind: "call", call: callIn(fields) };
}

export function readAnswer(): Happening {
  return { kind: "answer" };
}
