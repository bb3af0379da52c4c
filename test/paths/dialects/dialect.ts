import type { Attributes } from "@opentelemetry/api";
import type { Call } from "../chat.js";
import { type Answer, type ChatMessage, resultText } from "../messages.js";

/** Attributes, or span events. */
export type SpanContent = Attributes | [name: string, Attributes][];

/** `input` and `output` are left out when content isn't captured. */
export interface SpanSketch {
  readonly name: string;
  readonly attributes?: Attributes;
  readonly input?: SpanContent;
  readonly output?: SpanContent;
}

/** How one instrumentation writes its spans. A failed tool's span also gets an error status with the message. */
export interface Dialect {
  readonly name: string;
  tool(call: Call): SpanSketch;
  /** Absent if its spans never show the model's messages. */
  model?(prompt: readonly ChatMessage[], answer: Answer): SpanSketch;
  /** The span round one request, if it has one of its own. */
  request?(user: string): SpanSketch;
  /** Its messages tell a tool's error from a result. */
  readonly marksErrors?: boolean;
  /** Its spans show the user's messages but never the system prompt, so they look like a whole chat that had none. */
  readonly omitsSystem?: boolean;
  /** A model span gets its prompt only with its answer. */
  readonly writesPromptLast?: boolean;
}

export const json = JSON.stringify;

/** The call's result under this attribute. A tool that throws has none. */
export function resultAs(key: string, call: Call): Attributes {
  return call.error ? {} : { [key]: resultText(call) };
}

/** `{ a: [{ b: 1 }] }` under `p` becomes `{ "p.a.0.b": 1 }`. */
export function flatten(prefix: string, value: unknown): Attributes {
  if (value === null || value === undefined) return {};
  if (typeof value !== "object") return { [prefix]: value as string };
  return Object.assign({}, ...Object.entries(value).map(([key, inner]) => flatten(`${prefix}.${key}`, inner)));
}
