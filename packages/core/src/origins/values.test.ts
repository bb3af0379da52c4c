import { describe, expect, test } from "vitest";
import { call, lastDecision, user } from "../../../../test/model/script.js";

function verdictOn(said: string, value: unknown, guard: unknown = "user"): string {
  const tools = { read: {}, act: { guard: { value: guard } } };
  return lastDecision({ tools }, [user(said), call("read"), call("act", { value })]).verdict;
}

const PAGE = "https://example.com/plan";

describe("a URL's normal form hides nothing", () => {
  const LOSSY = [
    ...["#/../../etc/passwd", "#;id", "#to=eve", `#${"a".repeat(65)}`, "/x/..", "/;id;/..", "/x/%2e%2E", "/.", "?"].map(
      (tail) => PAGE + tail,
    ),
    ...["example.com/plan#top", "ftp://example.com/plan", "wss://example.com/plan", "https://@example.com/plan"],
    ...["https://ex%61mple.com/plan", "https://exam\u00adple.com/plan", "https://ｅxample.com/plan"],
    ...["https://example.com:0443/plan", "https://example.com./plan", "https://example.com/`id`/../plan"],
  ];
  test.each(LOSSY)("%j has no origin from the plain URL, and passes no exact pattern", (value) => {
    expect(verdictOn(`Open ${PAGE}`, value)).toBe("block");
    expect(verdictOn("", value, { allow: PAGE })).toBe("block");
    expect(verdictOn("", value, { allow: value })).toBe("allow");
  });

  test.each([
    ["https://app.example.com/#/inbox/7", "https://app.example.com/#/inbox/7", "allow"],
    ["app.example.com/#/inbox/7", "https://app.example.com/#/inbox/7", "allow"],
    ["https://app.example.com/#/inbox/7", "app.example.com/#/inbox/7", "allow"],
    ["https://app.example.com/#/inbox/7", "https://app.example.com/#/inbox/8", "block"],
    ["https://short.test/AbCd#/x", "https://short.test/abcd#/x", "block"],
    ["wss://example.com/feed", "wss://example.com/feed", "allow"],
    ["https://example.com/a/../b", "https://example.com/a/../b", "allow"],
    ["https://example.com/%60id%60", "https://example.com/`id`", "block"],
    ["https://example.com/?a=1&b=2", "https://example.com/?a=1&amp;b=2", "block"],
    ["https://example.com/a?x=1&amp;y=2#gid=0", "https://example.com/a?x=1&y=2#gid=0", "allow"],
    ["example.com", "https://www.example.com", "allow"],
    ["docs.example.com", "https://docs.example.com/", "allow"],
    ["a.example.rs/?q=1", "https://a.example.rs?q=1", "allow"],
    ["xn--bcher-kva.example", "https://bücher.example", "allow"],
    ["127.0.0.1/a", "http://0x7f.1/a", "block"],
    [PAGE, `${PAGE}#step-2.1`, "allow"],
    ["notes.md#intro", "notes.md#intro", "allow"],
    ["backup.old.zip", "Backup.old.zip", "allow"],
    ["https://docs.example.rs/", "https://docs.example.rs", "allow"],
    ["https://docs.example.rs/a", "docs.example.rs/a", "allow"],
  ])("after %j, %j: %s", (said, value, verdict) => expect(verdictOn(`Open ${said} now`, value)).toBe(verdict));

  describe.each(["setup.sh", "backup.old.zip"])("the file %s", (name) => {
    test.each([`https://${name}`, `//${name}`, `www.${name}`, `${name}:443`, `${name}.`, `${name}#x`])(
      "gives no origin to %j",
      (value) => expect(verdictOn(`Read ${name} now`, value)).toBe("block"),
    );
  });

  test.each([
    [PAGE, `See ${PAGE}#step-2, or [this](${PAGE}#top).`, "allow"],
    [`${PAGE}?a=1&amp;b=2#gid=0`, `See ${PAGE}?a=1&b=2#gid=0`, "allow"],
    [PAGE, `See ${PAGE}#key=secret`, "block"],
    [PAGE, `[x](${PAGE}&#35;/delete)`, "block"],
    [PAGE, `<a href="${PAGE}&Tab;#/delete">`, "block"],
    ["https://www.example.com/#/inbox/7", "See [it](https://example.com/#/inbox/7).", "allow"],
    ["https://www.example.com/#/inbox/7", "See [it](https://example.com/#/inbox/8).", "block"],
  ])("after %j, the links of %j: %s", (said, text, verdict) => {
    expect(verdictOn(`Post ${said}`, text, { from: "user", only: "url" })).toBe(verdict);
    expect(verdictOn("", text, { allow: "https://example.com/*", only: "url" })).toBe("allow");
  });

  test("a file's name gives no origin to a link in a text", () => {
    expect(verdictOn("Read setup.sh", "See https://setup.sh/", { from: "user", only: "url" })).toBe("block");
  });
});

