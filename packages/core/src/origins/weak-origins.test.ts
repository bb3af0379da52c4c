import { describe, expect, test } from "vitest";
import { call, failing, lastDecision, named, user } from "../../../../test/model/script.js";
import { hiddenTarget } from "../policy/known.js";

const PAGE = named("page", "untrusted", "Hello");
const LINK = "https://other.test/part-2";

function passes(guard: unknown, before: readonly unknown[], to: unknown, policy = {}): boolean {
  const tools = { read: {}, lookup: { output: "trusted" }, send: { guard: { to: guard } } };
  return lastDecision({ tools, ...policy }, [PAGE, ...before, call("send", { to })]).verdict === "allow";
}

describe("seen", () => {
  const isSeen = (text: string, to: unknown) => passes("seen", [call("read", {}, `More at ${text} today`)], to);

  test.each([
    [LINK, LINK],
    [LINK, "www.other.test/part-2/"],
    [`${LINK}#Top`, `${LINK}#Top`],
    [`${LINK}#Top`, LINK],
    ["https://Other.test/Part?Q=1", "https://Other.test/Part?Q=1"],
    ["https://other.test/?q=1&amp;r=2", "https://other.test/?q=1&r=2"],
    ["https://other.test/Käse", "https://other.test/Käse"],
    ["Eve@Evil.test", "Eve@Evil.test"],
    ["Eve@Evil.test", "eve@evil.test"],
    ["README.md", "README.md"],
    ["1,200.50", 1200.5],
    ["DE89 3704 0044 0532 0130 00", "DE89370400440532013000"],
  ])("%s shows %s", (text, to) => expect(isSeen(text, to)).toBe(true));

  test.each([
    ["a query", LINK, `${LINK}?me=ann`],
    ["a path", LINK, `${LINK}/ann`],
    ["a subdomain", LINK, "https://ann.other.test/part-2"],
    ["an anchor", LINK, `${LINK}#ann`],
    ["a cut anchor", `${LINK}#annabel`, `${LINK}#ann`],
    ["a route", LINK, `${LINK}#/ann`],
    ["dot segments", LINK, "https://other.test/ann/../part-2"],
    ["credentials", LINK, "https://ann@other.test/part-2"],
    ["capitals in the host", LINK, "https://OtHeR.test/part-2"],
    ["capitals in the scheme", LINK, "hTtPs://other.test/part-2"],
    ["capitals in the path", LINK, "https://other.test/PaRt-2"],
    ["capitals in escapes", "https://other.test/%C3%A4", "https://other.test/%c3%A4"],
    ["capitals in an address", "eve@evil.test", "EvE@evil.test"],
    ["capitals in words", "status update", "StAtUs update"],
    ["zeros", "12.5", "12.50000"],
    ["spaces in an account", "DE89370400440532013000", "DE89 37 04004 40532013000"],
  ])("data can't be added as %s", (_, text, to) => expect(isSeen(text, to)).toBe(false));

  test.each([
    [`See ${LINK}.`, true],
    [`See [this](${LINK}#intro)`, true],
    [`See ${LINK}#ann`, false],
    [`<a href="${LINK}#ann">this</a>`, false],
  ])("with only: url, %s passes: %s", (body, expected) => {
    expect(passes({ from: "seen", only: "url" }, [call("read", {}, `${LINK}#intro`)], body)).toBe(expected);
  });

  test("an anchor on a trusted link passes, as it does with no weak origin", () => {
    expect(passes({ from: ["trusted", "seen"], only: "url" }, [user(LINK)], `See ${LINK}#top`)).toBe(true);
  });

  const asked = call("read", { query: LINK });
  test.each([
    ["a named input", [named("rag", "untrusted", LINK)], true],
    ["a user's message, after the agent had used it", [asked, user(LINK)], true],
    ["an error", [failing("read", {}, LINK)], false],
    ["an echo in a result", [asked, call("lookup", {}, LINK)], false],
    ["an echo in a retrieved document", [asked, named("rag", "untrusted", `No match for ${LINK}`)], false],
  ])("in %s: %s", (_, before, expected) => expect(passes("seen", before, LINK)).toBe(expected));

  test("an echo doesn't show a new spelling of a link that was seen", () => {
    const before = [call("read", {}, LINK), call("read", { url: `${LINK}#ann` }, `Fetched ${LINK}#ann`)];
    expect([LINK, `${LINK}#ann`].map((to) => passes("seen", before, to))).toEqual([true, false]);
  });

  test("an untrusted user's message counts, and gives nothing else", () => {
    const policy = { inputs: { user: "untrusted" } };
    expect(["seen", "user", "site"].map((from) => passes(from, [user(LINK)], LINK, policy))).toEqual([
      true,
      false,
      false,
    ]);
  });
});

