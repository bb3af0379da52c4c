const ESCAPED = /\\([./:?#&_=@-])|&#(\d{1,9});?|&#x([\da-f]{1,8});?|&(colon|sol|bsol|period|commat|quot|lt|gt);/gi;
const ENTITIES: Readonly<Record<string, string>> = {
  colon: ":",
  sol: "/",
  bsol: "\\",
  period: ".",
  commat: "@",
  quot: '"',
  lt: "<",
  gt: ">",
};

/** Undoes the Markdown and HTML escapes that could hide a link from a scan and not from a reader. */
export function unescapeMarkup(text: string): string {
  if (!text.includes("&") && !text.includes("\\")) return text;
  return text.replace(ESCAPED, (escaped, mark?: string, decimal?: string, hex?: string, name?: string) => {
    if (mark !== undefined) return mark;
    if (name !== undefined) return ENTITIES[name.toLowerCase()] ?? escaped;
    const code = hex === undefined ? Number(decimal) : Number.parseInt(hex, 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : escaped;
  });
}
