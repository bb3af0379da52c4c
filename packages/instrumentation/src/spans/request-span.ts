import {
  type Attributes,
  type Context,
  context,
  type Span,
  SpanStatusCode,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { ATTRIBUTE } from "../../../core/src/index.js";
import { report, shielded } from "../diagnostics/shielded.js";
import type { ConversationOptions } from "../settings/options.js";
import { SCOPE_NAME, type Settings } from "../settings/settings.js";

/** The span around one request of a conversation, and the parent of its events' spans. */
export class RequestSpan {
  readonly #tracer: Tracer | undefined;
  readonly #span: Span | undefined;
  readonly #context: Context | undefined;

  constructor(settings: Settings, common: Attributes, { agent, labels }: ConversationOptions) {
    this.#tracer = shielded("getting a tracer", () => settings.tracerProvider().getTracer(SCOPE_NAME));
    const attributes: Attributes = Object.assign({}, common);
    attributes[ATTRIBUTE.event] = "request";
    // Set now, so that labels can't crowd it out.
    attributes[ATTRIBUTE.eventCount] = 0;
    attributes[ATTRIBUTE.operation] = "invoke_agent";
    if (agent !== undefined) attributes[ATTRIBUTE.agentName] = agent;
    for (const [name, value] of Object.entries(labels ?? {})) attributes[ATTRIBUTE.labelPrefix + name] = value;
    const span = shielded("starting a span", () =>
      this.#tracer?.startSpan(agent ? `invoke_agent ${agent}` : "invoke_agent", { attributes }),
    );
    this.#span = span;
    this.#context = span && shielded("reading the context", () => trace.setSpan(context.active(), span));
  }

  /** Starts an event's span under the active span if that is in this trace, else under the request's. */
  startChild(name: string, attributes: Attributes): Span | undefined {
    const active = context.active();
    const inTrace = trace.getSpanContext(active)?.traceId === this.#span?.spanContext().traceId;
    return this.#tracer?.startSpan(name, { attributes }, inTrace ? active : this.#context);
  }

  run<Result>(work: () => Result): Result {
    return runInSpan(this.#span, work);
  }

  end(eventCount: number, failure?: { error: unknown }): void {
    shielded("ending a span", () => {
      this.#span?.setAttribute(ATTRIBUTE.eventCount, eventCount);
      if (failure && this.#span) markFailed(this.#span, failure.error);
      this.#span?.end();
    });
  }
}

/** Runs `work` exactly once with the span active, whatever the context manager does. */
export function runInSpan<Result>(span: Span | undefined, work: () => Result): Result {
  if (!span) return work();
  let outcome: { value: Result } | { error: unknown } | undefined;
  const attempt = (): NonNullable<typeof outcome> => {
    try {
      outcome ??= { value: work() };
    } catch (error) {
      outcome = { error };
    }
    return outcome;
  };
  try {
    context.with(trace.setSpan(context.active(), span), attempt);
  } catch (error) {
    report("the context manager failed", error);
  }
  const settled = outcome ?? attempt();
  if ("error" in settled) throw settled.error;
  return settled.value;
}

/** Records only the error's class: its message and stack may quote content. */
export function markFailed(span: Span, error: unknown): void {
  span.setStatus({ code: SpanStatusCode.ERROR });
  span.setAttribute(ATTRIBUTE.errorType, error instanceof Error ? error.constructor.name : "_OTHER");
}
