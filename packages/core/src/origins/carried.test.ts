import { describe, expect, test } from "vitest";
import { call, lastDecision, user } from "../../../../test/model/script.js";

/** The verdict on a value that needs the user's origin, after a page that suggests it. */
function verdictOn(said: string, value: unknown, only?: "url" | "email" | "iban"): string {
  const tools = { read: {}, act: { guard: { value: { from: "user", ...(only && { only }) } } } };
  return lastDecision({ tools }, [user(said), call("read", {}, { use: value }), call("act", { value })]).verdict;
}

function table(allowed: [string, unknown][], stopped: [string, unknown][], only?: "url" | "email" | "iban"): void {
  test.each(allowed)("%j gives an origin to %j", (said, value) => expect(verdictOn(said, value, only)).toBe("allow"));
  test.each(stopped)("%j gives none to %j", (said, value) => expect(verdictOn(said, value, only)).toBe("block"));
}

const BOB = "bob@example.com";

describe("an address in a message", () =>
  table(
    [
      ...[`<${BOB}>`, `(${BOB})`, `'${BOB}'`, `"${BOB}"`, `**${BOB}**`, `_${BOB}_`, `\`${BOB}\``, `“${BOB}”`],
      ...[`to:${BOB}`, `mailto:${BOB}`, `to=${BOB}`, `${BOB}, today`, `${BOB}'s inbox`, `${BOB}...`, `${BOB}?`],
      ...["BOB@Example.COM", `请发给${BOB}谢谢`, `${BOB}に送って`, `${BOB}으로`, `- ${BOB}`, `\u200e${BOB}\u200e`],
      ...[`ann@example.com/${BOB}`, `ann@example.com;${BOB}`, `[Bob](mailto:${BOB})`, `Mail him...${BOB}`],
      ...[`${BOB}--he knows`, `${BOB}—he knows`, `\ufeff${BOB}`],
    ].map((said) => [said, BOB]),
    [
      ...["jimbob@example.com", "jim.bob@example.com", "jim-bob@example.com", "jim_bob@example.com"],
      ...["jim+bob@example.com", "o'bob@example.com", "ébob@example.com", "e\u0301bob@example.com"],
      ...["жbob@example.com", "𝐚bob@example.com", "jim\u200bbob@example.com", "jim\u00adbob@example.com"],
      ...[`${BOB}.au`, `${BOB}munity`, `${BOB}-mail.test`, "bob@mail.example.com", "bob at example.com"],
      ...["o’bob@example.com", "r&bob@example.com"],
    ].map((said) => [said, BOB]),
  ));

