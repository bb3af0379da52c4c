import { type GatedTool, wrapTool } from "./call/wrap-tool.js";
import { type Conversation, converse } from "./conversation/conversation.js";
import { flushProviders } from "./flush.js";
import { currentRequest } from "./request/scope.js";
import type { ConversationOptions, GateOptions } from "./settings/options.js";
import { checkConversationOptions, type Settings, toSettings } from "./settings/settings.js";
import { GateSpanProcessor, type SpanProcessor } from "./span-processor.js";

/**
 * Makes a gate. One serves any number of conversations.
 *
 * ```ts
 * const gate = createGate({ policy: "policy.yaml" });
 * const provider = new NodeTracerProvider({ spanProcessors: [gate.spanProcessor, new BatchSpanProcessor(exporter)] });
 * ```
 *
 * @throws ConfigError if the policy is wrong.
 */
export function createGate(options: GateOptions): Gate {
  return new Gate(new GateSpanProcessor(toSettings(options)));
}

const gates = new WeakMap<Settings, Gate>();

/** @internal The gate that has these settings, for code that holds only one of its conversations. */
export function gateOf(settings: Settings): Gate | undefined {
  return gates.get(settings);
}

export class Gate {
  /** Add it to your tracer provider. Verdicts are the same without it. */
  readonly spanProcessor: SpanProcessor;
  /** @internal */
  readonly processor: GateSpanProcessor;

  /** @internal */
  constructor(processor: GateSpanProcessor) {
    this.spanProcessor = processor;
    this.processor = processor;
    gates.set(processor.settings, this);
  }

  /**
   * Runs one request of a conversation.
   *
   * ```ts
   * await gate.conversation({ id: chatId }, async (conversation) => {
   *   conversation.user(text);
   *   await conversation.tool("send_email", send)({ to, body });
   * });
   * ```
   */
  async conversation<Result>(
    options: ConversationOptions,
    work: (conversation: Conversation) => Result,
  ): Promise<Awaited<Result>> {
    checkConversationOptions(options);
    return await converse(this.processor.openRequest(options), work);
  }

  /** Exports the waiting spans and metrics. Await it before a serverless host freezes the process. It never rejects. */
  flush(): Promise<void> {
    const { metrics, tracerProvider } = this.processor.settings;
    return flushProviders([() => metrics.provider, tracerProvider]);
  }

  /**
   * Like `conversation.tool`, for a tool that is defined once: each call belongs to the conversation that it is made
   * in. Outside any open request, the gate can't know what the model has read, and counts that as a source.
   */
  tool<Parameters extends unknown[], Result>(
    name: string,
    tool: (...parameters: Parameters) => Result,
  ): GatedTool<Parameters, Result> {
    return wrapTool(name, tool, (options, run) => {
      const request = currentRequest(this.processor.settings);
      if (request) return request.call(options, run);
      return this.conversation({ continued: true }, (conversation) => {
        conversation.end();
        return conversation.request.call(options, run);
      });
    });
  }
}
