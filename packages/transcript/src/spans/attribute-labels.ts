import type { SpanAttributes } from "./observation.js";

export type Labels = Readonly<Record<string, string>>;

/** The wanted attributes as labels. A span's own comes before its resource's. A list or an object is no label. */
export function attributeLabels(
  names: readonly string[] | undefined,
  attributes: SpanAttributes,
  resource: SpanAttributes = {},
): Labels | undefined {
  if (!names?.length) return undefined;
  const found = names.flatMap((name) => {
    const value = [attributes[name], resource[name]].find(isLabelValue);
    return value === undefined ? [] : [[name, String(value)]];
  });
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}

/** Merges sets of labels. If several have the same label, the first wins. */
export function firstLabels(all: readonly (Labels | undefined)[]): Labels {
  return Object.fromEntries(all.flatMap((labels) => Object.entries(labels ?? {})).reverse());
}

function isLabelValue(value: unknown): boolean {
  return typeof value === "string" ? value !== "" : typeof value === "number" || typeof value === "boolean";
}
