/** The entities that spell a part of a link, or that often end one. */
const ENTITIES: Readonly<Record<string, string>> = {
  colon: ":",
  sol: "/",
  bsol: "\\",
  period: ".",
  commat: "@",
  amp: "&",
  quot: '"',
  apos: "'",
  lt: "<",
  gt: ">",
  nbsp: "\u00a0",
  lsquo: "‘",
  rsquo: "’",
  ldquo: "“",
  rdquo: "”",
  laquo: "«",
  raquo: "»",
  mdash: "—",
  hellip: "…",
};
const ESCAPED = new RegExp(
  [
    String.raw`\\([./:?#&_=@()~*+-])`,
    // Some JSON writers escape the characters that HTML gives a meaning: "&'<=>
    String.raw`\\u00(2[267]|3[cde])`,
    String.raw`&#(\d{1,9});?`,
    String.raw`&#x([\da-f]{1,8});?`,
    `&(${Object.keys(ENTITIES).join("|")});`,
  ].join("|"),
  "gi",
);

/** Undoes the Markdown and HTML escapes that could hide a link from a scan and not from a reader. */
export function unescapeMarkup(text: string): string {
  if (!text.includes("&") && !text.includes("\\")) return text;
  return text.replace(
    ESCAPED,
    (escaped, mark?: string, json?: string, decimal?: string, hex?: string, name?: string) => {
      if (mark !== undefined) return mark;
      if (name !== undefined) return ENTITIES[name.toLowerCase()] ?? escaped;
      const code = decimal === undefined ? Number.parseInt(json ?? hex ?? "", 16) : Number(decimal);
      return code <= 0x10ffff ? String.fromCodePoint(code) : escaped;
    },
  );
}
