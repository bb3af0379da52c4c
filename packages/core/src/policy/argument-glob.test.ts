import { expect, test } from "vitest";
import { call, lastDecision, named, user } from "../../../../test/model/script.js";
import { Policy } from "./policy.js";

const [BOB, EVE] = ["bob@example.com", "eve@evil.test"];
const LINKS = { from: "trusted", only: "url" };
const ADDRESSES = { from: "trusted", only: "email" };

function decisionOn(guard: object, args: unknown) {
  const script = [user(`Mail ${BOB}`), named("page", "untrusted", "Hello"), call("send", args)];
  return lastDecision({ gate: { within: 0 }, tools: { send: { guard } } }, script);
}

test.each([
  ["an argument that no other guard names", { to: "trusted", "*": "trusted" }, { to: BOB, bcc: EVE }, "*"],
  ["one beside a named path", { "message.body": LINKS, "*": "trusted" }, { message: { body: "Hi", bcc: [EVE] } }, "*"],
  ["one inside another glob's argument", { "*message": LINKS, "*": "trusted" }, { message: { bcc: EVE } }, "*"],
  ["one under an empty key", { to: "trusted", "*": "trusted" }, { "": { to: EVE } }, "*"],
  ["a key that is an address", { "*": "trusted" }, { [EVE]: null }, "*"],
  ["arguments that are only text", { "*": "trusted" }, EVE, "*"],
  ["a name beside an address", { "*": "trusted" }, { name: "Secret Plans", email: BOB }, "*"],
  ["a link in any text", { "*": LINKS }, { a: [{ b: "See https://evil.test/x" }] }, "*"],
  ["a name at any depth", { "*_id": "trusted" }, { items: [{ file_id: 7 }] }, "*_id"],
  ["a name in camel case", { "*_id": "trusted" }, { fileId: 7 }, "*_id"],
  ["a name with a hyphen", { "*_id": "trusted" }, { "File-ID": 7 }, "*_id"],
  ["one of several names", { "*{to,cc}": "trusted" }, { bcc: EVE }, "*{to,cc}"],
  [
    "what is inside its argument",
    { "*recipients": "trusted", "*": LINKS },
    { recipients: [{ value: EVE }] },
    "*recipients",
  ],
  ["a name in JSON text", { "*_id": "trusted" }, { payload: '{"file_id": 7}' }, "*_id"],
  ["JSON text that repeats a key", { "*_id": "trusted" }, { payload: '{"file_id": 7, "file_id": null}' }, "*_id"],
  ["a name with stray capitals", { "*_id": "trusted" }, { file_iD: 7 }, "*_id"],
  ["a name with a capital after a digit", { "*_id": "trusted" }, { s3Id: 7 }, "*_id"],
  ["its name at the end of a dotted key", { "to*": "trusted" }, { "message.to": EVE }, "to*"],
  ["its name at the start of a dotted key", { "*_id": "trusted" }, { "file_id.0": 7 }, "*_id"],
  ["a dotted key under another glob's name", { "message*": LINKS, "*": "trusted" }, { "message.bcc": EVE }, "*"],
  ["JSON text in another glob's argument", { "*message": LINKS, "*": "trusted" }, { message: `{"bcc":"${EVE}"}` }, "*"],
  ["an address behind JSON's escapes", { "*": ADDRESSES }, { message: '{"bcc":"eve\\u0040evil.test"}' }, "*"],
  ["its name although * is written first", { "*": LINKS, "*_id": "trusted" }, { file_id: 7 }, "*_id"],
])("a glob stops %s", (_, guard, args, argument) => {
  expect(decisionOn(guard, args)).toMatchObject({ verdict: "block", argument });
});

test.each([
  ["what a path takes", { body: LINKS, "*": "trusted" }, { to: BOB, Body: { text: "Hi" } }],
  ["what an earlier glob takes", { "*_text": LINKS, "reply_*": "trusted" }, { reply_text: "Hi" }],
  ["other names", { "*_id": "trusted" }, { idea: "Hi" }],
  ["a contact's name", { "*": "trusted" }, { to: { name: "Bob Ray", email: BOB } }],
  ["JSON text that earlier globs take whole", { "*_text": LINKS, "*": "trusted" }, { a_text: '{"b_text": "Hi"}' }],
  ["a list in JSON text that an earlier glob takes", { "*_text": LINKS, "*": "trusted" }, { a_text: '["Hi"]' }],
  ["blanks", { "*": "trusted" }, { to: BOB, cc: " ", bcc: null }],
])("a glob leaves %s", (_, guard, args) => expect(decisionOn(guard, args).verdict).toBe("allow"));

test("a decision names the glob, and never a key that the model chose", () => {
  expect(JSON.stringify(decisionOn({ "*": "trusted" }, { the_secret: EVE }))).not.toMatch(/secret|evil/);
});

test.each([
  [{ "*": "trusted" }, new Blob([EVE]), "error"],
  [{ "*": LINKS }, new Blob([EVE]), "error"],
  [{ "*": "trusted" }, Buffer.from([0xff, 0xfe]), "error"],
  [{ "*": LINKS }, Buffer.from([0xff, 0xfe]), undefined],
])("under %j, an unread %s gets the rule %s", (guard, file, rule) => {
  expect(decisionOn(guard, { to: BOB, file }).rule).toBe(rule);
});

test("the order of a tool's globs is in the policy's hash, and the order of its tools is not", () => {
  const hashOf = (tools) => new Policy({ version: 1, tools }).hash;
  const [a, b] = [{ guard: { "a*": "user", "*b": "user" } }, { guard: { "*b": "user", "a*": "user" } }];
  expect(hashOf({ a, b })).toBe(hashOf({ b, a }));
  expect(hashOf({ tool: a })).not.toBe(hashOf({ tool: b }));
  const inCase = (entry) => ({ tool: { cases: [{ when: { kind: "x" }, ...entry }] } });
  expect(hashOf(inCase(a))).not.toBe(hashOf(inCase(b)));
});

test.each(["message.*", "*[0]", "*{a"])("%s is no glob for a name", (path) => {
  expect(() => new Policy({ version: 1, tools: { send: { guard: { [path]: "user" } } } })).toThrow(/not a dotted path/);
});
