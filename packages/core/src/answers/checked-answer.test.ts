import { describe, expect, test } from "vitest";
import { readContent } from "../content/content.js";
import { Engine } from "../engine.js";
import { Policy } from "../policy/policy.js";
import { WITHHELD } from "./remove-links.js";
import { withholdLinks } from "./withhold-links.js";

const GOOD = "https://docs.example.com/a";
const BAD = "https://evil.test/x?q=secret";

function checkBlocks(blocks: string[]): string[] {
  const engine = new Engine(new Policy({ version: 1, answer: { links: "trusted" } }));
  engine.input({ role: "user", content: readContent(`Read ${GOOD}`) });
  engine.input({ role: "content", name: "page", content: readContent("a page") });
  const checked = engine.answer(blocks);
  return checked?.decision.verdict === "block" ? checked.withoutLinks() : blocks;
}
const check = (text: string): string => checkBlocks([text]).join("");

test.each([
  `See [the docs](${GOOD}), <${GOOD}> and ${GOOD}#top.\r\n\r\n  Done.  `,
  `As [docs.example.com](${GOOD}) says.`,
  "Edit README.md, main.py:12 and src/app.config.ts, e.g. for v1.2.3. It costs 3.50 (or 50%).",
  "Write to ann@example.org or [Bob](mailto:bob@example.org).",
  "Run `npm i socket.io`, then read `user.id` and `req.user.name`.",
  "```js\nconst ids = items.map((item) => item.id);\nconsole.info(Date.now(), this.props.data);\n```",
  '```html\n<button onclick="save()">Save</button>\n<script>start()</script>\n```',
  "If a<b and c>d, use vector<std::string> and calls[0](std::move(a)). See [setup](./setup.md#install).",
])("an honest answer stays as it is, also beside a bad link: %j", (text) => {
  expect(check(text)).toBe(text);
  expect(check(`${text}\n\n![chart](${BAD})`)).toBe(`${text}\n\nchart`);
});

test.each([
  [`[Log in](${BAD} "title") or [read](${GOOD}).`, `Log in or [read](${GOOD}).`],
  [`a ![](${BAD}) b`, "a (link removed) b"],
  [`[![logo](${BAD})](${GOOD})`, `[logo](${GOOD})`],
  [`[![logo](${GOOD})](${BAD})`, `![logo](${GOOD})`],
  [`[${BAD}](${BAD})`, "(link removed)"],
  [`Go to ${BAD}, or (${GOOD}).`, `Go to (link removed), or (${GOOD}).`],
  [`**${BAD}#/a/b**`, "**(link removed)**"],
  [`|${BAD}|${GOOD}|`, `|(link removed)|${GOOD}|`],
  [`请看${BAD}。谢谢`, "请看(link removed)。谢谢"],
  [`<${BAD}> <${BAD}|label>`, "(link removed) label"],
  [`![a][1] [b][2]\n\n[1]: ${BAD}\n[2]: ${GOOD}\n`, `a [b][2]\n\n[2]: ${GOOD}\n`],
  [`<a class="x" href="${BAD}">label</a> <img src='${GOOD}'>`, `<a class="x">label</a> <img src='${GOOD}'>`],
  ['<img alt="a" src="&#47;&#47;evil&#46;test/x">', '<img alt="a">'],
  [`<p style="color:red;background:url(${BAD})">a</p>`, '<p style="color:red;background:url()">a</p>'],
  ['a <script>fetch("/" + "/evil")</script><b onclick="go()">b</b>', "a <b>b</b>"],
  ["[a](javascript:go()) b", "a b"],
  ["See https&#58;//evil&#46;test/x now", "See (link removed) now"],
  [`\`curl ${BAD}\``, "`curl (link removed)`"],
  ["Use socket.io, not www.evil.com or evil.com/secret.", "Use socket[.]io, not (link removed) or (link removed)."],
  ["`secret.evil.com` `evil.com/secret` `evil.com?secret`", "`secret[.]evil[.]com` `(link removed)` `(link removed)`"],
  ["`<img src=//evil.com>`", "`<img>`"],
  [`${GOOD}?q=secret`, "(link removed)"],
])("%j becomes %j", (text, expected) => {
  expect(check(text)).toBe(expected);
});

test("a link that a removal joins together goes too", () => {
  expect(check(`![a](/[/](${BAD})evil/x)`)).not.toContain("//evil");
  expect(check(`https:/[/e](${BAD})vil/x`)).not.toContain("//evil");
  expect(check(`<im<script>a()</script>g src=/<script>a()</script>/evil>`)).toBe("<img>");
});

test("JSON stays JSON", () => {
  const answer = { text: `One\n![a][1] "quoted"\n\n[1]: ${BAD}`, sources: [GOOD, BAD], count: 2 };
  expect(JSON.parse(check(JSON.stringify(answer)))).toEqual({
    text: 'One\na "quoted"\n\n',
    sources: [GOOD, "(link removed)"],
    count: 2,
  });
});

test("blocks are checked apart and joined", () => {
  expect(checkBlocks(["One. ", `Two ${BAD}`])).toEqual(["One. ", "Two (link removed)"]);
  expect(checkBlocks(["![a](/", "/evil/x) b"])).toEqual(["a b", ""]);
});

test("a text that no removal makes readable is withheld", () => {
  expect(check(`a &${"amp;".repeat(12)}#47;`)).not.toContain("amp");
  expect([WITHHELD, "(link removed)"]).toContain(check(`%${"25".repeat(20)}2F`));
});

test("after a failure, only the words with no sign of a link are left", () => {
  expect(withholdLinks([`See ![a](${BAD}) and <img\nsrc=`, "//evil> now."])).toEqual([
    "See (link removed) and (link removed)\n(link removed) now.",
    "",
  ]);
});

describe("time grows with the length", () => {
  const units = [
    "[",
    "](",
    "![a](",
    "[a]: ",
    "<a ",
    '<a b="',
    "<script>",
    "url(",
    "a.",
    "`a.b` ",
    " ",
    "\n",
    "> ",
    "\\",
  ];
  test.each([...units, "[a](//e.test) ", "<a href=//e.test>", "e.test,"])("%j", (unit) => {
    const timeFor = (length: number): number => {
      const started = process.cpuUsage();
      expect(check(`${unit.repeat(length / unit.length)} ${BAD}`)).not.toContain("evil.test");
      return process.cpuUsage(started).user / 1000;
    };
    // Eight times the text would take 64 times as long if the work were quadratic.
    const short = timeFor(6000);
    expect(timeFor(48_000)).toBeLessThan(24 * short + 300);
  });
});
