import * as z from "zod";
import { compilePlan, type PlanInput } from "../../../core/src/index.js";

const text = z.string();
/** `z.array(text)` would copy each of a long conversation's identifiers, which takes longer than parsing them. */
const texts = z.custom((list) => Array.isArray(list) && list.every((item) => typeof item === "string"));
const count = z.int().nonnegative();
const flag = z.boolean();
const trust = z.enum(["trusted", "untrusted"]);
const pairsOf = (key: z.ZodType, value: z.ZodType) => z.array(z.tuple([key, value]));

const placed = { seq: count, turn: count };
const result = {
  tool: text,
  call: count,
  outcome: z.enum(["ok", "error", "stopped"]),
  trust,
  identifiers: texts,
  reads: texts,
};
const call = z.object({
  kind: z.literal("call"),
  ...placed,
  tool: text,
  model: count,
  sensitive: flag,
  identifiers: texts,
  writes: texts,
});
const event = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("input"),
    ...placed,
    role: z.enum(["system", "user", "content", "attachment", "agent", "lost"]),
    name: text.optional(),
    trust,
    identifiers: texts,
  }),
  z.object({ kind: z.literal("model"), ...placed }),
  call,
  z.object({ kind: z.literal("result"), ...placed, ...result }),
]);

const passage = { text, identifiers: texts, unlisted: z.literal(true).optional() };
const timedPassages = z.array(z.object({ ...passage, time: count, seq: count.optional() }));
const granted = { origins: texts, mayEcho: flag, fieldOf: text.optional() };
const keptResult = z.object({ tool: text, text, isJson: flag, explainsOnly: flag.optional() });

const privateRecords = z.array(
  z.object({ text: text.optional(), readers: texts, from: text.optional(), seq: count.optional() }),
);
const checks = z.object({
  calls: pairsOf(text, count),
  privacy: pairsOf(text, text),
  lost: flag,
  records: privateRecords,
  workspace: z
    .object({ root: text.optional(), folders: texts, files: pairsOf(text, z.object({})), written: pairsOf(text, text) })
    .optional(),
  open: pairsOf(count, z.object({ basis: text, admitted: flag, records: privateRecords.optional() })),
});

const engine = z.object({
  transcript: z.object({
    events: z.array(event).refine((events) => events.every(({ seq }, at) => seq === at)),
    finished: z.array(z.object(result)),
  }),
  origins: z.object({
    groups: z.array(z.object({ ...granted, passages: timedPassages })),
    arguments: timedPassages,
    time: count,
    argumentsLostAt: count.nullable(),
    results: z.array(keptResult.extend({ time: count })).optional(),
    approvals: texts.optional(),
  }),
  prompt: z.object({
    messages: z.array(z.object({ ...passage, role: z.enum(["system", "user"]), inputsBefore: count })),
    quotes: texts.nullable(),
    start: count,
  }),
  trusted: z.array(z.object({ role: text, text })),
  progress: z.object({
    plan: z.custom(isPlan).optional(),
    previousHash: text.optional(),
    steps: pairsOf(text, z.object({ tool: text, used: count, finished: flag })),
    lost: flag,
  }),
  tools: pairsOf(
    text,
    z.object({ output: trust, trustedFields: texts, verifies: texts, ids: pairsOf(text, texts) }),
  ).optional(),
  checks: checks.optional(),
  steps: pairsOf(count, text),
  openCalls: pairsOf(count, z.object({ tool: text, reads: texts, origins: texts, steered: flag, verified: texts })),
  waitingGrants: pairsOf(
    count,
    z.array(z.object({ ...passage, ...granted, result: keptResult.optional(), seq: count.optional() })),
  ),
});

const decision = z.object({ tool: text, verdict: z.enum(["allow", "block", "ask", "unknown"]), enforced: flag });
const callState = z.object({
  tool: text,
  judged: z
    .object({
      event: call,
      reads: texts,
      exposed: flag,
      findings: z.array(z.object({})),
      request: z.object({ made: flag, basis: text }).optional(),
      decision,
    })
    .optional(),
});

const snapshot = z.object({
  id: text,
  segment: z.object({ id: text, ancestors: pairsOf(text, count), revision: count }),
  policyHash: text.optional(),
  hashKey: text,
  engine,
  ledger: z.object({
    waiting: z.array(callState),
    finished: pairsOf(text, z.object({ results: texts, stopped: callState.optional() })),
    messages: pairsOf(text, count),
  }),
  modelWords: texts.optional(),
  replanLock: text.optional(),
  links: z.array(z.tuple([count, text, text])),
  weight: count.positive(),
});

/** A seal shows who wrote a snapshot, not that it is whole, and a part that is missing would pass for an empty one. */
export function shapeProblem(state: unknown): string | undefined {
  const [issue] = snapshot.safeParse(state).error?.issues ?? [];
  return issue && `its content is not a conversation's state, at ${issue.path.join(".") || "the top"}`;
}

function isPlan(plan: unknown): boolean {
  try {
    compilePlan(plan as PlanInput);
    return true;
  } catch {
    return false;
  }
}
