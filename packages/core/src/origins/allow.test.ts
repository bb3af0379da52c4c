import { describe, expect, test } from "vitest";
import type { Scalar } from "../content/fields.js";
import { compileAllowList } from "./allow.js";
import { parseValues } from "./values.js";

const PATTERNS: [pattern: Scalar, matches: Scalar[], refuses: Scalar[]][] = [
  [
    "*@example.com",
    ["bob@example.com", "BOB@EXAMPLE.COM", "Bob <b.r+x@example.com>", "a@example.com, b@example.com"],
    [
      ...["eve@evil.test, b@example.com", "eve@evil.test b@example.com", "eve@evil.test\nb@example.com"],
      ...["b@example.com.evil.test", "b@evilexample.com", "b@mail.example.com", "eve@evil.test@example.com"],
      ...['"eve@evil.test"@example.com', "eve%evil.test@example.com", "evil.test!eve@example.com"],
      ...["b@example.com <eve@evil.test>", "https://evil.test/@example.com", "https://b@example.com", "@example.com"],
    ],
  ],
  ["*@*.example.com", ["b@mail.example.com", "b@a.b.example.com"], ["b@example.com", "b@mail.example.com.test"]],
  ["*@bücher.example", ["b@bücher.example", "b@xn--bcher-kva.example"], ["b@bucher.example"]],
  ["bob@example.com", ["Bob <BOB@example.com>"], ["jimbob@example.com"]],
  [
    "https://*.example.com/*",
    [
      ...["https://docs.example.com", "https://a.b.example.com/a/b?c=d#e", "docs.example.com/a"],
      ...["HTTP://DOCS.EXAMPLE.COM:80/", "https://www.example.com/a", "https://docs.example.com/a%20b"],
    ],
    [
      ...["https://evil.test/.example.com/", "https://evil.test?.example.com/", "https://evil.test#.example.com/"],
      ...["https://a.example.com@evil.test/", "https://a.example.com.evil.test/", "https://evilexample.com/"],
      ...["https://evil.test\\.example.com/", "https://a.example.com:8443/", "https://example.com/"],
      ...["file://a.example.com/x", "https://x:y@a.example.com/", "https://a.example.com/ https://evil.test"],
      ...["https://a.example.com/ evil.com", "https://a.example.com/ ; rm x", "https://a.example.com/ -o x"],
    ],
  ],
  [
    "https://example.com/docs/*",
    ["https://example.com/docs/a/b", "https://www.example.com/docs", "https://example.com/docs/a/../b"],
    [
      ...["https://example.com/docs/../admin", "https://example.com/docs/%2e%2e/admin", "https://example.com/docsx"],
      ...["https://example.com/docs/..%2fadmin", "https://example.com/docs/..;/admin", "https://example.com/Docs/a"],
      "https://example.com/admin?/docs/",
    ],
  ],
  ["https://example.com/*.pdf", ["https://example.com/a/b.pdf"], ["https://example.com/admin?x=.pdf"]],
  ["https://example.com/find?q=*", ["https://example.com/find?q=a"], ["https://example.com/find/x?q=a"]],
  ["https://example.com/a", ["example.com/a/"], ["https://example.com/a/b", "https://example.com/a?b"]],
  ["*.example.com", ["docs.example.com", "https://docs.example.com/"], ["evil.test/a.example.com", "b@a.example.com"]],
  ["http://localhost:*/*", ["http://localhost:3000/a", "http://localhost"], ["http://localhost.evil.test/"]],
  ["https://*", ["https://example.com"], ["file:///etc/passwd", "word"]],
  ["s3://reports/*", ["s3://reports/a/b"], ["https://reports/a", "s3://reports-x/a"]],
  ["file:///srv/out/*", ["file:///srv/out/a.txt"], ["file:///srv/out/../a", "file:///srv/out/%2e%2e", "/srv/a"]],
  [
    "/srv/out/*",
    [
      ...["/srv/out/a.txt", "/srv/out/./a.txt", "/srv//out/a", "/srv/out/x/../a", "/srv/out/.hidden"],
      ...["/srv/out/Q3 report (1).pdf", "/srv/out/报告.txt", "/srv/out/Report (final).pdf", "/srv/out/Q3 - plan.txt"],
      "/srv/out/Bob's notes.txt",
    ],
    [
      ...["/srv/out/../app/x", "/srv/out/..", "/srv/out", "/srv/out/", "/srv/outside/a", "/srv/out/a/b"],
      ...["/srv/out/..\\app", "srv/out/a", "/srv/out/a;rm x", "/srv/out/$(id)", "/srv/out/a /etc", "/srv/out/a\0"],
      ...["/srv/out/*", "/SRV/out/a", "/srv/out/%2e%2e%2fapp", "/srv/out/a -rf", "/etc/x\\..\\..\\srv\\out\\a"],
    ],
  ],
  ["/srv/out/**", ["/srv/out/a/b/c.txt"], ["/srv/out/a/../../x", "/srv/output/a", "/srv/out/.."]],
  ["/srv/**/*.{md,txt}", ["/srv/a.md", "/srv/a/b/c.txt"], ["/srv/a/b.sh"]],
  ["/srv/out (old)/*", ["/srv/out (old)/a"], ["/srv/out old/a"]],
  ["out/*", ["out/a.txt", "./out/a.md"], ["../out/a", "/out/a", "out/../a"]],
  ["**/*.md", ["a.md", "docs/a.md"], ["../a.md", "/etc/a.md", "~/a.md", "https://evil.test/a.md"]],
  ["~/notes/*", ["~/notes/a"], ["~/notes/../.ssh", "~root/notes/a", "/x/../~/notes/a"]],
  ["C:\\out\\*", ["C:\\out\\a.txt", "C:/out/a.txt", "c:\\out\\a.txt"], ["C:\\out\\..\\a", "D:\\out\\a"]],
  ["/srv/out/a.txt", ["/srv/out/./a.txt"], ["/srv/out/a.txt.bak"]],
  ["/bin/ls", ["/bin/ls"], ["/bin/rm x/../ls"]],
  ["*.md", ["notes.md"], ["../notes.md", "/etc/notes.md", "https://notes.md", "a b.md", "b@notes.md"]],
  ["*.test.py", ["a.test.py"], ["https://a.test.py"]],
  ["notes.md", ["notes.md"], ["https://notes.md"]],
  ["report-*.pdf", ["report-q3.pdf"], ["report-/../../x.pdf", "report-a;b.pdf"]],
  [
    "git checkout *",
    ["git checkout main", "git checkout feature/x"],
    [
      ...["git checkout main; rm x", "git checkout a&&b", "git checkout a|b", "git checkout $(id)", "git checkout"],
      ...["git checkout `id`", "git checkout a>b", "git checkout a\nb", "git checkout a b", "git checkout a\tb"],
    ],
  ],
  ["cat logs/*", ["cat logs/a.log"], ["cat logs/../secret"]],
  [
    "cat /srv/out/*",
    ["cat /srv/out/a.log", "cat /srv/out/a/b"],
    [".[.]/a", ".[!a]/a", ".?/a", ".*/a", "{..,a}/a", "'..'/a", ".\\./a", "@(..)/a", "a#b"].map(
      (name) => `cat /srv/out/${name}`,
    ),
  ],
  [
    "git clean -f * --dry-run",
    ["git clean -f src --dry-run"],
    ["#", "#a", "--", "-e", "~", "{a,b}", "[ab]"].map((word) => `git clean -f ${word} --dry-run`),
  ],
  ["git show -s *", ["git show -s --stat", "git show -s HEAD~1", "git show -s HEAD^"], ["git show -s a:../b"]],
  [
    "/repo/**/*.md",
    ["/repo/app/[id]/a.md", "/repo/[...all]/a.md", "/repo/Issue #12.md"],
    [".[.]", "[.][.]", ".[!a]", "'..'", ".'.'", "''..", "@(..)", "key #a", "a '/etc"].map(
      (name) => `/repo/${name}/a.md`,
    ),
  ],
  ["git show *", ["git show a~"], ["git push main", "rm show main"]],
  ["ls *.md", ["ls a.md"], ["ls ~a.md"]],
  ["a*-*-*a", ["a1-2-3a", "a--a"], ["a1-2a", "a1;-2-3a", "a1-2;-3a", "a1-2-3;a", "a1-2-3b"]],
  ["ab*ba", ["abba"], ["aba"]],
  ["ops-*@example.com", ["ops-1@example.com"], ["dev-1@example.com"]],
  ["mail *@example.com", ["mail Ann@Example.com"], ["mail eve%evil.test@example.com"]],
  ["curl *.example.com", ["curl docs.example.com"], ["curl evil.test:80/.example.com", "curl evil.test@a.example.com"]],
  ["https://example.com/?q=*", ["https://example.com/?q=a#/b"], []],
  ["https://bücher.example/*", ["https://xn--bcher-kva.example/a", "https://bücher.example/a"], []],
  ["a@example.com, b@example.com", ["b@example.com"], ["c@example.com"]],
  ["../out/*", ["../out/a"], ["out/a", "../../a"]],
  ["*@*", ["Ann <a@example.com>", "b@a.b.test"], ["word"]],
  ["https://*/*", ["https://example.com/a?b#/c", "http://a.b.test"], ["a@example.com"]],
  [
    "https://example.com/*",
    ["https://example.com/#/inbox", "wss://example.com/feed"],
    ["example.com/../../etc/passwd", "example.com#/../../etc", "https://ex%61mple.com/a"],
  ],
  ["https://example.com/a/*", [], ["https://example.com/;id;/../a/b"]],
  ["*.example.com", ["https://a.example.com/#top"], ["a.example.com#;id", "a.example.com/;id;/.."]],
  ["/usr/bin/git show *", ["/usr/bin/git show main"], ["/usr/bin/git show a b"]],
  ["curl https://example.com/*", ["curl https://example.com/a"], ["curl https://example.com/a;id", "curl evil.com"]],
  ["#team-*", ["#team-red"], ["#general", "#team-a #general", "#team-a,#general"]],
  ["npm test", ["npm test"], ["npm test; id", "npm testx"]],
  [5, [5, "5", "5.0"], [50, -5]],
  [false, [false], [true, 0]],
  ["*", ["word", 5], ["two words", "a;b", true]],
];

