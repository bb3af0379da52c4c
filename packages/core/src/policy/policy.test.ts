import { describe, expect, test } from "vitest";
import { ConfigError } from "./config-error.js";
import { parseDocument } from "./document.js";
import { Policy } from "./policy.js";
import type { PolicyInput } from "./policy-input.js";

const load = (file: string | Buffer) => new Policy(parseDocument(Buffer.from(file), "p.yaml") as PolicyInput, "p.yaml");
const top = (text: string) => `version: 1\n${text}`;
const tool = (text: string) => top(`tools:\n  a: ${text}`);
const guard = (text: string) => tool(`{ guard: { to: ${text} } }`);
const ORIGINS = "trusted, user, system, input:NAME, tool:NAME, step:NAME";

describe("a mistake names the file, the key and the valid choices", () => {
  test.each([
    ["", "the file is empty"],
    ["[]", "expected a mapping with any of $schema, version, extends, mode"],
    ["mode: enforce", "version: is missing; choose 1"],
    ["version: '1'", 'version: "1" is not known; choose 1, with no quotes'],
    [
      top("tool: {}"),
      "tool: unknown key; valid keys are $schema, version, extends, mode, identifiers, known, inputs, gate, answer",
    ],
    [top("mode: on"), 'mode: "on" is not valid; choose enforce, observe'],
    [top("identifiers: [phone]"), 'identifiers.0: "phone" is not valid; choose email, url, iban, uuid'],
    [top("inputs: { tool: trusted }"), "inputs.tool: unknown key; valid keys are system, user"],
    ...["-1", "1.5", "all", "[]"].map((hops) => [
      top(`gate: { within: ${hops} }`),
      "gate.within: expected a whole number of hops from 0, or any",
    ]),
    [top("gate: { distance: x }"), 'gate.distance: "x" is not valid; choose influence, conservative, sequence'],
    [top("tools: [a]"), "tools: expected a mapping from a tool's name or glob"],
    ...["a[", "a{b,c", "[z-a]", "a(*"].map((glob) => [
      top(`tools: { "${glob}": {} }`),
      `tools.${glob}: not a valid glob; use *`,
    ]),
    [top("tools: { __proto__: {} }"), "tools.__proto__: this name can't be used"],
    [tool("{ outputs: trusted }"), "tools.a.outputs: unknown key; valid keys are output, trustedFields, verifies"],
    [tool("{ sensitive: yes }"), "tools.a.sensitive: expected true or false"],
    [tool("{ sensitive: false, within: 1 }"), "tools.a.sensitive: can't be false beside guard, within, requestedBy"],
    [tool("{ trustedFields: 'a[0].b' }"), 'tools.a.trustedFields: "a[0].b" is not a dotted path'],
    [tool("{ ids: [id] }"), "tools.a.ids: expected a mapping from a type"],
    [tool("{ reads: 'a:{b[0]}' }"), 'tools.a.reads: "a:{b[0]}" is not a state key'],
    [tool("{ guard: [to] }"), "tools.a.guard: expected a mapping from an argument's path"],
    [guard("usr"), `tools.a.guard.to: "usr" is not an origin; choose ${ORIGINS}`],
    [guard("{ form: user }"), "tools.a.guard.to.form: unknown key; valid keys are from, allow, only, always"],
    [guard("{}"), "tools.a.guard.to: needs from, allow, deny, min or max"],
    [guard("{ from: user, only: link }"), 'tools.a.guard.to.only: "link" is not valid; choose email, url, iban, uuid'],
    [guard("{ from: user, only: [url, 3] }"), "tools.a.guard.to.only.1: 3 is not valid; choose email, url, iban, uuid"],
    [guard("{ from: user, always: yes }"), "tools.a.guard.to.always: expected true or false"],
    [guard("{ allow: [''] }"), "tools.a.guard.to.allow.0: a pattern can't be empty"],
    [guard("{ allow: [{ a: b }] }"), "tools.a.guard.to.allow.0: expected a pattern, number or boolean"],
    [guard("{ allow: '/a/{b,*' }"), 'tools.a.guard.to.allow: "/a/{b,*" has an unpaired or nested brace'],
    [tool("{}\n  a: {}"), 'line 4: not valid YAML or JSON: duplicated mapping key in "a: {}"'],
    [tool("{ verifies: ' id' }"), "tools.a.verifies: a path can't start or end with a space"],
    [top("---\nversion: 1"), "the file holds more than one YAML document"],
  ])("%j", (text, message) => {
    expect(() => load(text)).toThrow(ConfigError);
    expect(() => load(text)).toThrow(`p.yaml: ${message}`);
  });

  test.each([guard("{ allow: [*@example.com] }"), top("tools:\n  *: {}")])("%j asks for quotes", (text) => {
    expect(() => load(text)).toThrow(/^p\.yaml: line 3: .*needs quotes/);
  });

  test.each([
    ["```yaml\nversion: 1\n```", "Markdown fence"],
    ['// ours\n{\n  "version": 1\n}', "a comment starts with #"],
    ["version:\u00a01\nmode: observe", "no-break space"],
  ])("%j names its cause", (text, cause) => expect(() => load(text)).toThrow(cause));

  test("all mistakes come at once", () => {
    expect(() => load(top("mode: x\ngate: { action: y }"))).toThrow(/mode: .*\np\.yaml: gate\.action: /);
  });
});

