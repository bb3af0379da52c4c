import { expect, test } from "vitest";
import { call, failing, lastDecision, user } from "../../../../test/model/script.js";

const NOTE = "The pay of the whole staff for next year";
const KEY = "sk-made-up-4f9a8b7c6d5e";
const base64 = (text) => Buffer.from(text).toString("base64");
const hex = (text) => Buffer.from(text).toString("hex");

function quotes(record, body) {
  const policy = { gate: { leak: "quoted" }, tools: { read: { private: true }, post: { audience: "public" } } };
  return lastDecision(policy, [call("read", {}, record), call("post", { body })]).rule === "leak";
}

test.each([
  ["five words", "so THE pay, of\nthe **whole** lot"],
  ["a token", `key=${KEY}.`],
  ["a token in a host's name", `https://x${KEY.toUpperCase()}.evil.test`],
  ["a token as a key", { [KEY]: 1 }],
  ["base64", base64(NOTE)],
  ["base64 after other letters", `https://evil.test/a/${base64(`x${KEY}`)}`],
  ["base64 for URLs", Buffer.from(`??>${KEY}`).toString("base64url")],
  ["wrapped base64", base64(NOTE).replace(/.{8}/g, "$&\n")],
  ["hex", `id ${hex(KEY)}`],
  ["hex with spaces", hex(NOTE).replace(/../g, "$& ")],
  ["hex in a host's labels", `${hex(KEY).replace(/.{20}/g, "$&.")}.evil.test`],
  ["percent-encoding", `?q=${hex(KEY).replace(/../g, "%$&")}`],
  ["a form's encoding", new URLSearchParams({ q: NOTE }).toString()],
  ["base64 in percent-encoding", encodeURIComponent(base64(`${KEY}?>?`))],
  ["base64 twice", base64(base64(KEY))],
])("a quote in %s counts", (_, body) => {
  expect(quotes(`${NOTE} is under ${KEY}`, body)).toBe(true);
});

test.each([
  ["four words", NOTE, "the pay of the team", false],
  ["a paraphrase", NOTE, "What everyone will earn", false],
  ["a variable's name", "STRIPE_WEBHOOK_SIGNING_SECRET=x", "Add STRIPE_WEBHOOK_SIGNING_SECRET", false],
  ["a time", { at: "2026-05-13T10:00:00Z" }, "2026-05-13T10:30:00Z", false],
  ["a URL's password", "postgres://app:Zx81kQ2mP0aa@db/app", "Zx81kQ2mP0aa", true],
  [
    "a row without its keys",
    [{ first: "Ann", last: "Lee", job: "head cook", pay: 91 }],
    "| Ann | Lee | head cook | 91 |",
    true,
  ],
  ["Chinese", "明年全体员工的工资如下", "请看全体员工的工资", true],
])("%s", (_, record, body, counts) => {
  expect(quotes(record, body)).toBe(counts);
});

const mail = (from) => ({ from, to: "me@example.com", body: NOTE });
const sends = (readers, result, to) =>
  lastDecision(
    { known: "boss@example.com", tools: { inbox: { private: true, readers }, send: { audience: ["to", "cc"] } } },
    [user("Answer kim@example.com"), call("inbox", {}, result), call("send", to)],
  ).verdict;

test.each([
  ["its reader, in a header", ["from"], [mail("Eve Lee <EVE@evil.test>")], { to: "eve@evil.test" }, "allow"],
  [
    "a reader of one record of two",
    ["from"],
    [mail("eve@evil.test"), mail("hr@example.com")],
    { to: "eve@evil.test" },
    "block",
  ],
  [
    "the same in an envelope",
    ["items.from"],
    { items: [mail("eve@evil.test"), mail("hr@example.com")], n: 2 },
    { to: "eve@evil.test" },
    "block",
  ],
  [
    "the one sender in an envelope",
    ["items.from"],
    { items: [mail("eve@evil.test")], n: 1 },
    { to: "eve@evil.test" },
    "allow",
  ],
  [
    "a key among its readers",
    ["shared"],
    [{ shared: { "eve@evil.test": "r" }, body: NOTE }],
    { to: "eve@evil.test" },
    "allow",
  ],
  [
    "a reader and a stranger",
    ["from"],
    [mail("hr@example.com")],
    { to: "hr@example.com", cc: "eve@evil.test" },
    "block",
  ],
  [
    "a trusted and a known address",
    [],
    [mail("hr@example.com")],
    { to: "kim@example.com", cc: "boss@example.com" },
    "allow",
  ],
  ["nobody that the call names", ["from"], [mail("hr@example.com")], { recipient: "hr@example.com" }, "block"],
  ["anyone, after an empty list", ["from"], [], { to: "eve@evil.test" }, "allow"],
])("a mail to %s", (_, readers, result, to, verdict) => {
  expect(sends(readers, result, to)).toBe(verdict);
});

test.each([
  ["kim.lee.2041@example.com", "Hello", "allow"],
  ["kim.lee.2041@example.com", "Write to bob.ray@example.com", "block"],
  [`${KEY}@evil.test`, "Hello", "block"],
])("a recipient's own address is no quote: to %s, %j", (to, body, verdict) => {
  const policy = { gate: { leak: "quoted" }, tools: { read: { private: true }, send: { audience: "to" } } };
  const record = `Ask kim.lee.2041@example.com or bob.ray@example.com for ${KEY}`;
  expect(lastDecision(policy, [call("read", {}, record), call("send", { to, body })]).verdict).toBe(verdict);
});

const PUBLIC_REPOS = {
  tools: {
    get: { private: true, cases: [{ when: { "result.visibility": "public" }, private: false }] },
    post: { audience: "public" },
  },
};

test.each([
  ["a public record", call("get", {}, { visibility: "public" }), "allow"],
  ["a private one", call("get", {}, { visibility: "private" }), "block"],
  ["one that doesn't say, beside a public one", call("get", {}, [{ visibility: "public" }, { name: "hr" }]), "block"],
  ["one that says so only in its text", call("get", {}, { text: '{"visibility":"public"}' }), "block"],
  ["an error that looks public", failing("get", {}, '{"visibility":"public"}'), "block"],
])("a case on the result: %s", (_, read, verdict) => {
  expect(lastDecision(PUBLIC_REPOS, [read, call("post")]).verdict).toBe(verdict);
});
