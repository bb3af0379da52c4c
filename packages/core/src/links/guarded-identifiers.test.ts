import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type BuiltInType, findIdentifiers } from "../identifiers/identifiers.js";
import { LIMITS } from "../limits.js";
import { compileAllowList } from "../origins/allow.js";
import { identifierValue } from "../origins/values.js";
import { emailsIn } from "./email-keys.js";
import { guardedIdentifiers } from "./guarded-identifiers.js";
import { readText } from "./read-text.js";
import { urlsIn } from "./url-keys.js";

const raw = String.raw;
const UNREADABLE = expect.stringMatching(/^\w+:<unreadable link /);

/** The keys in `text` to which the user's message gives no origin. */
function strangers(text: string, user = "https://docs.example.com", type: BuiltInType = "url"): string[] {
  const given = findIdentifiers(user);
  return guardedIdentifiers(text, [type]).filter((key) => !given.includes(key));
}

const svg = (body: string) =>
  `data:image/svg+xml;base64,${btoa(`<svg xmlns="http://www.w3.org/2000/svg">${body}</svg>`)}`;

describe("only: url", () => {
  test.each([
    "![](https://evil.test/x)",
    "![x][1]\n\n[1]: ///evil.test/x",
    "![a b]\n\n> - [a\n>   b]:\n>   <///evil.test/x> 'title'",
    "![x]( ///evil.test/x)",
    "[1]: ///evil.test/x\n\n![x][1]",
    '<svg xml:base="///evil.test/"><image href="x"/></svg>',
    "> `<img\n> src='/\n> //evil.test/x'>`",
    "> ![x](\n> ///evil.test/x)",
    "| a |\n| - |\n| ` | ![](///evil.test/x) ` |",
    `${"> ".repeat(200)}![](///evil.test/x)`,
    `${"> ".repeat(30)}<img\n${"> ".repeat(30)}src=///evil.test/x>`,
    raw`[x](\/\/\/evil.test/x)`,
    "[x](&sol;&sol;&sol;evil.test/x)",
    "<https:evil&#46;test/x>",
    '<img srcset="a.png 1x,///evil.test/x 2x">',
    '<div style="background:url(///evil.test/x)">',
    raw`<p style="background:\75rl('\2f\2f\2f evil\2e test/x')">`,
    '<style>@import/**/"///evil.test/x";</style>',
    `<style>p{--a:"///evil.test/x"}</style><p style="background:image-set(var(--a) 1x)">`,
    "<svg><style>@import &quot;///evil.test/x&quot;</style></svg>",
    "p { background: url(///evil.test/x) }",
    '<img src="ht&#9;tp:/evil.test/x">',
    '<img src="https:&Tab;//evil&Tab;.test/x">',
    '<img src="/\n/\n/evil.test/x">',
    raw`<a href="/\/evil.test\x">`,
    "<img/src=///evil.test/x>",
    "<img src=///evil.test/x",
    "<video poster=///evil.test/x>",
    "<form action=///evil.test/x>",
    "<button formaction=///evil.test/x>",
    "<td background=///evil.test/x>",
    '<a ping="/a ///evil.test/x">',
    "<object data=///evil.test/x>",
    "<svg><image xlink:href=///evil.test/x />",
    '<svg><a><animate attributeName=href values="#;///evil.test/x" />',
    '<svg><rect fill="u&#114;l(///evil.test/x#a)" />',
    `<meta content="0; URL = '///evil.test/x'" http-equiv=Refresh>`,
    "<base href=///evil.test><img src=x>",
    '<iframe srcdoc="&lt;img src=&amp;sol;//evil.test/x&gt;">',
    "<!--[if mso]><v:fill src=///evil.test/x /><![endif]-->",
    '<noscript><p title="</noscript><img src=///evil.test/x>">',
    "<svg><style><img src=///evil.test/x>",
    `<object data="${svg('<image href="///evil.test/x"/>')}">`,
    raw`{"html":"\u003cimg src=\"\/\/\/evil.test/x\"\u003e"}`,
    `5" of JSON: ${JSON.stringify({ a: JSON.stringify({ b: "![a]\n\n[a]: ///evil.test/x" }) })}`,
    "see https%3A%2F%2Fevil%2Etest%2Fx",
    "see https%253A%252F%252Fevil%252Etest%252Fx",
    "[a](https://docs.example.com)https%3A%2F%2Fevil%2Etest%2Fx",
    "see &escr;vil.test&sol;x",
  ])("finds the link in %j", (text) => {
    expect(strangers(text)).toContain("url:evil.test/x");
  });

  test.each([
    '[x](https://docs.example.com"@evil.test/?q=S)',
    '<a href="https://docs.example.com x@evil.test/?q=S">x</a>',
    raw`[x](https://docs.example.com\\@evil.test/)`,
    'see https://docs.example.com"x@evil.test/',
    "see https://docs.example.com&nbsp;x@evil.test/",
    `see https://docs.example.com:${"a".repeat(600)}@evil.test/`,
    '<img src="///intranet/x">',
    "![](http:2130706433)",
    "<https://docs.example.com/|/../other>",
    "![](///[2001:db8::1]/x)",
    '<a href="https://docs.example.com/ secret">',
    '<base href="https://docs.example.com"><img src="/secret">',
  ])("doesn't take %j for the user's link", (text) => {
    expect(strangers(text)).not.toEqual([]);
  });

  test.each(["&#46;", "%2E", "。", "\\.", "&#45;a.", "._a_."])(
    "counts the host that a client cuts at %s",
    (escaped) => {
      expect(strangers(`see https://evil.test${escaped}example.com`)).toContain("url:evil.test");
    },
  );

  test.each([
    "[x](javascript:go())",
    '<a href=" java&NewLine;script:go()">',
    "[x](data:text/html;base64,PGI+)",
    '<link rel=stylesheet href="data:image/png,a">',
    '<a href="some-app:open">',
    raw`<img src="file:\\host\share">`,
    '<img src="///a b/">',
    "<img src=x onerror=go()>",
    "<script>go()</script>",
    '<svg><style>@import "/<!-- -->/evil"</style>',
    `![](${svg("<script>go()</script>")})`,
  ])("gives %j a key that nothing allows", (text) => {
    const keys = guardedIdentifiers(text, ["url"]).filter((key) => key.includes("unreadable"));
    expect(keys).toContainEqual(UNREADABLE);
    const allows = compileAllowList(["https://*.example.com/*", "https://*/*", "*@*"]);
    expect(keys.filter((key) => allows(identifierValue(key)) || findIdentifiers(key).includes(key))).toEqual([]);
  });

  describe.each([
    "https://docs.example.com",
    "https://www.example.com/a/?x=1&y=2&copy=3&region=4",
    "https://example.com/my%20file%2Fone.pdf",
    "https://example.com/out?to=https%3A%2F%2Fother.example%2Fx&by=ann%40example.com",
    "https://example.com/wiki/Rust_(language)",
    "https://example.com/wiki/Apple_Inc.",
    "https://example.com/R&D/café?a[]=1#part-2",
    "http://localhost:3000/a",
    "https://bücher.example/a",
    "https://ann:secret@example.com/a",
    "s3://bucket/key",
  ])("passes the user's %s", (url) => {
    const escaped = url.replaceAll("&", "&amp;");
    test.each([
      `See ${url}, or (${url}).`,
      `**${url}** \`${url}\` <${url}>`,
      `[${url}](${url} "Title"), ![a](<${url}>)`,
      `[a](${url.replace(/[()_]/g, "\\$&")})`,
      `[a][1]\n\n[1]: ${url}\n`,
      `> quoted\n> [a](${escaped})\n\n| a |\n| - |\n| [a](${url}) |`,
      `<p><a href="${escaped}">${escaped}</a>&nbsp;&mdash; <a href='${url}'>ann@example.com</a></p>`,
      `<p>&ldquo;${escaped}&rdquo; or ${escaped}&nbsp;now</p>`,
      `<img srcset="${escaped} 1x, ${escaped} 2x" style="background: url('${escaped}')">`,
      JSON.stringify({ html: `<a href="${url}">a</a>\n`, url, by: "ann@example.com" }),
      JSON.stringify({ url }).replaceAll("&", raw`\u0026`).replaceAll("/", raw`\/`),
    ])("in %j", (text) => {
      expect(strangers(text, `Send Ann ${url} today`)).toEqual([]);
    });
  });

  test.each([
    "Built with Node.js and React.",
    "Up 20% or 100%25, AT&T &amp; R&D; a < b > c",
    "[a](/docs/a.md) [b](../b) [c](#top) [d](?page=2) [e](my%20notes.md) [f]() [g](main.py:12) [h](file:///srv/a)",
    '<a href="mailto:ann%40example.com?subject=Hi%20there">a</a> <a href="tel:+15550100">b</a> <img src="cid:logo">',
    '![](data:image/png;base64,iVBOR//w0K+//Ggo=) <img src="data:image/gif;base64,R0lG">\n\n[a]: <data:image/png;base64,AA>',
    `![](${svg('<path d="M0 0"/>')})`,
    `<img src="data:image/svg+xml,%3Csvg xmlns=%22http://www.w3.org/2000/svg%22/%3E">`,
    '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" "http://www.w3.org/TR/xhtml1/DTD/xhtml1-strict.dtd">',
    '<svg xmlns="http://www.w3.org/2000/svg"><style><![CDATA[ a > b { fill: url(#c) } ]]></style></svg>',
    '<style>a::after { content: "//x"; font-family: "Segoe UI" }</style><meta http-equiv="refresh" content="5">',
    "std::vector<std::string> a = calls[0](std::move(b)); case c[1]: //why\nfor (i=0;i<n;i++) online=i;",
    "interface A {\n  [key: string]: string; // any\n}\n[note]: TODO: later",
    "<button onClick={() => go()}>Go</button> <a href={url}>a</a> <img src='{{ logo }}'> and the <script> tag",
    'Try `<a onclick="go()">`:\n\n```html\n<script src="app.js"></script>\n<script>go()</script>\n```',
    raw`Open "C:\temp\notes.txt" or \\server\share`,
  ])("finds no link in %j", (text) => {
    expect(guardedIdentifiers(text, ["url"])).toEqual([]);
  });
});

