import { type Conversation, GatedRun, gateOf, Place, type Target } from "../../../instrumentation/src/index.js";

/**
 * Finds the request that a run belongs to. A stream is returned before its run starts, so that request may have closed.
 * A worker pool also keeps the async context of a closed request, so a run joins one only if it was set up there.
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
   * The same for a `ToolLoopAgent`, which keeps one `onStart` for all its runs, so that they can only be counted. Call
   * the returned function once the run's settings are ready. The run then starts in that tick, or never.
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