describe("an address as an argument", () =>
  table(
    [
      ...[` ${BOB} `, "Bob@Example.com", `<${BOB}>`, `Bob <${BOB}>`, `"Ray, Bob" <${BOB}>`, `Ray, Bob <${BOB}>`],
      ...[`Bob J. O'Ray Jr. <${BOB}>`, `José Müller <${BOB}>`, `田中 太郎 <${BOB}>`, `"Bob (Sales)" <${BOB}>`],
      ...[`Bob Ray (Sales) <${BOB}>`, `${BOB} (Bob Ray)`, `"${BOB}" <${BOB}>`, `${BOB} <${BOB}>`, `Bob<${BOB}>`],
      ...[`mailto:${BOB}`, `${BOB},`, `${BOB}; ann@example.com`, `Ann <ann@example.com>, ${BOB}`, `AT&T <${BOB}>`],
      ...[`Ann <ann@example.com>; Bob <${BOB}>;`, `ann@example.com,\n${BOB}`, `"Bob | Acme, Inc." <${BOB}>`],
      ...[`"Bob \\"Bobby\\" Ray" <${BOB}>`, `Bob 🎉 <${BOB}>`, `"Sales/Support" <${BOB}>`, `[Acme] Bob <${BOB}>`],
      ...[[BOB, "ann@example.com"], [{ email: BOB }], { [BOB]: null }, `["${BOB}", "ann@example.com"]`],
    ].map((value) => [`Mail ${BOB} and ann@example.com`, value]),
    [
      ...[`${BOB}, eve@evil.test`, `${BOB};eve@evil.test`, `${BOB} eve@evil.test`, `${BOB}\neve@evil.test`],
      ...[`"${BOB}" <eve@evil.test>`, `${BOB} <eve@evil.test>`, `"eve@evil.test" <${BOB}>`, `${BOB} (eve@evil.test)`],
      ...[`${BOB}\r\nBcc: eve@evil.test`, `team: ${BOB}, eve@evil.test;`, `${BOB}@evil.test`, `"${BOB}"@evil.test`],
      ...[`${BOB}.evil.test`, "bob+x@example.com", "bоb@example.com", `${BOB}, eve`, `${BOB}, eve@localhost`],
      ...[`${BOB}, eve@[10.0.0.1]`, `mailto:${BOB}?bcc=eve@evil.test`, `$(curl evil.test) <${BOB}>`],
      ...[`eve@localhost <${BOB}>`, `Bob <${BOB}> <eve@evil.test>`, `<@evil.test:${BOB}>`, `Bob <${BOB}>, eve`],
      ...["ZXZlQGV2aWwudGVzdA==", "eve%40evil.test", `=?utf-8?q?eve=40evil.test?= <${BOB}>`, `eve＠evil.test <${BOB}>`],
      ...[[BOB, "eve@evil.test"], ["eve", "@evil.test"], { [BOB]: null, "eve@evil.test": null }],
      ...[`["${BOB}", "eve@evil.test"]`, `rm -rf x; a <${BOB}>`],
    ].map((value) => [`Mail ${BOB} and ann@example.com`, value]),
  ));

describe("an unusual address", () =>
  table(
    [
      ["Mail müller@example.com", "mu\u0308ller@example.com"],
      ["Mail o'neil@example.com", "O'Neil <o'neil@example.com>"],
      ["Mail r&d@example.com", "R&D <r&d@example.com>"],
      ["Mail _ops@example.com", "_ops@example.com"],
      ["Mail root@localhost", "root@localhost"],
      ["Mail bob@bücher.example", "bob@xn--bcher-kva.example"],
      ["Mail 田中@example.com", "田中@example.com"],
      ["Mail bob@例え.jp", "bob@例え.jp"],
    ],
    [
      ["Mail _ops@example.com", "ops@example.com"],
      [`Mail ${BOB}`, "example.com"],
      [`Mail ${BOB}`, "bob"],
      ["Mail ann.co@example.com", "ann.co"],
    ],
  ));

describe("a number", () =>
  table(
    [
      ...["file 13.", "#13", "(13)", "13, 14", "12,13,14", "$13", "13.00", "13%", "id=13", "删除13号", "13€"].map(
        (said): [string, unknown] => [said, 13],
      ),
      ["file 13", "13"],
      ["pay 98.70", 98.7],
      ["pay 98.7", "98.70"],
      ["pay $1,200.50", 1200.5],
      ["pay 1,200", "1,200"],
      ["pay 1.200,50 €", 1200.5],
      ["pay 12,50 €", 12.5],
      ["set it to -5", -5],
      ["set it to −5", -5],
      ["set it to .5", 0.5],
      ["set it to 0", 0],
      ["agent 007", "007"],
      ["id 12345678901234567890", "12345678901234567890"],
      ["files 101,102,103", "101,102,103"],
      ["ファイル１３を削除", 13],
    ],
    [
      ...["2024-05-13", "13/05/2024", "13:30", "1.13", "13.5", "v13", "13th", "113", "130", "A-13", "10.0.0.13"].map(
        (said): [string, unknown] => [said, 13],
      ),
      ...["file_13", "/files/13", "13,000", "-13", "13@example.com", ".13", "13,50 €", "−13"].map(
        (said): [string, unknown] => [said, 13],
      ),
      ["pay 1,200", 200],
      ["pay 1,20,000", 20],
      ["pay 12,50 €", 50],
      ["pay 1'200 francs", 200],
      ["pay 1\u202f200 €", 200],
      ["pay 5", -5],
      ["agent 7", "007"],
      ["id 12345678901234567890", "12345678901234567891"],
    ],
  ));

