import type { LLMResult } from "@langchain/core/outputs";
import type { RunnableConfig } from "@langchain/core/runnables";
import { currentScope } from "../../../instrumentation/src/scope.js";
import type { RunningCall } from "../../../instrumentation/src/session/gated-call.js";
import { unknownBlocksOf } from "./blocks.js";
import { AIMessage, BaseCallbackHandler, mergeConfigs } from "./framework.js";
import { providerCallsOf } from "./provider-calls.js";

/** Notices a model or an unprotected agent inside a tool. Make it inside the call. */
export class InnerAgentWatch extends BaseCallbackHandler {
  override name = "spangate";
  // In the background, it would hear of them after the result was recorded.
  override awaitHandlers = true;
  readonly #running: RunningCall;
  readonly #call = currentScope()?.call;
  #modelRan = false;

  constructor(running: RunningCall) {
    super();
    this.#running = running;
  }

  addTo(config: RunnableConfig | undefined): RunnableConfig {
    return { ...config, callbacks: mergeConfigs({ callbacks: config?.callbacks }, { callbacks: [this] }).callbacks };
  }

  /** LangChain calls this for chat models too, since there is no `handleChatModelStart` here. */
  override handleLLMStart(): void {
    this.#modelRan = true;
    this.#running.distrust("hearsay");
  }

  /** A provider's own tool, such as a search, shows only in the answer. */
  override handleLLMEnd({ generations }: LLMResult): void {
    // A protected agent's model runs in a request of its own.
    if (currentScope()?.call !== this.#call) return;
    const answers = generations.flat().map((generation) => Object(generation).message);
    const readMore = (answer: AIMessage): boolean =>
      providerCallsOf(answer).length + unknownBlocksOf(answer, []).length > 0;
    if (answers.filter(AIMessage.isInstance).some(readMore)) this.#running.distrust("source");
  }

  override handleToolStart(): void {
    // A protected agent's tool runs in a call of its own.
    if (this.#modelRan && currentScope()?.call === this.#call) this.#running.distrust("source");
  }
}
