import { Conversation } from "../../../instrumentation/src/conversation.js";
import { currentRequest, currentScope, Request } from "../../../instrumentation/src/request.js";
import { Session, settingsOf, type Target } from "../../../instrumentation/src/session/session.js";

export interface Joined {
  readonly session: Session;
  /** The request, if the run opened it and no code is inside it. */
  readonly own?: Request;
  close(failure?: { error: unknown }): void;
}

/** Finds the request that a run belongs to. */
export class Joiner {
  readonly #target: Target;
  readonly #expected = new WeakMap<Request, number>();

  constructor(target: Target) {
    this.#target = target;
  }

  /** Notes that the open request is starting a run. `streamText` returns first, so it may have closed by `join`. */
  expect(): void {
    const request = currentRequest(settingsOf(this.#target));
    if (request) this.#expected.set(request, (this.#expected.get(request) ?? 0) + 1);
  }

  join(): Joined {
    const target = this.#target;
    const scope = currentScope();
    const request = target instanceof Conversation ? target.request.innermost() : this.#current();
    if (!request) {
      // After its request has closed, a run can't be told from the work of a pool, and may have missed anything.
      const session = new Session(target, { continued: scope?.request.settings === settingsOf(target) });
      return { session, own: session.request, close: (failure) => session.close(failure) };
    }
    if (!scope?.call || scope.request !== request) return { session: sessionOn(request), close: () => {} };
    const subAgent = new Request({ settings: request.settings, store: request.store, parent: scope });
    return { session: sessionOn(subAgent), close: (failure) => subAgent.close(failure) };
  }

  #current(): Request | undefined {
    const open = currentRequest(settingsOf(this.#target));
    const request = open ?? currentScope()?.request;
    const expected = (request && this.#expected.get(request)) ?? 0;
    if (!request || expected === 0) return open;
    this.#expected.set(request, expected - 1);
    return request;
  }
}

function sessionOn(request: Request): Session {
  return new Session(new Conversation(request));
}
