import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import { mergeConfigs, type RunnableConfig } from "@langchain/core/runnables";
import { currentScope } from "../../../instrumentation/src/scope.js";
import type { RunningCall } from "../../../instrumentation/src/session/gated-call.js";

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

  /** Chat models call it too. */
  override handleLLMStart(): void {
    this.#modelRan = true;
    this.#running.distrust("hearsay");
  }

  override handleToolStart(): void {
    // A protected agent's tool runs in a call of its own.
    if (this.#modelRan && currentScope()?.call === this.#call) this.#running.distrust("source");
  }
}
