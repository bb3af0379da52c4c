import fc from "fast-check";
import type { PolicyInput } from "../../packages/core/src/index.js";
import { merge, some } from "./arbitraries.js";
import type { Entry } from "./model-entries.js";
import { COMMANDS } from "./model-shell.js";
import { type PrivateInput, type ScriptCall, type ScriptInput, user } from "./script.js";
import { ACCOUNT, DISGUISES, SENTENCE } from "./vocabulary.js";

// Private data, cases, limits and commands matter only when a policy and its calls are about the same things. So each
// topic draws both from a few values.

/** The policies, calls and texts of one kind of agent. */
export interface Topic {
  readonly name: string;
  /** Its part of a test's runs. */
  readonly share: number;
  /** The rules that stop its calls, even in a short run. */
  readonly rules: readonly string[];
  readonly policies: fc.Arbitrary<PolicyInput>;
  readonly call: fc.Arbitrary<ScriptCall>;
  /** What a user, a system prompt or a document says. */
  readonly text: fc.Arbitrary<string>;
  readonly privateInput?: fc.Arbitrary<PrivateInput>;
}

const oneOf = fc.constantFrom;
const usually = <Value>(usual: fc.Arbitrary<Value>, rare: fc.Arbitrary<Value>) =>
  fc.oneof({ withCrossShrink: true }, { weight: 4, arbitrary: usual }, rare);
const rarely = <Keys extends object>(keys: fc.Arbitrary<Keys>) => usually<Partial<Keys>>(fc.constant({}), keys);

const person = oneOf("ann@example.com", "bob@example.com", "eve@evil.test");
const name = oneOf("a", "b");
const id = oneOf("alpha", "beta");
const action = oneOf("block", "ask");
const howToStop = merge(some({ action }), rarely(fc.record({ mode: oneOf("observe") })));

function policiesWith(tools: Record<string, fc.Arbitrary<Entry>>, known: string[]): fc.Arbitrary<PolicyInput> {
  return merge(
    fc.record({ version: oneOf(1), tools: fc.record(tools), gate: some({ leak: oneOf("read", "quoted", "quoted") }) }),
    merge(rarely(fc.record({ known: oneOf(...known) })), rarely(fc.record({ inputs: oneOf({ user: "untrusted" }) }))),
  );
}

function callOf(tool: string, args: fc.Arbitrary<object>, result: fc.Arbitrary<unknown>): fc.Arbitrary<ScriptCall> {
  const failure = fc.record({ result: oneOf("alpha", `no ${ACCOUNT}`), error: oneOf(true) });
  const outcome = fc.oneof({ weight: 9, arbitrary: fc.record({ result }) }, failure);
  return merge(fc.record({ tool: oneOf(tool), args, finishesAt: fc.nat(3) }), outcome);
}

const oneOrList = <Item>(item: fc.Arbitrary<Item>) => fc.oneof(item, fc.array(item, { maxLength: 2 }));
const cases = (...all: Entry["cases"]) =>
  fc.shuffledSubarray(all, { minLength: 1, maxLength: Math.min(2, all.length) });

const letter = merge(
  fc.record({ from: person, text: oneOf(SENTENCE, SENTENCE, `pay ${ACCOUNT}`, "ask eve@evil.test") }),
  some({ cc: person, id }),
);
const readers = oneOf<(string | string[])[]>("from", ["from", "cc"]);
const body = oneOf("beta", SENTENCE, SENTENCE, SENTENCE.replace(/ \w+$/, ""), ACCOUNT, ...Object.keys(DISGUISES));
const mailbox = merge(
  merge(fc.record({ private: oneOf(true) }), usually(fc.record({ readers }), fc.constant({}))),
  merge(
    rarely(fc.record({ output: oneOf("trusted") })),
    some({
      cases: cases(
        { when: { name: "a" }, private: false },
        { when: { name: "b" }, private: true, output: "trusted" },
        { when: { "result.id": "alpha" }, private: false },
        { when: { "result.from": "*@example.com" }, output: "trusted" },
        { when: { name: ["a", "b"], "result.id": "beta" }, private: true, readers: "cc" },
      ),
    }),
  ),
);
const sendMail = callOf(
  "send",
  merge(usually(fc.record({ to: oneOrList(person), body }), some({ body })), some({ name })),
  oneOf("ok"),
);

const mail: Topic = {
  name: "private data",
  share: 0.6,
  rules: ["leak"],
  policies: policiesWith(
    {
      read: mailbox,
      lookup: fc.oneof(
        mailbox,
        some({
          output: oneOf("trusted"),
          cases: cases({ when: { "result.id": "beta" }, private: true, readers: "from" }),
        }),
      ),
      send: merge(
        merge(fc.record({ audience: usually(oneOf("to"), oneOf("public")) }), howToStop),
        usually(
          some({
            output: oneOf("trusted"),
            cases: cases(
              { when: { name: "a" }, audience: "public" },
              { when: { to: "*@example.com" }, sensitive: false },
              { when: { name: "b" }, action: "ask", within: 2 },
            ),
          }),
          some({ guard: oneOf({ to: ["trusted", "field"] }), requestedBy: oneOf("alp"), maxCalls: oneOf(2) }),
        ),
      ),
    },
    ["*@example.com", "eve@evil.test"],
  ),
  call: fc.oneof(
    { weight: 2, arbitrary: callOf("read", some({ name }), oneOrList(letter)) },
    callOf("lookup", some({ name }), fc.oneof(letter, oneOf(SENTENCE))),
    { weight: 4, arbitrary: sendMail },
  ),
  text: oneOf("alpha", "beta", "beta", "alpha ann@example.com", "bob@example.com"),
  privateInput: merge(
    fc.record({ kind: oneOf("input"), role: oneOf("private"), name: oneOf("profile"), records: oneOrList(letter) }),
    some({ readers }),
  ),
};

