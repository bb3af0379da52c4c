import { AsyncLocalStorage } from "node:async_hooks";
import { currentScope, type Scope } from "../../../instrumentation/src/scope.js";

// A stream or a background job may outlive the request or the call that started it. A queue's worker has an ended scope
// too, but may serve someone else, so a run belongs to an ended scope only if it started there in time.

const startScopes = new AsyncLocalStorage<Scope | undefined>();

/** Starts a run, and notes the scope that it belongs to. */
export function noteStart<Result>(start: () => Result): Result {
  const scope = currentScope();
  return startScopes.run(scope && belongsTo(scope) ? scope : undefined, start);
}

/** Whether the running graph belongs to `scope`, which is the current one. */
export function belongsTo(scope: Scope): boolean {
  return scope.request.open || scope.call?.finished === false || startScopes.getStore() === scope;
}
