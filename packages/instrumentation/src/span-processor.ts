import type { Span } from "@opentelemetry/api";
import { report } from "./diagnostics/shielded.js";
import { Observer } from "./processor/observer.js";
import type { SdkSpan } from "./processor/sdk-span.js";
import type { GateContext } from "./request/request.js";
import { currentRequest } from "./request/scope.js";

/** The shape of a span processor on both the 2.x and the 3.x SDK. */
export interface SpanProcessor {
  onStart(span: Span): void;
  onEnding(span: Span): void;
  onEnd(span: unknown): void;
  forceFlush(): Promise<void>;
  shutdown(): Promise<void>;
}

/**
 * Observes other instrumentation's spans, in graphs of their own. The gate's own calls don't pass through it: a
 * processor sees nothing of an unsampled span, and can't stop a tool.
 */
export class GateSpanProcessor implements SpanProcessor {
  readonly #gate: GateContext;
  readonly #observer: Observer;

  /** @internal */
  constructor(gate: GateContext) {
    this.#gate = gate;
    this.#observer = new Observer(gate);
  }

  // These two run for every span of the app, so they catch for themselves and spare `shielded` its closure.

  onStart(span: Span): void {
    try {
      const started = span as SdkSpan;
      if (!this.#observer.takeOwn(started)) this.#observer.started(started, currentRequest(this.#gate));
    } catch (error) {
      report("observing a span failed", error);
    }
  }

  onEnding(span: Span): void {
    try {
      this.#observer.ending(span);
    } catch (error) {
      report("observing a span failed", error);
    }
  }

  onEnd(): void {}

  async forceFlush(): Promise<void> {}

  /** The graphs outlive the provider: shutting tracing down must not change a verdict. */
  async shutdown(): Promise<void> {}
}
