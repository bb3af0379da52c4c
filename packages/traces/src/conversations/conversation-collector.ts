import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";
import { Remarks } from "../foreign-spans/remarks.js";
import { fromReadableSpan } from "../spans/from-readable-span.js";
import type { GroupOptions } from "./group-options.js";
import { SpanGrouper } from "./span-grouper.js";
import type { StoredConversation } from "./stored-conversation.js";

/** `ExportResultCode`, spelled out so that reading traces loads no OpenTelemetry code. */
const SUCCESS = 0;
const FAILED = 1;

/**
 * A span exporter that rebuilds conversations inside the process, for tests and scripts. It keeps them until `reset`.
 *
 * ```ts
 * const collector = new ConversationCollector();
 * const provider = new NodeTracerProvider({ spanProcessors: [gate.spanProcessor, new SimpleSpanProcessor(collector)] });
 * // Run the agent, then:
 * await provider.forceFlush();
 * const summary = await analyze({ conversations: collector.conversations() });
 * ```
 */
export class ConversationCollector {
  readonly #options: GroupOptions;
  #grouper: SpanGrouper;

  constructor(options: GroupOptions = {}) {
    this.#options = options;
    this.#grouper = new SpanGrouper(options);
  }

  // The types name no SDK package, since an app may have either line of the SDK, or none.
  export(spans: readonly object[], done: (result: { code: 0 | 1; error?: Error }) => void): void {
    let error: Error | undefined;
    for (const span of spans) {
      try {
        this.#grouper.add(fromReadableSpan(span as ReadableSpan, "(in process)"));
        this.#grouper.readSpans();
      } catch (thrown) {
        // Telemetry trouble is reported to the SDK, never thrown at the app.
        error ??= thrown as Error;
      }
    }
    done(error ? { code: FAILED, error } : { code: SUCCESS });
  }

  /** The conversations in the spans exported so far. They can still be read after the provider has shut down. */
  conversations(): StoredConversation[] {
    return [...this.#grouper.conversations()];
  }

  /** What was left out of them, and why. */
  warnings(): string[] {
    const remarks = new Remarks();
    Array.from(this.#grouper.conversations(remarks));
    return remarks.warnings();
  }

  reset(): void {
    this.#grouper = new SpanGrouper(this.#options);
  }

  shutdown(): Promise<void> {
    return Promise.resolve();
  }
}
