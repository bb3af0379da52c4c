import type { Span } from "./span.js";

/** Roughly what each costs in memory beyond its text. */
const SPAN_BYTES = 256;
const OBJECT_BYTES = 64;
const VALUE_BYTES = 8;

/** The spans of one resource share it, so it is measured once. */
const measuredResources = new WeakSet<object>();

/** About how much memory a span holds. Its size as JSON would miss most of that for many small objects. */
export function heldBytesOf({ name, statusMessage, attributes, events, links, resource, scope }: Span): number {
  const pending: unknown[] = [name, statusMessage, scope, attributes, events, links];
  if (!measuredResources.has(resource)) pending.push(resource);
  measuredResources.add(resource);
  let bytes = SPAN_BYTES;
  while (pending.length > 0) {
    const value = pending.pop();
    bytes += VALUE_BYTES;
    if (typeof value === "string") bytes += value.length;
    if (typeof value !== "object" || value === null) continue;
    bytes += OBJECT_BYTES;
    if (Array.isArray(value)) for (const item of value) pending.push(item);
    else for (const [key, member] of Object.entries(value)) pending.push(key, member);
  }
  return bytes;
}
