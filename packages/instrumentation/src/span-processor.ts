import type { Attributes, Span } from "@opentelemetry/api";
import { ATTRIBUTE } from "../../core/src/index.js";
import type { ConversationOptions } from "./options.js";
import { currentScope, Request } from "./request.js";
import type { Settings } from "./settings.js";
import { shielded } from "./shielded.js";
import { ConversationStore } from "./state/conversation-store.js";

/** The shape of a span processor on both the 2.x and the 3.x SDK. */
export interface SpanProcessor {
  onStart(span: Span & { readonly attributes: Attributes }): void;
  onEnd(span: unknown): void;
  forceFlush(): Promise<void>;
  shutdown(): Promise<void>;
}

/**
 * Holds the live graphs. Wrappers call it directly and not through its hooks, which see nothing when a span is
 * unsampled and can't stop a tool.
 */
export class GateSpanProcessor implements SpanProcessor {
  readonly settings: Settings;
  readonly #store: ConversationStore;

  constructor(settings: Settings) {
    this.settings = settings;
    this.#store = new ConversationStore(settings);
  }

  /** A conversation that starts inside a tool is that tool's sub-agent, even if the tool doesn't wait for it. */
  openRequest(options: ConversationOptions): Request {
    const scope = currentScope();
    const inTool = scope?.call && (!scope.call.finished || scope.request.open);
    const parent = inTool && !options.detached ? scope : undefined;
    return new Request({ ...options, settings: this.settings, store: this.#store, parent });
  }

  /** Gives other instrumentation's spans the conversation's id, so that one search finds them all. */
  onStart(span: Span & { readonly attributes: Attributes }): void {
    shielded("marking a span", () => {
      const request = currentScope()?.request;
      if (request && span.attributes[ATTRIBUTE.conversationId] === undefined) {
        span.setAttribute(ATTRIBUTE.conversationId, request.id);
      }
    });
  }

  onEnd(): void {}

  async forceFlush(): Promise<void> {}

  /** The graphs outlive the provider: shutting tracing down must not change a verdict. */
  async shutdown(): Promise<void> {}
}