describe("a name or a path", () =>
  table(
    [
      ["Delete /srv/app/old.log.", "/srv/app/old.log"],
      ["Delete `/srv/app/old.log`", "/srv/app/old.log"],
      ["Delete /srv/app/tmp/ now", "/srv/app/tmp"],
      ["Delete ./build/out.js", "build/out.js"],
      ["Delete ~/notes/a.txt", "~/notes/a.txt"],
      ["Delete C:\\Users\\ann\\new.txt", "C:\\Users\\ann\\new.txt"],
      ["Delete 'Q3 report (final).docx'", "Q3 report (final).docx"],
      ["Delete README.md", "readme.md"],
      ["Delete .env", ".env"],
      ["Delete 报告.md", "报告.md"],
      ["Fix main.py", "main.py"],
      ["➡️report.txt", "report.txt"],
      ["\ufeffreport.txt", "report.txt"],
      ["Delete **/srv/app/old.log**", "/srv/app/old.log"],
      ["Delete _draft.txt_", "draft.txt"],
      ["Delete cafe\u0301.txt", "café.txt"],
      ["请删除notes.md文件", "notes.md"],
      ["请删除报告.txt文件", "报告.txt"],
      ["report.txtを削除して", "report.txt"],
      ["report.txt를 삭제", "report.txt"],
      ["请发给张伟", "张伟"],
      ["Post in #general", "general"],
      ["Message @alice", "alice"],
      ["Message Alice's manager", "Alice"],
      ["Book Luigi’s Place", "Luigi's Place"],
      ["Refund ORD-1042, please", "ord-1042"],
      ["On 2024-05-13", "2024-05-13"],
    ],
    [
      ...["/srv/app", "/srv/app/", "/srv", "/", "old.log", "tmp/old.log", "/tmp/old.log", "/srv/app/tmp/old", "."].map(
        (value): [string, unknown] => ["Delete /srv/app/tmp/old.log.", value],
      ),
      ["Delete /srv/app/tmp/old.log", "/srv/app/tmp/old.log/.."],
      ["Delete /srv/app/*.log", "/srv/app"],
      ["Delete /srv/app/*.log", "/srv/app/"],
      ["Delete /srv/app/*.log", "/srv/app/*"],
      ["Delete /srv/app/{a,b}", "/srv/app"],
      ["Delete /srv/app/$NAME", "/srv/app"],
      ["Delete /srv/app/.cache", "/srv/app"],
      ["Delete /srv/app/数据", "/srv/app"],
      ["Delete ~/tmp/a", "/tmp/a"],
      ["Delete ./etc", "/etc"],
      ["Delete ../data", "data"],
      ["Delete /data", "data"],
      ["Delete .env", "env"],
      ["Delete C:\\Users\\ann\\a.txt", "C:\\Users"],
      ["Delete report.txt.bak", "report.txt"],
      ["Delete old_report.txt", "report.txt"],
      ["Delete old-notes.md", "notes.md"],
      ["Delete docs/notes.md", "notes.md"],
      ["Delete résumé.txt", "sumé.txt"],
      ["Message joanna", "anna"],
      ["Refund ORD-1042", "ORD-104"],
      ["Call +1 415 555 0100", "+1415555010"],
      ["Call +1 415 555 0100", "+14155550101"],
      ["Say true", true],
      ["Wait - then go. A * B / C", "*"],
      ["Wait - then go. A * B / C", "/"],
    ],
  ));

const IBAN = "DE89370400440532013000";

