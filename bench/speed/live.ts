import { context, trace } from "@opentelemetry/api";
import { BatchSpanProcessor, type ReadableSpan, type SpanProcessor } from "@opentelemetry/sdk-trace-base";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import type { PolicyInput } from "../../packages/core/src/index.js";
import type * as spangate from "../../packages/instrumentation/src/index.js";
import { importBuilt } from "./built.js";
import { compare, type Work } from "./measure.js";

const { createGate } = await importBuilt<typeof spangate>("instrumentation/src/index.js");

export const POLICY = {
  version: 1,
  tools: { read_email: {}, send_email: { output: "trusted", guard: { to: "trusted" } } },
} as const;

const PROSE =
  "Thanks for the notes from Tuesday. The team agreed to move the launch by a week, and to ask for a review. ";

/** 1 KB of mail that no other call returns, with an address and a link. */
export function mailOf(n: number): string {
  return `From: sender${n}@vendor.example\nSee https://vendor.example/orders/${n}\n${PROSE.repeat(10)}`.slice(0, 1024);
}

const CALLS = 2000;
const CALLS_PER_CONVERSATION = 20;

function providerWith(
  processors: SpanProcessor[],
  onSpans: (spans: ReadableSpan[]) => void = () => {},
): NodeTracerProvider {
  const exporter = {
    export(spans: ReadableSpan[], done: (result: { code: number }) => void): void {
      onSpans(spans);
      done({ code: 0 });
    },
    shutdown: async () => {},
  };
  return new NodeTracerProvider({
    spanProcessors: [...processors, new BatchSpanProcessor(exporter, { maxQueueSize: 1e6 })],
  });
}

function gated(policy: PolicyInput, onSpans?: (spans: ReadableSpan[]) => void) {
  const gate = createGate({ policy, tracerProvider: { getTracer: (name) => provider.getTracer(name) } });
  const provider: NodeTracerProvider = providerWith([gate.spanProcessor], onSpans);
  return { gate, provider };
}

/** Reads and sends in turn. Every call returns 1 KB. */
async function makeCalls(conversation: spangate.Conversation, mails: readonly string[]): Promise<void> {
  for (const [n, mail] of mails.entries()) {
    await conversation.tool(
      n % 2 ? "send_email" : "read_email",
      (_: object) => mail,
    )(n % 2 ? { to: "ann@example.com" } : { id: n });
  }
}

let nextMail = 0;
const mails = (count: number): string[] => Array.from({ length: count }, () => mailOf(nextMail++));

/** The calls of a conversation, and the policy that judges them. */
export interface Workload {
  readonly policy: PolicyInput;
  /** Makes what the calls return, outside the timing. */
  results(count: number): string[];
  makeCalls(conversation: spangate.Conversation, results: readonly string[]): Promise<void>;
  /** What a call takes with no gate. */
  bareCall(): Promise<unknown>;
}

export const ONE_GUARD: Workload = { policy: POLICY, results: mails, makeCalls, bareCall: async () => {} };

/** A gated, recorded call, and the bare SDK making the spans that it made, with their attributes and links. */
export async function callAgainstBareSdk(workload = ONE_GUARD, calls = CALLS): Promise<number[]> {
  const { policy, bareCall } = workload;
  new NodeTracerProvider().register();
  const converse = (gate: spangate.Gate, results: readonly string[]): Promise<void> =>
    gate.conversation({}, async (conversation) => {
      conversation.user("Summarise my mail for ann@example.com");
      await workload.makeCalls(conversation, results);
      conversation.end();
    });
  const sample: ReadableSpan[] = [];
  const recording = gated(policy, (spans) => sample.push(...spans));
  await converse(recording.gate, workload.results(CALLS_PER_CONVERSATION));
  await recording.provider.forceFlush();

  const batches = (): string[][] =>
    Array.from({ length: calls / CALLS_PER_CONVERSATION }, () => workload.results(CALLS_PER_CONVERSATION));
  const live = gated(policy);
  const withGate: Work = () => {
    const all = batches();
    return async () => {
      for (const results of all) await converse(live.gate, results);
      await live.provider.forceFlush();
    };
  };
  const provider = providerWith([]);
  const tracer = provider.getTracer("bare");
  const request = sample.pop();
  const bare: Work = () => async () => {
    for (let n = 0; n < calls / CALLS_PER_CONVERSATION; n++) {
      const root = tracer.startSpan("invoke_agent", { attributes: request?.attributes });
      await context.with(trace.setSpan(context.active(), root), async () => {
        for (const { name, attributes, links } of sample) {
          const span = tracer.startSpan(name, { attributes, links });
          if (name.startsWith("execute_tool")) await context.with(trace.setSpan(context.active(), span), bareCall);
          span.end();
        }
      });
      root.end();
    }
    await provider.forceFlush();
  };
  return compare([withGate, bare], calls);
}

/** Calls in a conversation that has 100,000 events, and in conversations that have about 100. */
export async function lateAgainstEarlyCall(): Promise<number[]> {
  const { gate, provider } = gated(POLICY);
  const grow = (id: string, calls: number): Promise<void> =>
    gate.conversation({ id }, async (conversation) => {
      conversation.user("Summarise my mail for ann@example.com");
      await makeCalls(conversation, mails(calls));
    });
  // A call is three events: its model turn, itself and its result.
  await grow("long", 33_334);
  let conversations = 0;
  const calling =
    (idOf: () => Promise<string>): Work =>
    async () => {
      const jobs: [string, string[]][] = [];
      for (let n = 0; n < 50; n++) jobs.push([await idOf(), mails(10)]);
      await provider.forceFlush();
      return async () => {
        for (const [id, results] of jobs)
          await gate.conversation({ id }, (conversation) => makeCalls(conversation, results));
        await provider.forceFlush();
      };
    };
  const short = async (): Promise<string> => {
    const id = `short-${conversations++}`;
    await grow(id, 28);
    return id;
  };
  return compare([calling(async () => "long"), calling(short)], 500);
}
