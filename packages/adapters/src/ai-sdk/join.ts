import {
  currentScope,
  type Request,
  requestOf,
  Session,
  settingsOf,
  type Target,
} from "../../../instrumentation/src/index.js";

export interface Joined {
  readonly session: Session;
  /** The request, if the run opened it and no code is inside it. */
  readonly own?: Request;
}

/**
 * Finds the request that a run belongs to. A stream is returned before its run starts, so that request may have closed.
 * A pool's work has a closed request's scope too, so a run may join one only if it was set up there.
 */
export class Joiner {
  readonly #target: Target;
  /** How many runs of an agent each request has set up in this tick. */
  readonly #agentRuns = new WeakMap<Request, number>();

  constructor(target: Target) {
    this.#target = target;
  }

  /** Call it as a run is set up, and what it returns when that run starts. */
  expect(): () => Joined {
    let expected = requestOf(this.#target);
    return () => {
      const request = expected;
      expected = undefined;
      return this.#join(request);
    };
  }

  /**
   * An agent keeps one `onStart` for all its runs, so they are counted. Call what this returns once the run's settings
   * are ready: it then starts in that tick, or never.
   */
  expectAgentRun(): () => void {
    const request = requestOf(this.#target);
    return () => {
      if (!request) return;
      this.#agentRuns.set(request, (this.#agentRuns.get(request) ?? 0) + 1);
      setImmediate(() => this.#agentRuns.delete(request));
    };
  }

  #join(expected: Request | undefined): Joined {
    const target = this.#target;
    const scope = currentScope();
    const wasSetUpHere = scope && (this.#claimAgentRun(scope.request) || scope.request === expected);
    const request = requestOf(target) ?? (wasSetUpHere ? scope.request : undefined);
    if (!request) {
      // After its request has closed, a run may have missed anything.
      const session = new Session(target, { continued: scope?.request.settings === settingsOf(target) });
      return { session, own: session.request };
    }
    return { session: scope?.call && scope.request === request ? Session.ofSubAgent(scope) : Session.on(request) };
  }

  #claimAgentRun(request: Request): boolean {
    const count = this.#agentRuns.get(request) ?? 0;
    if (count > 0) this.#agentRuns.set(request, count - 1);
    return count > 0;
  }
}
