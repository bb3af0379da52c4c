import { MESSAGE_FOR_MODEL } from "../../../transcript/src/index.js";

export type Fields = Readonly<Record<string, unknown>>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function refusal(): Fields {
  return { content: [{ type: "text", text: MESSAGE_FOR_MODEL }], isError: true };
}