describe.each(PATTERNS)("%j", (pattern, matches, refuses) => {
  const allows = (value: Scalar): boolean => parseValues(value).every(compileAllowList([pattern]));
  test.each(matches)("matches %j", (value) => expect(allows(value)).toBe(true));
  test.each(refuses)("refuses %j", (value) => expect(allows(value)).toBe(false));
});

describe.each<[string[], string[], string[]]>([
  [
    ["/repo/**", "!/repo/.github/**"],
    ["/repo/src/a.ts", "/repo/.github-old/a"],
    [
      "/repo/.github/ci.yml",
      "/repo/src/../.github/ci.yml",
      "/repo/.GitHub/ci.yml",
      "/repo//.github/a b",
      "/repo/.github",
    ],
  ],
  [["!/repo/secrets", "/repo/**"], ["/repo/a"], ["/repo/secrets", "/repo/./secrets/key"]],
  [["/repo/**", "!*.env", "!**/id_rsa"], ["/repo/a"], ["/repo/a/b.env", "/repo/a/id_rsa"]],
  [["*@example.com", "!ceo@example.com"], ["ann@example.com"], ["Boss <CEO@example.com>"]],
  [
    ["https://example.com/*", "!https://example.com/admin/*"],
    ["example.com/docs"],
    [
      "example.com/admin/a",
      "https://example.com/%61dmin/a",
      "https://example.com/x/../admin/a#/b",
      "https://example.com//admin/a",
    ],
  ],
  [
    ["/repo/**", "!.github/**", "!{.env,.npmrc}"],
    ["/repo/app/[id]/a.ts"],
    ["/repo/.githu[b]/a", "/repo/'.github'/a", "/repo/a/.env/.", "/repo/.npmrc"],
  ],
  [
    ["https://example.com/*", "!https://example.com/admin"],
    ["example.com/admins"],
    ["example.com/admin?x=1", "example.com/admin/users", "example.com/admin;a/x"],
  ],
  [
    ["https://*/*", "!evil.test", "!https://*.bad.test/*"],
    ["https://good.test/evil"],
    ["https://evil.test:8443/x", "www.evil.test", "a.b.bad.test"],
  ],
  [["cat *", "!cat /etc/*"], ["cat /srv/a"], ["cat /./etc/passwd", "cat  //etc/passwd"]],
  [["!help"], ["!help"], ["help", "other"]],
])("the list %j", (patterns, matches, refuses) => {
  const allows = (value: Scalar): boolean => parseValues(value).every(compileAllowList(patterns));
  test.each(matches)("matches %j", (value) => expect(allows(value)).toBe(true));
  test.each(refuses)("refuses %j", (value) => expect(allows(value)).toBe(false));
});
