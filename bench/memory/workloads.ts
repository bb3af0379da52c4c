import type { TracerProvider } from "@opentelemetry/api";
import { BlockedError, type Conversation, createGate, type Gate } from "../../packages/instrumentation/src/index.js";
import { NodeTracerProvider } from "../../test/support/sdk.js";

const POLICY = {
  version: 1,
  tools: { read: {}, find: { output: "trusted" }, send: { output: "trusted", guard: { to: "trusted" } } },
} as const;

/** A gate on the real SDK, which records every span and keeps none. */
export function recordingGate(maxIdleConversations?: number): Gate {
  const tracerProvider = { getTracer: (name: string) => provider.getTracer(name) };
  const gate = createGate({ policy: POLICY, tracerProvider, maxIdleConversations });
  const provider: TracerProvider = new NodeTracerProvider({ spanProcessors: [gate.spanProcessor] });
  return gate;
}

/** Megabytes of live heap. It needs `node --expose-gc`. */
export async function heapMegabytes(): Promise<number> {
  if (!globalThis.gc) throw new Error("Run node with --expose-gc.");
  await new Promise((resolve) => setImmediate(resolve));
  globalThis.gc();
  return Math.round(process.memoryUsage().heapUsed / 1e5) / 10;
}

/** Says "ran", or the rule and the reason that stopped it. */
export async function send(conversation: Conversation, to: string): Promise<string> {
  try {
    return await conversation.tool("send", (_: object) => "ran")({ to });
  } catch (error) {
    if (!(error instanceof BlockedError)) throw error;
    return `${error.decision.rule}: ${error.decision.reason}`;
  }
}

let serial = 0;
const many = (count: number, make: (n: number) => string): string =>
  Array.from({ length: count }, () => make(serial++)).join(" ");
const read = (conversation: Conversation, text: string, tool = "read") => conversation.tool(tool, () => text)();

export interface Wave {
  readonly conversations: number;
  readonly calls: number;
  readonly end: boolean;
}

/** Conversations that are all open at once, and take turns. */
export async function runWave(gate: Gate, { conversations, calls, end }: Wave): Promise<void> {
  const work = async (conversation: Conversation): Promise<void> => {
    conversation.user("Mail the news to bob@corp.example");
    for (let call = 0; call < calls; call += 2) {
      await read(
        conversation,
        many(1, (n) => `Order ${n} from sender${n}@vendor.example has shipped.`),
      );
      await send(conversation, "bob@corp.example");
    }
    if (end) conversation.end();
  };
  await Promise.all(Array.from({ length: conversations }, () => gate.conversation({ id: `c${serial++}` }, work)));
}

/** Conversations that each lean on one kind of state. */
export const SHAPES: Record<string, (conversation: Conversation) => Promise<unknown>> = {
  async events(conversation) {
    for (let call = 0; call < 200; call++) await read(conversation, "ok");
  },
  text: (conversation) =>
    read(
      conversation,
      many(1, (n) => `${n} ${"長い文章 ".repeat(50_000)}`),
    ),
  identifiers: (conversation) =>
    read(
      conversation,
      many(2_000, (n) => `u${n}@a.example`),
    ),
  async words(conversation) {
    await read(
      conversation,
      many(10_000, (n) => `w${n.toString(36)}`),
    );
    await send(conversation, "a name");
  },
  async numbers(conversation) {
    await read(conversation, many(10_000, String));
    await send(conversation, "12345");
  },
  async quotes(conversation) {
    conversation.untrusted(many(10_000, (n) => `w${n.toString(36)}`));
    conversation.user("Sum it up");
    conversation.modelTurn();
  },
};
