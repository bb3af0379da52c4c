const MAX_LENGTH = 128;

/** Lets the first `limit` values through as label values. The rest, and any overlong one, share `(other)`. */
export function boundedLabel(limit: number): (value: string) => string {
  const seen = new Set<string>();
  return (value) => {
    if (seen.size < limit && value.length <= MAX_LENGTH) seen.add(value);
    return seen.has(value) ? value : "(other)";
  };
}
