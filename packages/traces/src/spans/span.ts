import type { Json } from "../../../core/src/index.js";

export type Attributes = Readonly<Record<string, Json | undefined>>;

export function setAttribute(attributes: Record<string, Json>, key: string, value: Json): void {
  // Assigning to this key would set the prototype.
  if (key === "__proto__") Object.defineProperty(attributes, key, { value, enumerable: true, configurable: true });
  else attributes[key] = value;
}

// Some stores and pipelines keep every attribute as a string.

export function isFlagged({ attributes }: Pick<Span, "attributes">, name: string): boolean {
  return String(attributes[name]) === "true";
}

export function countIn(value: Json | undefined): number | undefined {
  const count = typeof value === "string" && value !== "" ? Number(value) : value;
  return typeof count === "number" && Number.isSafeInteger(count) && count >= 0 ? count : undefined;
}

export function textIn(value: Json | undefined): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
}

/** A stored span, the same whatever held it. Ids are lower-case hex, and times are nanoseconds since 1970. */
export interface Span {
  readonly traceId: string;
  readonly spanId: string;
  readonly parentSpanId: string | undefined;
  readonly name: string;
  readonly start: bigint;
  readonly end: bigint;
  readonly failed: boolean;
  readonly statusMessage: string | undefined;
  readonly attributes: Attributes;
  readonly droppedAttributes: number;
  readonly events: readonly { readonly name: string; readonly time: bigint; readonly attributes: Attributes }[];
  readonly links: readonly { readonly traceId: string; readonly spanId: string; readonly attributes: Attributes }[];
  readonly resource: Attributes;
  /** The name of the instrumentation that made it. */
  readonly scope: string | undefined;
  /** Where it was read. */
  readonly file: string;
}
