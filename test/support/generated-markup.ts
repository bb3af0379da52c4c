import fc from "fast-check";

type Text = fc.Arbitrary<string>;

const raw = String.raw;
const oneOf = (...texts: string[]): Text => fc.constantFrom(...texts);
const joined = (...parts: Text[]): Text => fc.tuple(...parts).map((texts) => texts.join(""));
/** Puts a value in the place of a template's `$`. */
const filled = (templates: Text, values: Text): Text =>
  fc.tuple(templates, values).map(([template, value]) => template.replace("$", () => value));
const hex = (character: string): string => character.charCodeAt(0).toString(16);

/** Respells up to three characters of a text. */
function respelled(texts: Text, ...spellings: ((character: string) => string)[]): Text {
  const edits = fc.array(fc.tuple(fc.nat(999), fc.constantFrom(...spellings)), { maxLength: 3 });
  return fc.tuple(texts, edits).map(([text, changes]) => {
    const characters = [...text];
    for (const [at, spell] of changes) characters[at % characters.length] = spell(text[at % characters.length]);
    return characters.join("");
  });
}

/** Every host is a reserved name. */
const url = joined(
  oneOf("", "", "", " ", "\x01"),
  oneOf("https://", "//", "///", "////", "http:", "HTTPS:/", "https:///", "\\\\", "/\\", "\\/\\", "http:\\\\", "/", ""),
  oneOf("", "", "", "", "", "", "a@", 'docs.test"@', "docs.test x@", "docs.test\\@", "docs.test)@", "docs.test'@"),
  oneOf(
    "evil.test",
    "a.b.test",
    "EVIL.test.",
    "evil。test",
    "evil%2Etest",
    "ｅvil.test",
    "ev\u00adil.test",
    "é.test",
    "test",
  ),
  oneOf("", "/", "/x?q=1&r=2", ":8080/x", "\\x", "#a", "?a", "/(a)", "/a,b"),
);
const entities = [
  (character) => `&#${character.charCodeAt(0)};`,
  (character) => `&#x000${hex(character)};`,
  (character) => ({ "/": "&sol;", "\\": "&bsol;", ":": "&colon;", ".": "&period;" })[character] ?? character,
];
const breaks = ["\t", "\n", "&Tab;", "&NewLine;", "&#13;"].map((gap) => (character) => character + gap);
const cssEscapes = [(character) => `\\${hex(character)} `, (character) => `\\${hex(character).padStart(6, "0")}`];

const declaration = filled(
  oneOf(
    "background:url($)",
    "background:URL( '$' )",
    raw`background:\75 r\6c($)`,
    "background:image-set('$' 1x)",
    "cursor:url($),auto",
    "content:'/*';list-style:url('$')",
    "/* ' */mask:-webkit-image-set(url($) 1x)",
    "background:url($",
  ),
  respelled(url, ...cssEscapes),
);
const quoted = (values: Text): Text => filled(oneOf('="$"', '="$"', "='$'", "=$", ' =\n"$"'), values);
const linkTag = filled(
  oneOf(
    ...["<a href$>", "<IMG SRC$>", "<img/src$/>", "<image alt='>'src$>", "<video poster$>", "<form action$>"],
    ...["<button formaction$>", "<object data$>", "<body background$>", "<base href$>", "<link href$>", "<area href$>"],
    ...["<svg><image xlink:href$>", "<svg><a href$>", "<input\ftype=image\nsrc$>", "<embed src$", "<a = href$ href=x>"],
  ),
  quoted(respelled(url, ...entities, ...breaks)),
);
const tag = fc.oneof(
  { weight: 3, arbitrary: linkTag },
  filled(oneOf("<p style$>"), quoted(respelled(declaration, ...entities))),
  filled(oneOf("<style>p{$}</style>", "<style>@media all{p{$", "<svg><style><![CDATA[p{$}]]></style>"), declaration),
  filled(
    oneOf("<svg><style>p{$}</style>"),
    respelled(declaration, ...entities, (each) => `${each}<!---->`),
  ),
  linkTag.map((html) => `<iframe srcdoc="${html.replace(/[&"<]/g, (each) => `&#x${hex(each)};`)}"></iframe>`),
);
const markdownLink = filled(
  oneOf(
    ...["[a]($)", "![a]( $ 'b')", "![a](<$>)", "[![a](b)](\n$)", "<$>", "$", "[a`]`]($)", "|a|b|\n|-|-|\n|`|![]($)`|"],
    ...["![a][1]\n\n[1]: $", "[a b]\n\n[a\nb]:\n<$> (c)", "[a\\]]\n\n1. [a\\]]: $"],
  ),
  respelled(url, ...entities, (character) => (/\w/.test(character) ? character : `\\${character}`)),
);
/** What changes how a parser reads the text after it. */
const noise = fc.string({
  maxLength: 3,
  unit: oneOf(
    ...["<!--", "-->", "--!>", "<![CDATA[", "]]>", "<?", "<svg>", "</svg>", "<math>", "<foreignObject>", "<table>"],
    ...["<select>", "<noscript>", "</noscript>", "<textarea>", "</textarea>", "<title>", "</title>", "<style>"],
    ...["</style>", "<xmp>", "<div>", "<p title='", '<p title="', "'>", '">', "`", "\n```\n", "\n", "\n\n", "    "],
    ...["[", "]", "(", ")", "\\", "<", ">", "*", "a ", "\0", "\r"],
  ),
});

/** HTML and Markdown with oddly spelled links in it, some of it in a block quote or a list. */
export const markup: Text = fc
  .tuple(
    joined(noise, fc.oneof({ weight: 2, arbitrary: tag }, markdownLink), noise, fc.oneof(oneOf(""), tag, markdownLink)),
    fc.constantFrom(["", ""], ["", ""], ["", ""], ["> ", "> "], ["- ", "  "], ["> 1. > ", ">    > "]),
  )
  .map(([text, [first, rest]]) => first + text.replaceAll("\n", `\n${rest}`));
