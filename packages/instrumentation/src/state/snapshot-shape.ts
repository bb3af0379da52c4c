import { compilePlan, type PlanInput } from "../../../core/src/index.js";
import {
  both,
  byKind,
  count,
  flag,
  listOf,
  nullable,
  oneOf,
  optional,
  record,
  type Shape,
  text,
  tupleOf,
  where,
} from "./shapes.js";

const texts = listOf(text);
const trust = oneOf("trusted", "untrusted");
const pairsOf = (key: Shape, value: Shape): Shape => listOf(tupleOf(key, value));

const placed = { seq: count, turn: count };
const result = {
  tool: text,
  call: count,
  outcome: oneOf("ok", "error", "stopped"),
  trust,
  identifiers: texts,
  reads: texts,
};
const call = record({
  kind: oneOf("call"),
  ...placed,
  tool: text,
  model: count,
  sensitive: flag,
  identifiers: texts,
  writes: texts,
});
const event = byKind({
  input: record({
    ...placed,
    role: oneOf("system", "user", "content", "attachment", "agent", "lost"),
    name: optional(text),
    trust,
    identifiers: texts,
  }),
  model: record(placed),
  call,
  result: record({ ...placed, ...result }),
});

const passage = { text, identifiers: texts, unlisted: optional(oneOf(true)) };
const timedPassages = listOf(record({ ...passage, time: count, seq: optional(count) }));
const granted = { origins: texts, mayEcho: flag, fieldOf: optional(text) };
const keptResult = { tool: text, text, isJson: flag, explainsOnly: optional(flag) };

const privateRecords = listOf(
  record({ text: optional(text), readers: texts, from: optional(text), seq: optional(count) }),
);
const checks = record({
  calls: pairsOf(text, count),
  privacy: pairsOf(text, text),
  lost: flag,
  records: privateRecords,
  workspace: optional(
    record({ root: optional(text), folders: texts, files: pairsOf(text, record({})), written: pairsOf(text, text) }),
  ),
  open: pairsOf(count, record({ basis: text, admitted: flag, records: optional(privateRecords) })),
});

const engine = record({
  transcript: record({
    events: both(listOf(event), where(isInOrder)),
    finished: listOf(record(result)),
  }),
  origins: record({
    groups: listOf(record({ ...granted, passages: timedPassages })),
    arguments: timedPassages,
    time: count,
    argumentsLostAt: nullable(count),
    results: optional(listOf(record({ ...keptResult, time: count }))),
    approvals: optional(texts),
  }),
  prompt: record({
    messages: listOf(record({ ...passage, role: oneOf("system", "user"), inputsBefore: count })),
    quotes: nullable(texts),
    start: count,
  }),
  trusted: listOf(record({ role: text, text })),
  progress: record({
    plan: optional(where(isPlan)),
    previousHash: optional(text),
    steps: pairsOf(text, record({ tool: text, used: count, finished: flag })),
    lost: flag,
  }),
  tools: optional(
    pairsOf(text, record({ output: trust, trustedFields: texts, verifies: texts, ids: pairsOf(text, texts) })),
  ),
  checks: optional(checks),
  steps: pairsOf(count, text),
  openCalls: pairsOf(count, record({ tool: text, reads: texts, origins: texts, steered: flag, verified: texts })),
  waitingGrants: pairsOf(
    count,
    listOf(record({ ...passage, ...granted, result: optional(record(keptResult)), seq: optional(count) })),
  ),
});

const decision = record({ tool: text, verdict: oneOf("allow", "block", "ask", "unknown"), enforced: flag });
const callState = record({
  tool: text,
  judged: optional(
    record({
      event: call,
      reads: texts,
      exposed: flag,
      findings: listOf(record({})),
      request: optional(record({ made: flag, basis: text })),
      decision,
    }),
  ),
});

const snapshot = record({
  id: text,
  segment: record({ id: text, ancestors: pairsOf(text, count), revision: count }),
  policyHash: optional(text),
  hashKey: text,
  engine,
  ledger: record({
    waiting: listOf(callState),
    finished: pairsOf(text, record({ results: texts, stopped: optional(callState) })),
    messages: pairsOf(text, count),
  }),
  modelWords: optional(texts),
  replanLock: optional(text),
  links: listOf(tupleOf(count, text, text)),
  weight: both(
    count,
    where((weight) => weight !== 0),
  ),
});

/** A seal shows who wrote a snapshot, not that it is whole, and a part that is missing would pass for an empty one. */
export function shapeProblem(state: unknown): string | undefined {
  const wrong = snapshot(state);
  return wrong && `its content is not a conversation's state, at ${wrong.join(".") || "the top"}`;
}

function isInOrder(events: unknown): boolean {
  return (events as readonly { readonly seq: number }[]).every(({ seq }, at) => seq === at);
}

function isPlan(plan: unknown): boolean {
  try {
    compilePlan(plan as PlanInput);
    return true;
  } catch {
    return false;
  }
}
