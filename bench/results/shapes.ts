import { createHash } from "node:crypto";

/** Makes a result of about `size` characters. Results with different seeds hold different values. */
export type Shape = (size: number, seed: number) => unknown;

const WORDS = (
  "the team agreed to move launch by a week and ask for review of notes from Tuesday while our budget stays " +
  "within what finance approved last quarter because several customers reported slower delivery than expected"
).split(" ");

/** Looks random, and is the same in every run. */
function scrambled(n: number): number {
  const mixed = Math.imul(n ^ (n >>> 15), 0x2c1b3c6d);
  return Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 4;
}

const word = (n: number): string => WORDS[scrambled(n) % WORDS.length] ?? "";
const sentence = (n: number): string => `${Array.from({ length: 12 }, (_, at) => word(12 * n + at)).join(" ")}. `;
const name = (n: number): string => (scrambled(n) % 1296).toString(36).replace(/^\d/, "_");
const hex = (n: number): string => createHash("md5").update(String(n)).digest("hex");
const digits = (n: number, count: number): string => String(scrambled(n) % 10 ** count).padStart(count, "0");
const han = (n: number): string => String.fromCharCode(0x4e00 + (scrambled(n) % 3000));

function itemsOf<Item>(size: number, seed: number, item: (n: number) => Item): Item[] {
  const items: Item[] = [];
  for (let length = 0; length < size; ) {
    const next = item(seed * size + items.length);
    length += typeof next === "string" ? next.length : JSON.stringify(next).length + 1;
    items.push(next);
  }
  return items;
}

const text =
  (piece: (n: number) => string): Shape =>
  (size, seed) =>
    itemsOf(size, seed, piece).join("");
const list =
  (item: (n: number) => object | number): Shape =>
  (size, seed) =>
    itemsOf(size, seed, item);
const asJson =
  (shape: Shape): Shape =>
  (size, seed) =>
    JSON.stringify(shape(size, seed));

const records = list((n) => ({
  id: n,
  from: `${word(n)}${n}@vendor.example`,
  subject: `${word(n + 1)} ${word(n + 2)} ${word(n + 3)}`,
  link: `https://vendor.example/orders/${n}`,
  total: (scrambled(n) % 100_000) / 100,
  paid: n % 2 === 0,
  body: sentence(n),
}));

export const recordsAsJson = (size: number): string => JSON.stringify(records(size, 0));

function nested(n: number): object {
  let node: object = { n };
  for (let depth = 0; depth < 90; depth++) node = depth % 2 ? [node] : { [word(n + depth)]: node };
  return node;
}

export const SHAPES = {
  prose: text(sentence),
  "records as JSON": asJson(records),
  "records as objects": records,
  "records as YAML": text((n) => `- id: ${n}\n  from: u${n}@vendor.example\n  body: ${sentence(n)}\n`),
  "minified script": text(
    (n) =>
      `function ${name(n)}(e,t){var r=e.${name(n + 1)}.${word(n)}||t.length;` +
      `return r.map(${name(n + 2)}=>this.${word(n + 1)}.call(e,${n % 9}.5))}`,
  ),
  '"ab12 " repeated': text(() => "ab12 "),
  '"ab12 " with other digits': text((n) => `${["ab", "cd", "ef"][n % 3]}${digits(n, 2)} `),
  addresses: text((n) => `u${n}@host${n % 50}.example, `),
  "one address repeated": text(() => "bob@corp.example "),
  URLs: text((n) => `https://site${n % 500}.example/${word(n)}/${n}.html?ref=${name(n)} `),
  hosts: text((n) => `${name(n)}${n}.com `),
  IBANs: text((n) => `DE${digits(n, 2)} ${[1, 2, 3, 4].map((at) => digits(5 * n + at, 4)).join(" ")} 00\n`),
  UUIDs: text((n) => `${hex(n).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-")} `),
  "hex dump": text((n) => hex(n).replace(/.{4}/g, "$& ")),
  "one token": text(word),
  base64: text((n) => Buffer.from(hex(n).slice(2), "hex").toString("base64")),
  numbers: text((n) => `${scrambled(n) % 10_000}.${digits(n + 1, 2)}${n % 8 ? "," : "\n"}`),
  Chinese: text((n) => han(n) + (n % 17 ? "" : "。")),
  Russian: text((n) => sentence(n).replace(/[a-z]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 975))),
  HTML: text(
    (n) => `<li class="row"><a href="https://shop.example/p/${n}?a=1&amp;b=2">${word(n)}&nbsp;&#8212;</a></li>\n`,
  ),
  "percent escapes": text((n) => encodeURIComponent(`https://a.example/${han(n)} ${word(n)}`)),
  backslashes: text((n) => String.raw`C:\\${word(n)}\\${name(n)}\.txt \"\n\u0026\/`),
  "deep nesting": asJson(list(nested)),
  "tiny fields as JSON": asJson(list((n) => ({ a: n % 10, b: name(n) }))),
  "tiny fields as objects": list((n) => ({ a: n % 10, b: name(n) })),
} satisfies Record<string, Shape>;
