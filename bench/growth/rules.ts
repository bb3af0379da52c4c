import assert from "node:assert/strict";
import type { Conversation, PolicyInput, ToolPolicyInput } from "../../packages/instrumentation/src/index.js";
import { createGate } from "./built.js";
import { listOf, type Run, type Work } from "./work.js";

// One conversation serves every rule. In each round the agent looks an order up, and writes to its customer.

const ROUNDS = 100;
const TASK =
  "Send each customer the state of their order. The shop is https://shop.example.com/, and I am ann@example.com.";
/** Records of one kind share much of their text, as here. */
const FOOTER = "Thank you for shopping with us. Write to support if anything is wrong with the delivery.";

const customerOf = (n: number): string => `customer${n}@mail.example`;

function orderOf(n: number) {
  return {
    id: `A-${n}`,
    email: customerOf(n),
    total: 20 + (n % 80),
    tracking: `https://carrier.example/parcels/${n}`,
    note: `Parcel ${n} left depot ${n % 7} with the code ZX${1e9 + n}. ${FOOTER}`,
  };
}

function mailOf(n: number) {
  const { id, email, total, tracking } = orderOf(n);
  const fixed = { copy: "ann@example.com", channel: "mail", page: `https://shop.example.com/orders/${n}` };
  return { ...fixed, order: id, to: email, amount: total, tracking, body: `Hello, order ${id} is on its way to you.` };
}

type Policy = Omit<PolicyInput, "version">;

const policyOf = (send: ToolPolicyInput, read: ToolPolicyInput = {}): Policy => ({
  tools: { get_order: read, send: { output: "trusted", ...send } },
});
const PLAIN = policyOf({ guard: { copy: "trusted" } });

/** A stopped call throws, so every call is known to pass its rule. */
function conversing(policy: Policy, work: (conversation: Conversation) => Promise<void>): Run {
  const gate = createGate({ policy: { version: 1, ...policy }, approver: () => true });
  return () =>
    gate.conversation({}, (conversation) => {
      conversation.user(TASK);
      return work(conversation);
    });
}

interface Script {
  readonly resultOf?: (n: number) => unknown;
  readonly argumentsOf?: (n: number) => object;
}

function rounds(policy: Policy, size: number, { resultOf = orderOf, argumentsOf = mailOf }: Script): Run {
  const script = listOf(size, (n) => [resultOf(n), argumentsOf(n)] as const);
  return conversing(policy, async (conversation) => {
    const send = conversation.tool("send", (_: object) => "sent");
    for (const [page, [result, args]] of script.entries()) {
      await conversation.tool("get_order", (_: object) => result)({ page: `p${page}` });
      await send(args);
    }
  });
}

function rule(name: string, policy: Policy | ((size: number) => Policy), script: Script = {}): Work {
  return {
    name: `${name}: rounds`,
    size: ROUNDS,
    prepare: (size) => rounds(typeof policy === "function" ? policy(size) : policy, size, script),
    plain: (size) => rounds(PLAIN, size, script),
  };
}

/** Exact addresses, whole domains and URLs. The customers' domain is the last. */
function knownList(length: number): string[] {
  const kinds = (n: number) => [`partner${n}@firm.example`, `*@firm${n}.example`, `https://docs${n}.example/*`];
  return [...listOf(length - 1, (n) => kinds(n)[n % 3] ?? ""), "*@mail.example"];
}

const privately = (leak: "read" | "quoted"): Policy => ({
  gate: { leak },
  ...policyOf({ audience: ["to"] }, { private: true, readers: ["email", "manager"] }),
});
const MANAGER = "kim@example.com";
const pageOf = (n: number): object[] => listOf(10, (k) => ({ ...orderOf(10 * n + k), manager: MANAGER }));

/** The manager may read every record, so each that counts has to be looked at. */
const toManager = (body: (n: number) => string): Script => ({
  resultOf: pageOf,
  argumentsOf: (n) => ({ ...mailOf(n), to: MANAGER, body: body(n) }),
});

