import { type Conversation, GatedRun, gateOf, Place, type Target } from "../../../instrumentation/src/index.js";

/**
 * Finds the request that a run belongs to. `streamText` returns before its run starts, so the request may have closed
 * by then. But a pooled worker also keeps a closed request's async context, and may be serving someone else. So a run
 * joins a closed request only if it was set up inside it.
 */
export class Joiner {
  readonly #target: Target;
  /** How many runs of an agent each request has set up in this tick. */
  readonly #agentRuns = new WeakMap<Conversation, number>();

  constructor(target: Target) {
    this.#target = target;
  }

  /** Call this as a run is set up. When the run starts, call the returned function to join its request. */
  expect(): () => GatedRun {
    const target = this.#target;
    let expected = GatedRun.current(target)?.conversation;
    return () => {
      const place = Place.current();
      const wasSetUpHere = place && (this.#claimAgentRun(place.conversation) || place.conversation === expected);
      expected = undefined;
      if (wasSetUpHere) return GatedRun.current(target) ?? GatedRun.join(place.conversation);
      // After its request has closed, a run may have missed anything.
      return GatedRun.join(target, { continued: place?.gate === gateOf(target) });
    };
  }

  /**
   * Like `expect`, for a `ToolLoopAgent`. All its runs share one `onStart`, so they can't be told apart, only counted.
   * Call the returned function once the run's settings are ready: the run then starts in that tick, or never.
   */
  expectAgentRun(): () => void {
    const conversation = GatedRun.current(this.#target)?.conversation;
    return () => {
      if (!conversation) return;
      this.#agentRuns.set(conversation, (this.#agentRuns.get(conversation) ?? 0) + 1);
      setImmediate(() => this.#agentRuns.delete(conversation));
    };
  }

  #claimAgentRun(conversation: Conversation): boolean {
    const count = this.#agentRuns.get(conversation) ?? 0;
    if (count > 0) this.#agentRuns.set(conversation, count - 1);
    return count > 0;
  }
}