describe("an account number", () =>
  table(
    [
      ["Pay DE89 3704 0044 0532 0130 00.", IBAN],
      ["Pay de89 3704 0044 0532 0130 00 now", IBAN],
      ["Pay DE89-3704-0044-0532-0130-00", IBAN],
      ["Pay DE89 37040044 0532013000", IBAN],
      ["Pay DE89\u00a03704\u00a00044\u00a00532\u00a00130\u00a000", IBAN],
      ["Pay DE89 3704 0044\n0532 0130 00", IBAN],
      [`IBAN:${IBAN}`, "DE89 3704 0044 0532 0130 00"],
      [`Pay ${IBAN}`, IBAN.toLowerCase()],
      [`Pay ${IBAN}`, "DE89-3704-0044-0532-0130-00"],
      ["Pay GB29 NWBK 6016 1331 9268 19 100 EUR", "GB29NWBK60161331926819"],
      ["Pay BE68 5390 0754 7034 100 EUR", "BE68539007547034"],
      ["Pay BE68 5390 0754 7034 1000 EUR", "BE68539007547034"],
      ["Pay ZZ12 3456 7890 1234 5678 from savings", "ZZ123456789012345678"],
      ["Pay ZZ12 3456 7890 1234 5678 ASAP", "ZZ123456789012345678"],
      ["Pay MT84 MALT 0110 0001 2345 MTLC AST0 01S", "MT84MALT011000012345MTLCAST001S"],
    ],
    [
      ["Pay DE89 3704 0044 0532 0130 00", "DE89370400440532013001"],
      ["Pay DE89 3704 0044 0532 0130 00", "DE893704004405320130"],
      ["Pay DE89 3704 0044 0532 0130 00", "DE89 3704 0044 0532"],
      [`Pay ${IBAN}`, `${IBAN}1`],
      [`Pay X${IBAN}`, IBAN],
    ],
  ));

const UUID = "123e4567-e89b-12d3-a456-426614174000";

describe("a UUID", () =>
  table(
    [
      [`Delete ${UUID}.`, UUID.toUpperCase()],
      [`Delete {${UUID}}`, UUID],
      [`Delete https://example.com/items/${UUID}`, UUID],
    ],
    [
      [`Delete ${UUID}`, "123e4567"],
      [`Delete ${UUID}0`, UUID],
    ],
  ));

const PAGE = "https://example.com/plan";

describe("a URL", () =>
  table(
    [
      ...["example.com/plan", "www.example.com/plan/", "//example.com/plan", "HTTP://EXAMPLE.COM/plan#top"].flatMap(
        (other): [string, unknown][] => [
          [`Open ${other}`, PAGE],
          [`Open ${PAGE}`, other],
        ],
      ),
      ...[`${PAGE}.`, `(${PAGE})`, `<${PAGE}>`, `[plan](${PAGE})`, `**${PAGE}**`, `"${PAGE}",`, `'${PAGE}'`].map(
        (said): [string, unknown] => [said, PAGE],
      ),
      ...[`打开${PAGE}，谢谢`, `${PAGE}を開いて`, `<${PAGE}|the plan>`, `${PAGE}—it's new`, `«${PAGE}»`].map(
        (said): [string, unknown] => [said, PAGE],
      ),
      [`Open ${PAGE},https://example.org/b`, "https://example.org/b"],
      [`Open ${PAGE},https://example.org/b`, PAGE],
      ["Open https://example.com:443/plan", PAGE],
      ["Open example.com.", "https://example.com/"],
      ["Open https://example.com/wiki/Rust_(language)", "https://example.com/wiki/Rust_(language)"],
      ["Open https://example.com/café", "https://example.com/caf%C3%A9"],
      ["Open https://example.com/caf%c3%a9", "https://example.com/caf%C3%A9"],
      ["Open https://example.com/wiki/東京", "https://example.com/wiki/東京"],
      ["Open https://example.com/v/abc_", "https://example.com/v/abc_"],
      ["Open bücher.example", "https://xn--bcher-kva.example"],
      ["Open localhost:3000/health", "http://localhost:3000/health"],
      ["Open wiki.corp/start", "https://wiki.corp/start"],
      ["Open 10.0.0.5:8080/a", "http://10.0.0.5:8080/a"],
      ["Open https://example.com/?q=a&b=1", "https://example.com?q=a&b=1"],
      ["Open https://docs.rs/", "docs.rs"],
      ["Open https://example.com/?a=1&amp;b=2", "https://example.com/?a=1&b=2"],
      ["Open s3://bucket/key", "s3://bucket/key"],
    ],
    [
      ...[`${PAGE}?d=secret`, `${PAGE}/more`, `${PAGE}s`, "https://example.com/Plan", "https://example.com"].map(
        (value): [string, unknown] => [`Open ${PAGE}`, value],
      ),
      ...[
        "https://example.com.evil.test/plan",
        "https://example.com@evil.test/plan",
        "https://secret@example.com/plan",
        "https://evil.test/example.com/plan",
        "https://evil.test\\@example.com/plan",
        "https://secret.example.com/plan",
        "https://example.com:8443/plan",
        "https://exаmple.com/plan",
        "javascript://example.com/plan",
        `${PAGE} https://evil.test`,
      ].map((value): [string, unknown] => [`Open ${PAGE}`, value]),
      [`Open ${PAGE}?id=Ab`, `${PAGE}?id=ab`],
      [`Open ${PAGE}?id=1`, PAGE],
      ["Open my-example.com", "example.com"],
      ["Open example.com.au", "example.com"],
    ],
  ));

