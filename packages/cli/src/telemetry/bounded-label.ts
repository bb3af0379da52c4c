const MAX_LENGTH = 128;

/** Lets the first `limit` values through as label values. The rest, and any overlong one, share `(other)`. */
export function boundedLabel(limit: number): (value: string) => string {
  const seen = new Set<string>();
  return (text) => {
    // Every lone surrogate is printed as U+FFFD, so two different values could otherwise give the same series twice.
    const value = Buffer.from(text).toString();
    if (seen.size < limit && value.length <= MAX_LENGTH) seen.add(value);
    return seen.has(value) ? value : "(other)";
  };
}