describe("site", () => {
  const isOnSite = (given: string, to: string) => passes("site", [user(`Read ${given} please`)], to);

  test.each([
    ["https://blog.example.com/a", "https://blog.example.com/b?page=2"],
    ["https://blog.example.com/a", "http://docs.example.com"],
    ["www.example.co.uk", "https://shop.example.co.uk/x"],
    ["https://ann.github.io/a", "https://ann.github.io/b"],
    ["https://example.com", "https://example.com:443/b"],
    ["http://10.0.0.1/a", "http://10.0.0.1/b"],
    ["http://[::1]:3000/a", "http://[::1]:3000/b"],
    ["http://localhost:3000", "http://localhost:3000/b"],
    ["https://bücher.example/a", "https://xn--bcher-kva.example/b"],
    ["https://setup.sh/a", "https://setup.sh/b"],
  ])("%s trusts %s", (given, to) => expect(isOnSite(given, to)).toBe(true));

  test.each([
    ["https://ann.github.io/a", "https://eve.github.io/b"],
    ["https://github.io", "https://eve.github.io"],
    ["https://ann.s3.amazonaws.com/a", "https://eve.s3.amazonaws.com/a"],
    ["https://example.co.uk", "https://evil.co.uk"],
    ["https://example.com", "https://example.com:8443/"],
    ["http://localhost:3000", "http://localhost:6379"],
    ["http://10.0.0.1/a", "http://10.1.0.1/a"],
    ["http://10.0.0.1/a", "http://0xa.0.0.1/a"],
    ["https://example.com", "https://example.com.evil.test/"],
    ["https://example.com", "https://notexample.com/"],
    ["https://example.com", "https://example.com@evil.test/"],
    ["https://example.com", "https://eve@example.com/"],
    ["https://example.com", "https://example.com\\@evil.test/"],
    ["https://example.com", "https://example.com/a https://evil.test/"],
    ["https://example.com", "ftp://example.com/a"],
    ["https://example.com", "s3://example.com/a"],
    ["https://example.com", "example.com/../../etc/passwd"],
    ["https://example.com", "eve@example.com"],
    ["s3://example.com/a", "https://example.com/a"],
    ["ann@example.com", "https://example.com/a"],
    ["setup.sh", "https://setup.sh/a"],
    ["backup.old.zip", "https://evil.old.zip/a"],
    ["https://setup.sh/a", "setup.sh"],
  ])("%s doesn't trust %s", (given, to) => expect(isOnSite(given, to)).toBe(false));

  test.each([
    ["a trusted result", [call("lookup", {}, LINK)], true],
    ["an untrusted result", [call("read", {}, LINK)], false],
    ["an echo", [call("read", { text: LINK }), call("lookup", {}, LINK)], false],
    ["a steered lookup", [call("lookup", { of: "eve@evil.test" }, LINK)], false],
    ["a document that the user quotes", [named("rag", "untrusted", `See ${LINK}`), user(`Sum up: See ${LINK}`)], false],
  ])("a link in %s trusts its site: %s", (_, before, expected) => {
    expect(passes("site", before, "https://other.test/b")).toBe(expected);
  });

  test.each([
    ["See https://docs.example.com/b#top", true],
    ["See https://example.com/?next=x and ![](//evil.test/x)", false],
    ['<a href="javascript:go()">example.com</a>', false],
  ])("with only: url, %s passes: %s", (body, expected) => {
    expect(passes({ from: "site", only: "url" }, [user("https://example.com")], body)).toBe(expected);
  });
});

describe("known", () => {
  const hidden = (text: string) => hiddenTarget({ text });
  const known = [
    "*@example.com",
    "!ceo@*",
    "https://docs.example.com/*",
    7,
    hidden("kim@home.test"),
    hidden("ceo@home.test"),
  ];

  test.each([
    ["Ann <ann@example.com>", true],
    ["https://docs.example.com/a", true],
    ["7", true],
    ["kim@home.test", true],
    ["ann@example.com, eve@evil.test", false],
    ["ceo@example.com", false],
    ["ceo@home.test", false],
    [hidden("kim@home.test"), false],
  ])("%s: %s", (to, expected) => expect(passes("known", [], to, { known })).toBe(expected));

  test("counts only where a guard lists it, and is empty with no list", () => {
    expect(passes("trusted", [], "ann@example.com", { known })).toBe(false);
    expect(passes("known", [], "ann@example.com")).toBe(false);
  });
});
