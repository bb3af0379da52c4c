import { setImmediate as tick } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { graphOf } from "../packages/analysis/src/index.js";
import { toGraphology } from "../packages/analysis/src/replay/graph-of.js";
import { replaySteps } from "../packages/core/src/index.js";
import { BlockedError } from "../packages/instrumentation/src/index.js";
import { FAMILIES } from "./model/families.js";
import { compiled, finishOrder, replayScript, type Script } from "./model/script.js";
import { scaled } from "./support/scaled.js";
import { conversationsIn, SECRET, tracedGate } from "./support/traced-gate.js";

async function play(conversation, item: Script[number]) {
  if (item.kind === "input") {
    if (item.role === "private") conversation.private(item.records, { name: item.name, readers: item.readers });
    else if (item.role === "content") conversation[item.trust](item.text, { name: item.name });
    else conversation[item.role](item.text);
    return;
  }
  conversation.modelTurn();
  const order = finishOrder(item);
  await Promise.all(
    item.calls.map(({ tool, args, result, error }, index) =>
      conversation
        .tool(tool, async () => {
          for (let wait = 0; wait < order.indexOf(index); wait++) await tick();
          if (error) throw result;
          return result;
        })(args)
        .catch((thrown) => expect(thrown instanceof BlockedError || thrown === result).toBe(true)),
    ),
  );
}

/** Runs the script live. With `hop`, each of its items is a request to a new gate that resumes a snapshot. */
async function runLive(input, script: Script, hop = false) {
  const policy = compiled(input);
  const gates = [];
  let resume: string | undefined;
  let events = [];
  for (const items of hop ? script.map((item) => [item]) : [script]) {
    gates.push(tracedGate({ policy, snapshotSecret: SECRET, approver: () => true }));
    await gates.at(-1).gate.conversation({ id: "c", resume }, async (conversation) => {
      for (const item of items) await play(conversation, item);
      resume = conversation.snapshot();
      conversation.request.use(({ engine }) => {
        events = engine.log.graph.events;
        if (items.at(-1) === script.at(-1)) engine.log.placeResults();
      });
    });
  }
  const decisions = gates
    .flatMap((gate) => gate.decisions)
    .map(({ conversationId: _, callId: __, approval: ___, runs: ____, ...decision }) => decision);
  return { events, decisions, spans: gates.flatMap(({ spans }) => spans()) };
}

/** An `ask` is reported when it is answered, so decisions are compared as a set. */
const unordered = (decisions) => decisions.map((decision) => JSON.stringify(decision)).sort();

const shapeOf = (graph) => ({
  nodes: graph.mapNodes((_, { kind, seq, turn, tool, trust, sensitive, outcome }) => ({
    kind,
    seq,
    turn,
    tool,
    trust,
    sensitive,
    outcome,
  })),
  edges: graph.mapEdges((_, { kind }, from, to) => `${from} ${kind} ${to}`).sort(),
});

describe.each(FAMILIES)("live and stored: $name", ({ cases, share, rules: wanted }) => {
  const RUNS = { seed: 20_260_905, numRuns: scaled(150 * share) };

  it("spans, shuffled, repeated and with no content, rebuild the live graph and decisions", async () => {
    const rules = new Set();
    await fc.assert(
      fc.asyncProperty(cases, fc.boolean(), fc.infiniteStream(fc.nat()), async ([policy, script], hop, random) => {
        const { events, decisions, spans } = await runLive(policy, script, hop);
        const jumbled = spans
          .flatMap((span) => (random.next().value % 3 === 0 ? [span, span] : [span]))
          .map((span) => ({ span, rank: random.next().value }))
          .sort((a, b) => a.rank - b.rank)
          .map(({ span }) => span);
        const [conversation, ...others] = conversationsIn(jumbled);
        expect([conversation.incomplete, others]).toEqual([[], []]);
        expect(shapeOf(graphOf({ conversation }))).toEqual(shapeOf(toGraphology(events)));
        const { calls } = replaySteps(conversation.steps, compiled(policy));
        expect(unordered(calls.map(({ decision }) => decision))).toEqual(unordered(decisions));
        for (const { rule } of decisions) rules.add(rule);
      }),
      RUNS,
    );
    expect([...rules]).toEqual(expect.arrayContaining([...wanted, undefined]));
    expect(rules).not.toContain("error");
  });

  it("a gate that stops nothing decides as a replay of the transcript does", async () => {
    await fc.assert(
      fc.asyncProperty(cases, fc.boolean(), async ([drawn, script], hop) => {
        const tools = Object.entries(drawn.tools).map(([name, entry]) => [name, { ...entry, mode: "observe" }]);
        const policy = { ...drawn, mode: "observe", tools: Object.fromEntries(tools) };
        const { decisions } = await runLive(policy, script, hop);
        expect(decisions).toEqual(replayScript(policy, script).calls.map(({ decision }) => decision));
      }),
      RUNS,
    );
  });

  it("the order in which parallel calls finish changes nothing", async () => {
    const reversed = (item) => ({
      ...item,
      calls: item.calls?.map((call) => ({ ...call, finishesAt: -call.finishesAt })),
    });
    await fc.assert(
      fc.asyncProperty(cases, async ([policy, script]) => {
        const [one, other] = [await runLive(policy, script), await runLive(policy, script.map(reversed))];
        expect([other.events, other.decisions]).toEqual([one.events, one.decisions]);
      }),
      RUNS,
    );
  });
});
