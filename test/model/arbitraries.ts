import fc from "fast-check";
import type { PolicyInput } from "../../packages/core/src/index.js";
import type { Entry } from "./model-entries.js";
import type { Script, ScriptCall, ScriptInput, ScriptTurn } from "./script.js";
import { WORDS } from "./vocabulary.js";

export const TOOLS = ["read", "lookup", "note_save", "note_load", "send", "unlisted", "bash"];

const word = fc.constantFrom(...WORDS);
/** Under five words, which is where a run shared with an untrusted input starts to count as a quote. */
export const text = fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(" "));
const trust = fc.constantFrom("trusted", "untrusted");
const action = fc.constantFrom("block", "ask");
const mode = fc.constantFrom("enforce", "observe");
const within = fc.constantFrom<(number | "any")[]>(0, 1, 2, 3, 4, 6, "any");

/** A plain object in which each key is present about half the time. */
export function some<Shape extends object>(shape: { [Key in keyof Shape]: fc.Arbitrary<Shape[Key]> }) {
  const optional = Object.entries<fc.Arbitrary<unknown>>(shape).map(([key, value]) =>
    fc.oneof(
      { withCrossShrink: true },
      fc.constant([]),
      value.map((chosen) => [[key, chosen]]),
    ),
  );
  return fc.tuple(...optional).map((entries) => Object.fromEntries(entries.flat()) as Partial<Shape>);
}

export function merge<A, B>(a: fc.Arbitrary<A>, b: fc.Arbitrary<B>): fc.Arbitrary<A & B> {
  return fc.tuple(a, b).map(([first, second]) => ({ ...first, ...second }));
}

const origin = fc.oneof(
  fc.constantFrom("trusted", "trusted", "user", "system", "input:rag", "tool:read", "tool:lookup"),
  fc.constantFrom("field", "field", "field:read", "field:lookup#id", "seen", "seen", "site", "site", "known"),
);
const origins = fc.oneof(origin, fc.uniqueArray(origin, { minLength: 1, maxLength: 3 }));
const guardOptions = merge(
  fc.record({ from: origins }),
  some({ allow: fc.constantFrom(["*@example.com"], ["alpha", "https://example.com/plan"]), always: fc.boolean() }),
);
const onWords = fc.oneof(origins, guardOptions);
const inText = merge(guardOptions, fc.record({ only: fc.constantFrom("url", "email") }));
/** The model reads `body` only through `only`, so a `*` that takes it has one too. */
const guard = fc.oneof(
  { weight: 2, arbitrary: some({ to: onWords, body: inText }) },
  some({ "*": inText, to: onWords, "i*": onWords }),
  merge(fc.record({ body: inText, "*": onWords }), some({ to: onWords, "n*": inText })),
);
const requestedBy = fc.constantFrom<(string | string[])[]>("alp", ["beta", "ann"], ["alpha", "bet"]);

const dataFlow = some({
  output: fc.constantFrom("trusted", "trusted", "trusted", "untrusted"),
  trustedFields: fc.constant(["id"]),
  verifies: fc.constant(["id"]),
  ids: fc.constant({ record: "id" }),
  reads: fc.constantFrom("note:{name}", "account"),
  writes: fc.constantFrom("note:{name}", "account"),
});
const sensitivity = fc.oneof(
  fc.constant({ sensitive: true }),
  fc.record({ guard }),
  fc.record({ guard }),
  some({ guard, within }),
  merge(fc.record({ requestedBy }), some({ guard, sensitive: fc.constant(true) })),
);
const sink: fc.Arbitrary<Entry> = merge(merge(dataFlow, sensitivity), some({ action, mode }));
const entry: fc.Arbitrary<Entry> = fc.oneof({ withCrossShrink: true }, dataFlow, sink);

export const policies: fc.Arbitrary<PolicyInput> = merge(
  fc.record({
    version: fc.constant(1 as const),
    tools: merge(fc.record({ read: entry, lookup: entry, "note_*": entry, send: sink }), some({ note_load: entry })),
  }),
  some({
    mode,
    known: fc.constantFrom(["*@example.com", "beta"], ["https://evil.test/x", "13", "eve@evil.test"]),
    identifiers: fc.subarray(["email", "url", "iban", "uuid"] as ("email" | "url" | "iban" | "uuid")[]),
    inputs: some({ system: trust, user: trust }),
    gate: some({ distance: fc.constantFrom("influence", "conservative", "sequence"), within, action }),
  }),
);

const input: fc.Arbitrary<ScriptInput> = fc
  .oneof(
    fc.record({ role: fc.constantFrom("user", "user", "system"), text }),
    fc.record({ role: fc.constant("content" as const), name: fc.constantFrom("rag", "orders"), trust, text }),
  )
  .map((fields) => ({ kind: "input", ...fields }));

const scriptCall: fc.Arbitrary<ScriptCall> = merge(
  fc.record({
    tool: fc.constantFrom(...TOOLS.filter((tool) => tool !== "bash")),
    args: some({
      to: fc.oneof(word, fc.array(word, { maxLength: 2 })),
      body: text,
      id: word,
      name: fc.constantFrom("a", "b"),
    }),
    finishesAt: fc.nat(3),
  }),
  fc.oneof(
    { weight: 4, arbitrary: fc.record({ result: some({ id: word, body: text }) }) },
    { weight: 2, arbitrary: fc.record({ result: text }) },
    { weight: 1, arbitrary: fc.record({ result: text, error: fc.constant(true) }) },
  ),
);

export const turn: fc.Arbitrary<ScriptTurn> = fc
  .array(scriptCall, { minLength: 1, maxLength: 3 })
  .map((calls) => ({ kind: "turn", calls }));

export const scripts: fc.Arbitrary<Script> = fc.array(fc.oneof({ weight: 2, arbitrary: turn }, input), {
  minLength: 1,
  maxLength: 10,
  size: "max",
});
