/** A message's text, a line for each part: run together, an address would join the next word. */
export function textOf({
  content,
}: {
  readonly content: string | readonly { type: string; text?: unknown }[];
}): string {
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}