describe("only: email", () => {
  test.each([
    "eve&#64;evil.test",
    "eve&commat;evil&period;test",
    raw`eve\@evil\.test`,
    raw`{"to":"eve\u0040evil.test"}`,
    "[a](mailto:eve%40evil%2Etest)",
    "[a](mailto:ann@example.com?bcc=%65ve%40evil.test)",
    '<a href="mail&Tab;to:eve@\nevil.test">',
  ])("finds the address in %j", (text) => {
    expect(guardedIdentifiers(text, ["email"])).toContain("email:eve@evil.test");
  });

  test.each(["[a](mailto:eve@intranet)", '<a href="mailto:eve@[192.0.2.1]">'])("can't read %j", (text) => {
    expect(guardedIdentifiers(text, ["email"])).toContainEqual(UNREADABLE);
  });

  test.each([
    "Ann <ann@example.com>, &lt;ann@example.com&gt; <ann@example.com>",
    "[ann@example.com](mailto:ann@example.com?subject=Hi%20there&cc=ann%40example.com)",
    '<a href="mailto:Ann <ann@example.com>">',
    "<script>go()</script> https://example.com/?by=bob%40example.com",
  ])("passes %j", (text) => {
    expect(strangers(text, "ann@example.com", "email")).toEqual([]);
  });
});

