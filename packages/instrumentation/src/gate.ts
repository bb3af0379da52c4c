import { type Conversation, converse } from "./conversation/conversation.js";
import { applyMatchingPlan } from "./conversation/planning.js";
import { flushProviders } from "./flush.js";
import { currentScope, type GateContext, Request } from "./request/request.js";
import { currentRequest } from "./request/scope.js";
import { openSubAgent } from "./request/sub-agent.js";
import { type GatedTool, wrapTool } from "./request/wrap-tool.js";
import type { ConversationOptions, GateOptions } from "./settings/options.js";
import { checkConversationOptions, type Settings, toPolicy, toSettings } from "./settings/settings.js";
import { GateSpanProcessor, type SpanProcessor } from "./span-processor.js";
import { ConversationStore } from "./state/conversation-store.js";
import { ToolSchemas } from "./tool-schemas.js";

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
  return new Gate(toSettings(options));
}

/**
 * A gate for a process that lives for one event, and opens only snapshots that spangate itself stored. It takes
 * their seal's word that they are whole, since checking their shape would take longer than the rest of its work.
 */
export function createShortLivedGate(options: GateOptions): Gate {
  return new Gate({ ...toSettings(options), checksSnapshotShape: false, maxIdleConversations: 1 });
}

export class Gate {
  /** Add it to your tracer provider. Verdicts are the same without it. */
  readonly spanProcessor: SpanProcessor;
  /** @internal */
  settings: Settings;
  /** @internal */
  readonly toolSchemas = new ToolSchemas();
  /** @internal */
  readonly store: ConversationStore;
  /** @internal */
  readonly standingInputs: GateContext["standingInputs"] = new Map();

  /** @internal */
  constructor(settings: Settings) {
    this.settings = settings;
    this.store = new ConversationStore(this);
    this.spanProcessor = new GateSpanProcessor(this);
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
    return await converse(this.openRequest(options), work);
  }

  /**
   * Replaces the policy. A conversation comes under the new one at its next request, and keeps all that it has read. While
   * one of its requests is open, it stays under the old one.
   *
   * ```ts
   * process.on("SIGHUP", () => {
   *   try { gate.setPolicy("policy.yaml"); } catch (error) { log.error(error); }
   * });
   * ```
   *
   * @throws ConfigError if the policy is wrong, or guards an argument that a protected tool lacks. The old one then stays.
   */
  setPolicy(policy: GateOptions["policy"]): void {
    const next = toPolicy("setPolicy", policy);
    this.toolSchemas.check(next);
    if (next.hash !== this.settings.policy.hash) this.settings = { ...this.settings, policy: next };
  }

  /** Exports the waiting spans and metrics. Await it before a serverless host freezes the process. It never rejects. */
  flush(): Promise<void> {
    const { metrics, tracerProvider } = this.settings;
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
      const request = currentRequest(this);
      if (request) return request.execute(options, run);
      return this.conversation({ continued: true }, (conversation) => {
        conversation.end();
        return conversation.request.execute(options, run);
      });
    });
  }

  /** @internal A gate with the same settings and a memory of its own, for one conversation that its holder keeps or drops. */
  apart(): Gate {
    return new Gate({ ...this.settings, maxIdleConversations: 1 });
  }

  /** @internal A conversation that starts inside a tool is that tool's sub-agent, even if the tool doesn't wait for it. */
  openRequest(options: ConversationOptions): Request {
    const scope = currentScope();
    const inTool = scope?.call && (!scope.call.finished || scope.request.open);
    const inSubAgent = scope?.request.parent && scope.request.open;
    if (scope && (inTool || inSubAgent) && !options.detached) return openSubAgent(this, scope, options);
    const request = new Request(this, this.store.open(options), options);
    try {
      for (const inputs of this.standingInputs.values()) for (const input of inputs) request.inputOnce(input);
      applyMatchingPlan(request, { agent: options.agent, ...options.labels });
    } catch (error) {
      request.close({ error });
      throw error;
    }
    return request;
  }
}