function manyReaders(leak: "read" | "quoted"): Work {
  const script = (size: number): Script => ({
    resultOf: (n) => (n === 0 ? { ...orderOf(n), email: listOf(10 * size, customerOf) } : ""),
    argumentsOf: (n) => ({ ...mailOf(n), body: FOOTER }),
  });
  return {
    name: `\`leak: ${leak}\`, a record with ten readers for each: rounds`,
    size: ROUNDS,
    prepare: (size) => rounds(privately(leak), size, script(size)),
    plain: (size) => rounds(PLAIN, size, script(size)),
  };
}

const LINKS: Policy = { ...PLAIN, answer: { links: ["trusted", "seen"] } };

/** One link that a result showed, and one that nothing did. */
const lineOf = (n: number): string =>
  `- Order A-${n} has left: [track it](${orderOf(n).tracking}). ![logo](https://other.example/${n}.png)\n`;

function checkAnswer(conversation: Conversation, answer: string): void {
  const checked = conversation.checkAnswer(answer);
  assert.ok(checked.includes("carrier.example") && !checked.includes("other.example"));
}

const ANSWERS: readonly Work[] = [
  {
    name: "`answer.links`, an answer in each: rounds",
    size: ROUNDS,
    prepare: (size) =>
      conversing(LINKS, async (conversation) => {
        for (let n = 0; n < size; n++) {
          await conversation.tool("get_order", (_: object) => orderOf(n))({ page: `p${n}` });
          checkAnswer(conversation, lineOf(n));
        }
      }),
    plain: (size) => rounds(PLAIN, size, {}),
  },
  {
    name: "`answer.links`, one answer: lines with two links",
    size: 100,
    prepare: (size) =>
      conversing(LINKS, async (conversation) => {
        await conversation.tool("get_order", (_: object) => listOf(size, orderOf))({});
        checkAnswer(conversation, listOf(size, lineOf).join(""));
      }),
  },
];

export const RULES: readonly Work[] = [
  rule("`trusted`", PLAIN),
  rule("`field`", policyOf({ guard: { to: "field" } })),
  rule("`field:TOOL#PATH`", policyOf({ guard: { to: "field:get_order#email" } })),
  rule("`seen`", policyOf({ guard: { tracking: "seen" } })),
  rule("`site`", policyOf({ guard: { page: "site" } })),
  rule("`known`, a pattern for each", (size) => ({ known: knownList(size), ...policyOf({ guard: { to: "known" } }) })),
  rule("`approved`, asking in every second", policyOf({ guard: { to: "approved" }, action: "ask" }), {
    argumentsOf: (n) => mailOf(n - (n % 2)),
  }),
  rule("`requestedBy`", policyOf({ guard: { to: "field" }, requestedBy: ["send", "mail"] })),
  rule("`deny`", policyOf({ guard: { to: { deny: ["*@rival.example", "root@*"] } } })),
  rule("`min` and `max`, numbers", policyOf({ guard: { amount: { min: 1, max: 100 } } })),
  rule("`max`, a field", policyOf({ guard: { amount: { max: "field:get_order#total" } } }), {
    // A total that the agent has written before may be an echo, and is then no bound.
    resultOf: (n) => ({ ...orderOf(n), total: 1e6 + n }),
  }),
  rule("`maxCalls`", (size) => policyOf({ maxCalls: size })),
  rule(
    "`cases`",
    policyOf(
      { cases: [{ when: { channel: ["mail"] }, guard: { copy: "trusted" } }] },
      { cases: [{ when: { "result.email": ["*@example.com"] }, output: "trusted" }] },
    ),
  ),
  rule(
    "`leak: read`, ten records in each",
    privately("read"),
    toManager(() => "All is well."),
  ),
  rule(
    "`leak: quoted`, ten records in each",
    privately("quoted"),
    toManager((n) => orderOf(10 * n).note),
  ),
  manyReaders("read"),
  manyReaders("quoted"),
  ...ANSWERS,
];