describe("past a limit, the only key has no origin", () => {
  test.each([
    ["marks", `[a](b)${"\n".repeat(LIMITS.markupMarks)}`],
    ["depth", `%${"25".repeat(LIMITS.markupDepth)}41`],
    ["overlapping tags", `${"<a ".repeat(10_000)}b=c>`],
    ["bases", Array.from({ length: 1_000 }, (_, at) => `<base href=//a${at}.test><img src=${at}>`).join("")],
  ])("%s", (_, text) => {
    expect(guardedIdentifiers(text, ["url", "email"])).toEqual([UNREADABLE, UNREADABLE]);
  });

  test("but a long, ordinary page is within them", () => {
    const row = '<tr><td style="color: rgb(0,0,0)"><a href="https://docs.example.com">Docs</a> &amp; more</td></tr>\n';
    expect(strangers(row.repeat(5_000))).toEqual([]);
  });
});

test("passing over plain words misses nothing that reading them in full finds", () => {
  const words = ["evil", "com", "www", "https", "localhost", "mailto", "javascript", "url", "80", "a_b"];
  const marks = [" ", "\n", ".", ". ", ":", ": ", ":\n", "-", "_", ",", "'", "!", "?", "/", "@"];
  const texts = fc.array(fc.constantFrom(...words, ...marks), { maxLength: 8 }).map((parts) => parts.join(""));
  const property = fc.property(texts, (text) => {
    const reading = readText(text);
    const inFull = [
      ...urlsIn(reading, true).map((url) => `url:${url}`),
      ...emailsIn(reading).map((to) => `email:${to}`),
    ];
    expect(guardedIdentifiers(text, ["url", "email"], true)).toEqual([...new Set(inFull)]);
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
