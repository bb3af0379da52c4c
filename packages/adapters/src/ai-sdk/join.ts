import { type Conversation, GatedRun, gateOf, Place, type Target } from "../../../instrumentation/src/index.js";

export interface Joined {
  readonly gatedRun: GatedRun;
  /** The run opened a request of its own, which no code has entered yet. */
  readonly isAlone: boolean;
}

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

  /** Call it as a run is set up, and what it returns when that run starts. */
  expect(): () => Joined {
    let expected = GatedRun.current(this.#target)?.conversation;
    return () => {
      const conversation = expected;
      expected = undefined;
      return this.#join(conversation);
    };
  }

  /**
   * An agent keeps one `onStart` for all its runs, so they are counted. Call what this returns once the run's settings
   * are ready: it then starts in that tick, or never.
   */
  expectAgentRun(): () => void {
    const conversation = GatedRun.current(this.#target)?.conversation;
    return () => {
      if (!conversation) return;
      this.#agentRuns.set(conversation, (this.#agentRuns.get(conversation) ?? 0) + 1);
      setImmediate(() => this.#agentRuns.delete(conversation));
    };
  }

  #join(expected: Conversation | undefined): Joined {
    const target = this.#target;
    const place = Place.current();
    const wasSetUpHere = place && (this.#claimAgentRun(place.conversation) || place.conversation === expected);
    const gatedRun = GatedRun.current(target) ?? (wasSetUpHere ? GatedRun.current(place.conversation) : undefined);
    if (gatedRun)
      return { gatedRun: gatedRun.enclosingCall ? GatedRun.subAgent(gatedRun.gate) : gatedRun, isAlone: false };
    // After its request has closed, a run may have missed anything.
    return { gatedRun: GatedRun.join(target, { continued: place?.gate === gateOf(target) }), isAlone: true };
  }

  #claimAgentRun(conversation: Conversation): boolean {
    const count = this.#agentRuns.get(conversation) ?? 0;
    if (count > 0) this.#agentRuns.set(conversation, count - 1);
    return count > 0;
  }
}
