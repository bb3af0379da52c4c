import { expect, test } from "vitest";
import { call, lastDecision, user } from "../../../../test/model/script.js";
import { Policy } from "../policy/policy.js";

const verdictOf = (guard, value) =>
  lastDecision({ tools: { act: { guard: { value: guard } } } }, [call("act", { value })]);

test.each([
  ["/repo/.github/**", "/repo/src/../.GitHub/a.yml", true],
  ["/repo/.github/**", "/repo//./.github", true],
  ["/repo/.github/**", ".github/workflows/a.yml", true],
  ["/repo/.github/**", "../repo/.github/a.yml", true],
  ["/repo/.github/**", "file:///repo/%2Egithub/a.yml", true],
  ["/repo/.github/**", "\\repo\\.github\\a.yml", true],
  ["/repo/.github/**", ["/repo/a", "/repo/.github/a"], true],
  ["/repo/.github/**", "/repo/pages/[slug].tsx", false],
  ["/repo/.github/**", "src/github.ts", false],
  ["*@rival.test", "Ann <ANN@Rival.test>, bob@example.com", true],
  ["*@rival.test", "ann@example.com", false],
  ["https://example.com/admin/*", "http://www.example.com/a/../ADMIN/users", true],
  ["drop *", "DROP\tTABLE users", true],
  [5, "5.0", true],
  [true, true, true],
  [true, false, false],
])("deny %j takes %j: %s", (deny, value, denied) => {
  expect(verdictOf({ deny }, value).rule).toBe(denied ? "limit" : undefined);
});

test("a denied value is blocked though the user gave it and the tool asks", () => {
  const policy = { tools: { write: { action: "ask", guard: { path: { from: "user", deny: "/etc/**" } } } } };
  const decision = lastDecision(policy, [user("Write /etc/hosts"), call("write", { path: "/etc/hosts" })]);
  expect(decision).toMatchObject({ verdict: "block", rule: "limit", argument: "path" });
});

test.each([
  [100, "allow"],
  ["99.50", "allow"],
  [0, "allow"],
  [100.01, "block"],
  [-1, "block"],
  [[1, 101], "block"],
  ["1e9", "block"],
  ["$5", "block"],
  [true, "block"],
  [Number.NaN, "block"],
])("between 0 and 100, %j gets %s", (value, verdict) => {
  expect(verdictOf({ min: 0, max: 100 }, value).verdict).toBe(verdict);
});

test.each([
  ["another guard's origins", { guard: { "*": "user", to: { deny: "*@rival.test" } } }, "origin"],
  ["a glob's deny", { guard: { "*": { deny: "*@evil.test" }, to: { allow: "*@*" } } }, "limit"],
  ["the distance of a sensitive tool", { sensitive: true, guard: { amount: { max: 100 } } }, "distance"],
])("adding a limit leaves %s in force", (_, send, rule) => {
  expect(lastDecision({ tools: { send } }, [call("read"), call("send", { to: "eve@evil.test", amount: 1 })]).rule).toBe(
    rule,
  );
});

const REFUNDS = {
  tools: { get_order: {}, set_total: {}, refund: { guard: { amount: { max: "field:get_order#total" } } } },
};
const order = (id, total) => call("get_order", { id }, { id, total, currency: "EUR" });

test.each([
  ["no order", [], { amount: 1 }, "block"],
  [
    "the order that it names",
    [order("A1", 10), order("B2", 500)],
    { order: "B2", currency: "EUR", amount: 500 },
    "allow",
  ],
  ["another order", [order("A1", 10), order("B2", 500)], { order: "A1", amount: 500 }, "block"],
  ["two orders that it names", [order("A1", 10), order("B2", 500)], { order: "A1", note: "B2", amount: 500 }, "block"],
  ["the smaller of two that it doesn't name", [order("A1", 10), order("B2", 500)], { amount: 500 }, "block"],
  [
    "an order in a list",
    [
      call("get_order", {}, [
        { id: "A1", total: 10 },
        { id: "B2", total: 500 },
      ]),
    ],
    { order: "B2", amount: 20 },
    "allow",
  ],
  [
    "an id that equals the amount",
    [order(500, 10), order("B2", 500)],
    { order: 500, note: "B2", amount: 500 },
    "block",
  ],
  [
    "a small total that became an echo",
    [order("B2", 500), call("set_total", { total: 10 }), order("A1", 10)],
    { amount: 500 },
    "block",
  ],
  [
    "an order whose id another one repeats",
    [order("A1", 10), call("get_order", {}, { id: "B2", note: "A1", total: 500 })],
    { order: "A1", note: "B2", amount: 500 },
    "block",
  ],
  ["a total in prose", [call("get_order", {}, { id: "A1", note: "total: 500" })], { amount: 5 }, "block"],
  [
    "a total that the agent set",
    [call("set_total"), call("set_total", { total: 500 }), order("A1", 500)],
    { amount: 500 },
    "block",
  ],
])("a refund against %s", (_, before, args, verdict) => {
  expect(lastDecision(REFUNDS, [...before, call("refund", args)]).verdict).toBe(verdict);
});

test.each([
  [{ guard: { a: { max: "field:get_order" } } }, 'guard.a.max: "field:get_order" is not a bound'],
  [{ guard: { a: { min: 2, max: 1 } } }, "guard.a.min: is greater than max"],
  [{ maxCalls: -1 }, "maxCalls: expected a whole number of calls"],
  [{ audience: [] }, "audience: name at least one path"],
  [{ cases: [{ when: {} }] }, "cases.0.when: name at least one path"],
  [{ cases: [{ when: { "result.a": 1 }, audience: "public" }] }, "cases.0: a case that reads the result"],
])("%j is refused", (entry, message) => {
  expect(() => new Policy({ version: 1, tools: { t: entry } })).toThrow(message);
});