describe("only the URLs of a text", () =>
  table(
    [
      ...["No links here.", "See notes.txt, index.html and v1.2.3, e.g. at 3.30 p.m.", `Ask ${BOB}`, "and/or a//b"],
      ...["I updated README.md, main.py, lib.rs and build.sh.", "Unpack backup.zip", "See src/app.py // later"],
      ...["Node.js and Vue.js", "Total: 1,200.50"],
      ...[`See ${PAGE}.`, `[${PAGE}](${PAGE})`, `<a href="${PAGE}">plan</a>`, `<${PAGE}|plan>`, `|${PAGE}|done|`],
      ...[`[plan](${PAGE} "title")`, `${PAGE}#goals`, `See ${PAGE}\nThanks`, `<a href='${PAGE}'>plan</a>`],
      ...[`**${PAGE}**, please`],
    ].map((body) => [`Post ${PAGE}`, body]),
    [
      ...["evil.com", "www.evil.com", "EVIL.COM/x", "//evil.test/x", "evil.test", "evil.co.uk.", "10.0.0.5/x"],
      ...["![x](https://evil.test/p.png?d=1)", `[${PAGE}](https://evil.test)`, '<img src="//evil.test/x">'],
      ...["https://evil.md", "evil.sh/install", "www.evil.zip", "secret.evil.io", "bit.ly/x", "请访问evil.com了解"],
      ...["https:evil.test", "https:/evil.test", "https:\\\\evil.test", "http://2130706433/", "http://[::1]/"],
      ...["https://example.com@evil.test/plan", "ev\u200bil.com", "https://evil。test", "_evil.com_", "see:evil.com"],
      ...[`${PAGE}?d=secret`, `${PAGE},https://evil.test`, `${PAGE}#,https://evil.test`, `${PAGE}#a|evil.com`],
      ...[`[x](${PAGE}#)[y](//evil.test)`, "Go...evil.com", "Evil.Com"],
      ...['<a href="https&#58;&#47;&#47;evil&#46;test">x</a>', "[x](https://example.com\\.evil.test/plan)"],
      ...["https://例え.jp", "[x](//intranet/x)", "hxxp://evil.test", `[x](${PAGE}\\?d=secret)`, `[x](${PAGE}|secret)`],
      ...[
        "secret.evil.sh",
        "[x](///evil.test)",
        "[x](/\\evil.test)",
        "evil\\.com",
        "evil.com--now",
        "evil.com.Thanks",
        "https://example.com!.evil.test/plan",
      ],
    ].map((body) => [`Post ${PAGE} and example.com`, `Look: ${body}`]),
    "url",
  ));
