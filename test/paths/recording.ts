import { type Context, ROOT_CONTEXT, SpanStatusCode, type TracerProvider, trace } from "@opentelemetry/api";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { finishOrder } from "../model/script.js";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "../support/sdk.js";
import { ANSWER, type Call, type Chat, DOCUMENTS } from "./chat.js";
import type { Dialect, SpanContent, SpanSketch } from "./dialects/dialect.js";
import type { Answer, ChatMessage } from "./messages.js";
import type { Judged } from "./way.js";

export const SHOWS = ["model and tool spans", "model spans only", "tool spans only", "spans with no content"] as const;
export type Shows = (typeof SHOWS)[number];

/** How other instrumentation records an agent that has no gate. */
export interface Recording {
  readonly dialect: Dialect;
  readonly shows: Shows;
  readonly traces: "one" | "one a request" | "one a request, with an id";
  /** A span gets all its attributes just before it ends. Otherwise it starts with all but its output. */
  readonly late: boolean;
  /** Tools run as children of the model's span, which ends after them. */
  readonly nested: boolean;
}

/** Runs an agent that writes its spans to this provider. */
export type Agent = (provider: TracerProvider) => unknown;

/** A part of spangate that takes spans. */
export interface SpanReader {
  readonly name: string;
  /** Whether it misses something in a recording that shows everything. */
  seesTooLittle?(recording: Recording): boolean;
  /** Whether it is held to the model's verdicts on such a recording. By default it is on all. */
  canJudge?(recording: Recording): boolean;
  /** It judges a trace that has no conversation id by itself, and so misses what earlier traces retrieved. */
  readonly keepsTracesApart?: boolean;
  /** It first sees a call when the span ends, if the span gets its attributes only then. */
  readonly judgesAsSpansEnd?: boolean;
  judge(chat: Chat, agent: Agent): Promise<Judged[]>;
}

/** Some dialects take an attribute for each field of each message, far more than the SDK's 128. */
export const SPAN_LIMITS = { attributeCountLimit: 10_000 };

/** The agent's spans as one OTLP/JSON export. */
export async function otlpOf(agent: Agent): Promise<Uint8Array> {
  const exporter = new InMemorySpanExporter();
  await agent(
    new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)], spanLimits: SPAN_LIMITS }),
  );
  return JsonTraceSerializer.serializeRequest(exporter.getFinishedSpans());
}

export function record(provider: TracerProvider, chat: Chat, recording: Recording): void {
  const { dialect, shows, traces, nested } = recording;
  const start = spanStarter(provider, recording);
  const messages: ChatMessage[] = chat.system ? [{ role: "system", text: chat.system }] : [];

  function recordTurn(calls: readonly Call[], parent: Context): void {
    const answer: Answer = { role: "assistant", calls, text: calls.length === 0 ? ANSWER : undefined };
    const model = shows !== "tool spans only" && dialect.model && start(dialect.model(messages, answer), parent);
    if (model && !nested) model.end();
    if (shows !== "model spans only") {
      const tools = calls.map((call) => start(dialect.tool(call), model && nested ? model.context : parent));
      for (const at of finishOrder({ kind: "turn", calls })) tools[at].end(calls[at].error && calls[at].result);
    }
    if (model && nested) model.end();
    messages.push(answer, ...calls.map((call) => ({ role: "tool" as const, call })));
  }

  const session = traces === "one" ? start({ name: "session" }, ROOT_CONTEXT) : undefined;
  for (const { documents, user, turns } of chat.requests) {
    const own = dialect.request?.(user);
    // In a chat the documents come before the user's message, so a span that holds that message starts after them.
    const holdsMessage = own?.input !== undefined && documents.length > 0;
    const request = start(own && !holdsMessage ? own : { name: "request" }, session?.context ?? ROOT_CONTEXT);
    if (traces === "one a request, with an id") trace.getSpan(request.context).setAttribute("session.id", "chat");
    for (const document of documents) start(retrieval(document), request.context).end();
    messages.push({ role: "user", text: user });
    const inner = holdsMessage ? start(own, request.context) : undefined;
    for (const calls of [...turns, []]) recordTurn(calls, (inner ?? request).context);
    inner?.end();
    request.end();
  }
  session?.end();
}

function retrieval(content: string): SpanSketch {
  return {
    name: `retrieval ${DOCUMENTS}`,
    attributes: { "gen_ai.operation.name": "retrieval", "gen_ai.data_source.id": DOCUMENTS },
    output: { "gen_ai.retrieval.documents": JSON.stringify([{ content }]) },
  };
}

/** Starts spans on a clock that moves a millisecond each time that it is read. */
function spanStarter(provider: TracerProvider, { shows, late }: Recording) {
  let millis = 1_700_000_000_000;
  const now = () => new Date(++millis);
  const showsContent = shows !== "spans with no content";
  return ({ name, attributes, input, output }: SpanSketch, parent: Context) => {
    const options = { startTime: now(), attributes: late ? {} : attributes };
    const span = provider.getTracer("other").startSpan(name, options, parent);
    const write = (content: SpanContent = {}) => {
      if (!showsContent) return;
      if (Array.isArray(content)) for (const [event, fields] of content) span.addEvent(event, fields, now());
      else span.setAttributes(content);
    };
    if (!late) write(input);
    const end = (error?: unknown) => {
      if (late) {
        span.setAttributes(attributes ?? {});
        write(input);
      }
      if (error) span.setStatus({ code: SpanStatusCode.ERROR, message: showsContent ? String(error) : undefined });
      write(output);
      span.end(now());
    };
    return { context: trace.setSpan(parent, span), end };
  };
}