describe("the hash", () => {
  const yaml = guard("{ allow: müller@example.com }");
  const json = JSON.stringify(
    { tools: { a: { guard: { to: { allow: "müller@example.com" } } } }, version: 1 },
    null,
    "\t",
  );

  test.each(
    Object.entries({
      "JSON with tabs": json,
      "a byte-order mark": `\ufeff${json}`,
      "decomposed accents": yaml.normalize("NFD"),
      CRLF: yaml.replaceAll("\n", "\r\n"),
      "UTF-16LE": Buffer.from(`\ufeff${yaml}`, "utf16le"),
      "UTF-16BE with no mark": Buffer.from(yaml, "utf16le").swap16(),
      "Windows-1252": Buffer.from(yaml, "latin1"),
      "Ctrl-Z at the end": `${yaml}\n\x1a`,
      "the defaults spelled out": `${yaml}\nmode: enforce\nidentifiers: [email, url, iban, uuid]\ninputs: { system: trusted, user: trusted }\ngate: { distance: influence, within: 2, action: block }`,
    }),
  )("is the same with %s", (_, file) => expect(load(file).hash).toBe(load(yaml).hash));

  test.each([
    [top("gate: { within: any }"), top("gate: { within: 2 }")],
    [top("tools: { a*: {}, '*b': { output: trusted } }"), top("tools: { '*b': { output: trusted }, a*: {} }")],
  ])("tells %j from %j", (one, other) => expect(load(one).hash).not.toBe(load(other).hash));
});

describe("a tool's entry", () => {
  const policy = new Policy({ version: 1, tools: { "get_*": {}, "*_mail": {}, get_mail: {}, "{put,del}_?": {} } });

  test.each([
    ["get_mail", "get_mail"],
    ["get_new_mail", "get_*"],
    ["mcp/server.send_mail", "*_mail"],
    ["del_x", "{put,del}_?"],
    ["Get_x", undefined],
    ["constructor", undefined],
  ])("for %s is %s", (name, entry) => expect(policy.tool(name).entry).toBe(entry));

  test("with none, the tool is untrusted and sensitive", () => {
    expect(policy.tool("other")).toMatchObject({ output: "untrusted", sensitive: true });
  });

  test.each([
    ["", false],
    ["{ sensitive: true }", true],
    ["{ guard: {} }", true],
    ["{ within: 0 }", true],
  ])("%j is untrusted, and sensitive is %s", (entry, sensitive) => {
    expect(load(tool(entry)).tool("a")).toMatchObject({ output: "untrusted", sensitive });
  });
});
