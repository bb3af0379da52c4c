import type { Span } from "@opentelemetry/api";
import { applyMatchingPlan } from "./conversation/planning.js";
import { shielded } from "./diagnostics/shielded.js";
import { Observer } from "./processor/observer.js";
import type { SdkSpan } from "./processor/sdk-span.js";
import { Request } from "./request/request.js";
import { currentRequest, currentScope } from "./request/scope.js";
import type { ConversationOptions } from "./settings/options.js";
import type { Settings } from "./settings/settings.js";
import { ConversationStore } from "./state/conversation-store.js";

/** The shape of a span processor on both the 2.x and the 3.x SDK. */
export interface SpanProcessor {
  onStart(span: Span): void;
  onEnding(span: Span): void;
  onEnd(span: unknown): void;
  forceFlush(): Promise<void>;
  shutdown(): Promise<void>;
}

/**
 * Holds the live graphs. Wrappers call it directly and not through its hooks, which see nothing when a span is
 * unsampled and can't stop a tool. The hooks serve other instrumentation's spans, in graphs of their own.
 */
export class GateSpanProcessor implements SpanProcessor {
  readonly settings: Settings;
  readonly #store: ConversationStore;
  readonly #observer: Observer;

  constructor(settings: Settings) {
    this.settings = settings;
    this.#store = new ConversationStore(settings);
    this.#observer = new Observer(settings);
  }

  /** A conversation that starts inside a tool is that tool's sub-agent, even if the tool doesn't wait for it. */
  openRequest(options: ConversationOptions): Request {
    const scope = currentScope();
    const inTool = scope?.call && (!scope.call.finished || scope.request.open);
    const inSubAgent = scope?.request.belongsToSubAgent && scope.request.open;
    const parent = (inTool || inSubAgent) && !options.detached ? scope : undefined;
    const request = new Request({ ...options, settings: this.settings, store: this.#store, parent });
    try {
      if (!parent) applyMatchingPlan(request, { agent: options.agent, ...options.labels });
    } catch (error) {
      request.close({ error });
      throw error;
    }
    return request;
  }

  onStart(span: Span): void {
    shielded("observing a span", () => this.#observer.started(span as SdkSpan, currentRequest(this.settings)));
  }

  onEnding(span: Span): void {
    shielded("observing a span", () => this.#observer.ending(span));
  }

  onEnd(): void {}

  async forceFlush(): Promise<void> {}

  /** The graphs outlive the provider: shutting tracing down must not change a verdict. */
  async shutdown(): Promise<void> {}
}
