import { expect, test } from "vitest";
import { Engine, Policy, readContent } from "../index.js";
import { decide } from "./decide.js";
import type { Unseen } from "./evidence.js";
import type { GuardFinding } from "./findings.js";

// What a recording's gaps do to a verdict.

function verdictOf(entry: object, gaps: Partial<Unseen>, found?: Partial<GuardFinding>, distance = "influence") {
  const policy = new Policy({ version: 1, gate: { within: 1, distance: distance as "sequence" }, tools: { t: entry } });
  const engine = new Engine(policy);
  engine.input({ role: "content", content: readContent("A page") });
  const { event: call, findings } = engine.call({ tool: "t", arguments: readContent({ to: "Bob" }) });
  const recorded = found ? findings.map((finding) => ({ ...finding, ...found })) : [];
  const unseen = { ...engine.unseen, ...gaps };
  return decide(policy, { call, graph: engine.log.graph, exposed: true, findings: recorded, unseen }).verdict;
}

const value = (...origins: string[]) => ({ origins, allowed: false });

test.each<[from: string, values: string[][], verdict: string]>([
  ["user", [["user", "tool:a"]], "allow"],
  ["system", [["system"]], "allow"],
  ["trusted", [["trusted", "user"]], "allow"],
  ["input:a", [["input:a"]], "allow"],
  ["trusted", [["trusted", "input:a"]], "unknown"],
  ["tool:t", [["tool:t", "user"]], "unknown"],
  ["trusted", [["trusted", "user"], ["trusted"]], "unknown"],
])("with arguments missing, a guard for %s on origins %j gives %s", (from, values, verdict) => {
  const found = { values: values.map((origins) => value(...origins)) };
  expect(verdictOf({ guard: { to: from } }, { echoes: true }, found)).toBe(verdict);
});

const guarded = { guard: { to: "user" } };
const listed = { guard: { to: { allow: ["Bob"] } } };

test.each<[name: string, verdict: string, ...Parameters<typeof verdictOf>]>([
  ["a guard with no finding", "unknown", guarded, {}],
  ["a finding for other types", "unknown", guarded, {}, { only: ["url"], values: [] }],
  ["no origin, with content missing", "unknown", guarded, { origins: true }, {}],
  ["a match in another allow list", "unknown", listed, {}, { allowDigest: "other" }],
  ["a match in this one, with arguments missing", "allow", listed, { echoes: true }, {}],
  ["a far source, with edges missing", "unknown", { sensitive: true }, { edges: true }],
  ["the same by sequence", "allow", { sensitive: true }, { edges: true }, {}, "sequence"],
  ["the same with no distance rule", "allow", { guard: {} }, { edges: true }],
  ["a certain stop after a doubt", "block", { ...guarded, within: "any" }, {}],
])("%s gives %s", (_, verdict, ...given) => expect(verdictOf(...given)).toBe(verdict));
