/** Matches `*` with no backtracking. `accepts` judges the text that each `*` stood for. */
export function matchesWildcard(
  pattern: string,
  text: string,
  accepts: (part: string) => boolean = () => true,
): boolean {
  const [first = "", ...others] = pattern.split("*");
  const last = others.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const literal of others) {
    const found = text.indexOf(literal, position);
    if (found < 0 || !accepts(text.slice(position, found))) return false;
    position = found + literal.length;
  }
  const end = text.length - last.length;
  return end >= position && text.endsWith(last) && accepts(text.slice(position, end));
}

/** A leading `*` label stands for one or more labels. Any other `*` stays inside its label. */
export function matchesHost(pattern: string, host: string): boolean {
  const wanted = pattern.split(".").reverse();
  const labels = host.split(".").reverse();
  const lengthFits = wanted.at(-1) === "*" ? labels.length >= wanted.length : labels.length === wanted.length;
  return lengthFits && wanted.every((label, index) => matchesWildcard(label, labels[index] ?? ""));
}