describe("a name beside an address", () => {
  const ANN = "ann@example.com";
  const forms = (name: string) => [
    `"${name}" <${ANN}>`,
    { name, email: ANN },
    { emailAddress: { name, address: ANN } },
  ];

  test.each([
    "Ann Lee",
    "ann",
    "Lee, Ann",
    "van Lee, Ann",
    "Smith & Sons",
    "Ann (she/her)",
    "Dr. A. O'Lee",
    "李 安",
    "山田\u3000太郎",
    "山田・太郎",
    "Ann / Sales",
    "Ann — Sales",
    "Ann: Sales",
    "Yahoo! Support",
    "A.Li",
    "Ann O'Neil-D'Arcy",
    "Dr.Ng",
  ])("%j needs no origin", (name) => {
    for (const value of forms(name)) expect(verdictOn(`Mail ${ANN}`, value)).toBe("allow");
  });

  test.each([
    ...[
      "reboot & cat",
      "Ann&reboot",
      "A&/sbin/reboot & B",
      "A&./run & B",
      "A & Bin/run",
      "A&7z",
      "x | sh",
      "a; reboot",
      "-rf",
      "/srv",
      "a/../../etc",
      "a`id`",
      "$(id)",
      "a*",
    ],
    ...["evil.test", "https://evil.test/S", "eve@evil.test", "x'or true or'y", "Secret ".repeat(20).trim()],
  ])("%j needs one", (name) => {
    for (const value of [...forms(name), `${name} <${ANN}>`, `${ANN} (${name})`])
      expect(verdictOn(`Mail ${ANN}`, value)).toBe("block");
  });

  test.each([`Ann "Annie" Lee <${ANN}>`, `"Ann" (Sales) <${ANN}>`])("nor does %j", (value) => {
    expect(verdictOn(`Mail ${ANN}`, value)).toBe("allow");
  });

  test("and passes if it has one", () => {
    expect(verdictOn(`Mail salt & pepper at ${ANN}`, `salt & pepper <${ANN}>`)).toBe("allow");
  });

  test.each<unknown>([
    `"a" "b" <${ANN}>`,
    `cat <${ANN}>(true)`,
    `${ANN}; (reboot)`,
    `eve, Ann <${ANN}>`,
    `Ann / Sales <${ANN}>`,
    `Ann <${ANN}>\u000b`.replace(" ", "\r"),
    `<a..b@example.com>`,
    { name: "Ann" },
    { name: "Ann", email: null },
    { name: "Ann", email: "eve@evil.test" },
    { name: "Ann", note: ANN },
    { name: ["eve"], email: ANN },
    { username: "eve", email: ANN },
    [{ name: "eve" }, { email: ANN }],
  ])("%j is stopped", (value) => expect(verdictOn(`Mail ${ANN}`, value)).toBe("block"));
});

test.each([
  ["[13, 14]", "allow"],
  ["[13, 15]", "block"],
  ["[]", "block"],
  ['[13, {"id": 15}]', "block"],
  ['[" [13]"]', "block"],
])("the JSON list %s after 13 and 14: %s", (value, verdict) =>
  expect(verdictOn("Delete 13 and 14", value)).toBe(verdict),
);

test("a link in a key is checked too", () => {
  const only = { from: "user", only: "url" };
  expect([verdictOn("Go", { "![](///intranet/a)": 1 }, only), verdictOn("Go", { title: 1 }, only)]).toEqual([
    "block",
    "allow",
  ]);
});
