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
    String.raw`\\[./:?#&_=@()~*+-]`,
    // Some JSON writers escape the characters that HTML gives a meaning: "&'<=>
    String.raw`\\u00(?:2[267]|3[cde])`,
    String.raw`&#\d{1,9};?`,
    String.raw`&#x[\da-f]{1,8};?`,
    `&(?:${Object.keys(ENTITIES).join("|")});`,
  ].join("|"),
  "gi",
);
const BY_SPELLING = new Map(Object.entries(ENTITIES).map(([name, character]) => [`&${name};`, character]));

/** Undoes the Markdown and HTML escapes that could hide a link from a scan and not from a reader. */
export function unescapeMarkup(text: string): string {
  return text.includes("&") || text.includes("\\") ? text.replace(ESCAPED, unescapeOne) : text;
}

function unescapeOne(escaped: string): string {
  if (escaped.length === 2) return escaped.charAt(1);
  if (escaped[0] === "\\") return String.fromCharCode(Number.parseInt(escaped.slice(2), 16));
  if (escaped[1] !== "#") return BY_SPELLING.get(escaped) ?? BY_SPELLING.get(escaped.toLowerCase()) ?? escaped;
  const isHex = escaped[2] === "x" || escaped[2] === "X";
  const code = isHex ? Number.parseInt(escaped.slice(3), 16) : Number.parseInt(escaped.slice(2), 10);
  return code <= 0x10ffff ? String.fromCodePoint(code) : escaped;
}
