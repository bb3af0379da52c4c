/** JSON as OTLP's typed value. */
export function anyValue(value: unknown): object {
  if (value === null) return {};
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === "object") return { kvlistValue: { values: keyValues(value) } };
  if (typeof value === "string") return { stringValue: value };
  return typeof value === "number" ? { doubleValue: value } : { boolValue: value };
}

export function keyValues(fields: object): object[] {
  return Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : { key, value: anyValue(value) }));
}