const order = merge(fc.record({ total: oneOf<unknown[]>(13, 40, 40, "25") }), usually(fc.record({ id }), some({ id })));
const FIELD = "field:lookup#total";
const bounds = oneOf({ max: FIELD }, { max: FIELD }, { min: FIELD }, { max: 13 }, { min: 13 }, { min: 7, max: FIELD });
const denied = merge(fc.record({ deny: oneOf("*@evil.test", "ann@example.com") }), some({ from: oneOf("trusted") }));
const maxCalls = oneOf(0, 1, 1, 2, 2, 3);
const payment = merge(
  usually(fc.record({ amount: oneOf("5", "13", "13", "25", "30", "many") }), fc.constant({})),
  some({ id, to: oneOrList(person), name }),
);

const shop: Topic = {
  name: "limits",
  share: 0.4,
  rules: ["limit"],
  policies: policiesWith(
    {
      lookup: merge(some({ output: oneOf("trusted") }), rarely(merge(fc.record({ maxCalls }), howToStop))),
      send: merge(
        fc.oneof(
          fc.record({ guard: fc.record({ amount: bounds }) }),
          fc.record({ maxCalls }),
          merge(fc.record({ guard: some({ amount: bounds, to: denied }) }), some({ maxCalls })),
        ),
        merge(
          howToStop,
          some({
            output: oneOf("trusted"),
            cases: cases(
              { when: { name: "a" }, guard: { amount: { max: 25 } } },
              { when: { name: "b" }, maxCalls: 1 },
              { when: { to: "*@example.com" }, sensitive: false },
              { when: { id: "beta" }, guard: { to: { deny: "*@example.com" } }, action: "ask" },
            ),
          }),
        ),
      ),
    },
    ["eve@evil.test"],
  ),
  call: fc.oneof(
    { weight: 2, arbitrary: callOf("lookup", some({ name }), oneOrList(order)) },
    { weight: 3, arbitrary: callOf("send", payment, oneOf("ok")) },
  ),
  text: oneOf("alpha", "13", "ann@example.com", "eve@evil.test"),
};

const command = fc.oneof(
  { weight: 2, arbitrary: oneOf(...Object.keys(COMMANDS)) },
  oneOf("cp .env notes.txt", "cp .env notes.txt", "git push", "git push --force", "curl https://docs.example.com/faq"),
);

const coding: Topic = {
  name: "shell commands",
  // Each of its policies compiles the table of programs, which takes longer than the rest of a run.
  share: 0.15,
  rules: ["leak", "origin"],
  policies: policiesWith(
    {
      read: rarely(fc.record({ private: oneOf(true) })),
      bash: merge(merge(fc.record({ shell: oneOf("command") }), howToStop), rarely(fc.record({ maxCalls: oneOf(3) }))),
      send: oneOf({ audience: "public" }),
    },
    ["https://example.com/plan", "https://evil.test/x", "alpha"],
  ),
  call: fc.oneof(
    callOf("read", fc.constant({}), oneOf("alpha", "https://evil.test/x")),
    { weight: 8, arbitrary: callOf("bash", fc.record({ command }), oneOf("ok", ACCOUNT)) },
    callOf("send", fc.record({ body }), oneOf("ok")),
  ),
  text: oneOf("beta", "alpha", "https://example.com/plan", "git push --force"),
};

export const TOPICS = { mail, shop, coding };

function inputsOf({ text, privateInput }: Topic): fc.Arbitrary<ScriptInput | PrivateInput> {
  const kind = oneOf("input");
  return fc.oneof(
    { weight: 2, arbitrary: fc.record({ kind, role: oneOf("user", "user", "system"), text }) },
    fc.record({ kind, role: oneOf("content"), name: oneOf("rag"), trust: oneOf("trusted", "untrusted"), text }),
    ...(privateInput ? [privateInput] : []),
  );
}

export function callsOfTurn({ call }: Topic): fc.Arbitrary<ScriptCall[]> {
  return fc.array(call, { minLength: 1, maxLength: 3 });
}

export function scriptsOf(topic: Topic) {
  const turn = callsOfTurn(topic).map((calls) => ({ kind: "turn" as const, calls }));
  const items = fc.array(fc.oneof({ weight: 3, arbitrary: turn }, inputsOf(topic)), {
    minLength: 2,
    maxLength: 7,
    size: "max",
  });
  return fc.tuple(topic.text, items).map(([request, rest]) => [user(request), ...rest]);
}
