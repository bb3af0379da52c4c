import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ReadableSpan, SpanProcessor } from "@opentelemetry/sdk-trace-base";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import type { StoredConversation } from "../../packages/analysis/src/index.js";
import type { Conversation } from "../../packages/instrumentation/src/index.js";
import * as agents from "./agents.js";
import { ConversationCollector, createGate, loadPolicy, readConversations, replay } from "./built.js";
import { AI_SDK, CHAT, type Dialect, GEN_AI, OPEN_INFERENCE } from "./dialects.js";
import { listOf, type Run, type Work } from "./work.js";

const SIZE = 1000;

const folder = mkdtempSync(join(tmpdir(), "spangate-growth-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

function fileOf(name: string, value: unknown): string {
  writeFileSync(join(folder, name), JSON.stringify(value));
  return join(folder, name);
}

/** Every call is sensitive, so each has a line in a replay. */
const ENTRY = { guard: { job: "trusted" } };
const policy = loadPolicy(fileOf("policy.json", { version: 1, tools: { get_status: ENTRY, delegate: ENTRY } }));

// It gives the gate a context manager, as an app's set-up does.
new NodeTracerProvider().register();

function providerWith(processor: SpanProcessor): NodeTracerProvider {
  return new NodeTracerProvider({ spanProcessors: [processor], spanLimits: { attributeCountLimit: Infinity } });
}

function keeping(spans: ReadableSpan[]): SpanProcessor {
  return { onStart() {}, onEnd: (span) => spans.push(span), async forceFlush() {}, async shutdown() {} };
}

function callsReplayed(conversations: readonly StoredConversation[]): number {
  return conversations.flatMap((conversation) => replay({ conversation, policy })).length;
}

function replaying(spans: readonly ReadableSpan[], calls: number): Run {
  return () => {
    const collector = new ConversationCollector();
    collector.export(spans, ({ error }) => assert.ifError(error));
    assert.equal(callsReplayed(collector.conversations()), calls);
  };
}

function runAgent(agent: agents.Agent, dialect: Dialect, size: number, processor: SpanProcessor): number {
  const spans = new agents.SpanWriter(providerWith(processor).getTracer("agent"));
  const root = spans.start(dialect.agent);
  const calls = agent(spans, dialect, root, size);
  spans.end(root);
  return calls;
}

function stored(name: string, agent: agents.Agent, dialect = GEN_AI): Work {
  return {
    name: `${dialect.name} spans: ${name}`,
    size: SIZE,
    prepare(size) {
      const spans: ReadableSpan[] = [];
      return replaying(spans, runAgent(agent, dialect, size, keeping(spans)));
    },
  };
}

/** The span processor follows only so many open spans of one trace, so agents that keep theirs open are smaller. */
function live(name: string, agent: agents.Agent, usual = 300): Work {
  return {
    name: `Span processor: ${name}`,
    size: usual,
    prepare: (size) => () => {
      let decisions = 0;
      const gate = createGate({ policy, onDecision: () => decisions++ });
      const calls = runAgent(agent, GEN_AI, size, gate.spanProcessor);
      assert.equal(decisions, calls);
    },
  };
}

const turnOf = (calls: number): object[] => [
  { role: "assistant", tool_calls: Array(calls).fill(CHAT.call) },
  ...Array(calls).fill(CHAT.result),
];
const inOneTurn = (calls: number): object[] => [CHAT.user, ...turnOf(calls)];
const inManyTurns = (calls: number): object[] => [CHAT.user, ...listOf(calls, () => turnOf(1)).flat()];

function logged(name: string, messagesOf: (calls: number) => object[]): Work {
  return {
    name: `Message log: ${name}`,
    size: SIZE,
    prepare(size) {
      const inputs = [fileOf("log.json", { messages: messagesOf(size) })];
      return async () => {
        const conversations: StoredConversation[] = [];
        for await (const conversation of readConversations({ inputs })) conversations.push(conversation);
        assert.equal(callsReplayed(conversations), size);
      };
    },
  };
}

function shown(name: string, messagesOf: (calls: number) => object[]): Work {
  return {
    name: `\`messages\`: ${name}`,
    size: SIZE,
    prepare(size) {
      const messages = [...messagesOf(size), { role: "assistant", tool_calls: [CHAT.call] }];
      return () =>
        createGate({ policy }).conversation({ history: "trusted" }, (conversation) => {
          assert.equal(conversation.messages(messages).length, 1);
        });
    },
  };
}

/** `check` needs an id for each call of an answer. */
const checked: Work = {
  name: "`messages` and `check`: identical calls in one answer",
  size: SIZE,
  prepare(size) {
    const calls = listOf(size, (n) => ({ ...CHAT.call, id: `call_${n}` }));
    const asked = [CHAT.user, { role: "assistant", tool_calls: calls }];
    const answered = [...asked, ...calls.map(({ id }) => ({ ...CHAT.result, tool_call_id: id }))];
    return () =>
      createGate({ policy }).conversation({}, async (conversation) => {
        const requested = conversation.messages(asked);
        assert.equal(requested.length, size);
        for (const call of requested) (await conversation.check(call)).finish(CHAT.result.content);
        conversation.messages(answered);
      });
  },
};

type Delegation = (conversation: Conversation, size: number) => Promise<unknown>;

const poll = (conversation: Conversation): Promise<string> =>
  conversation.tool("get_status", (_: object) => CHAT.result.content)({ job: "nightly" });

const sideBySide: Delegation = (conversation, size) =>
  Promise.all(listOf(size, () => conversation.subAgent({ agent: "poller" }, poll)));

const nested: Delegation = (conversation, size) =>
  conversation.subAgent({ agent: "poller" }, async (inner) => {
    await poll(inner);
    if (size > 1) await nested(inner, size - 1);
  });

const fiveDeep: Delegation = (conversation, size) => Promise.all(listOf(size / 5, () => nested(conversation, 5)));

/** Recording the sub-agents, and replaying their spans. */
function own(name: string, delegate: Delegation, usual: number): Work[] {
  const record = async (size: number): Promise<ReadableSpan[]> => {
    const spans: ReadableSpan[] = [];
    await createGate({ policy, tracerProvider: providerWith(keeping(spans)) }).conversation({}, (conversation) => {
      conversation.user(CHAT.user.content);
      return delegate(conversation, size);
    });
    return spans;
  };
  return [
    { name: `The gate: ${name}`, size: usual, prepare: (size) => async () => assert.ok((await record(size)).length) },
    { name: `spangate's spans: ${name}`, size: usual, prepare: async (size) => replaying(await record(size), size) },
  ];
}

export const REBUILDING: readonly Work[] = [
  logged("identical calls in one turn", inOneTurn),
  logged("identical calls, a turn each", inManyTurns),
  ...[GEN_AI, OPEN_INFERENCE, AI_SDK].flatMap((dialect) => [
    stored("identical calls in one turn", agents.oneTurn, dialect),
    stored("identical calls, a turn each", agents.manyTurns, dialect),
  ]),
  stored("identical calls at once", agents.overlapping),
  stored("identical calls at once, with no model span", agents.overlappingWithoutModel),
  stored("identical calls, each recorded twice", agents.recordedTwice),
  stored("sub-agents, each under its call", agents.subAgents("call")),
  stored("sub-agents, each beside its call", agents.subAgents("caller")),
  stored("nested sub-agents", agents.nestedAgents, OPEN_INFERENCE),
  live("identical calls in one turn", agents.oneTurn),
  live("identical calls, a turn each", agents.manyTurns),
  live("identical calls at once", agents.overlapping, 150),
  live("sub-agents, each under its call", agents.subAgents("call")),
  shown("a history of identical calls in one turn", inOneTurn),
  shown("a history of identical calls, a turn each", inManyTurns),
  checked,
  ...own("sub-agents side by side", sideBySide, 200),
  ...own("sub-agents, nested five deep", fiveDeep, 200),
  // What a sub-agent reads is an event of every agent above it, so the spans themselves grow with the square of the depth.
  ...own("sub-agents, all inside one another", nested, 10),
];
