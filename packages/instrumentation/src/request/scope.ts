import { AsyncLocalStorage } from "node:async_hooks";
import type { LiveCall } from "../call/call.js";
import type { Settings } from "../settings/settings.js";
import type { Request } from "./request.js";

/** The request, and the tool call in it, that the running code belongs to. */
export interface Scope {
  readonly request: Request;
  readonly call?: LiveCall | undefined;
  outer?: Scope | undefined;
}

// Our own storage: OpenTelemetry's context works only once a host has registered a manager for it.
const scopes = new AsyncLocalStorage<Scope>();

export function currentScope(): Scope | undefined {
  return scopes.getStore();
}

/** The innermost open request of a gate. A timer or a pool keeps the scope of whichever request started it. */
export function currentRequest(settings: Settings): Request | undefined {
  const scope = scopeOf(settings);
  return scope && !hasEnded(scope) ? scope.request : undefined;
}

/** The innermost scope of a gate, which may have ended. */
export function scopeOf(settings: Settings): Scope | undefined {
  let scope = currentScope();
  while (scope && scope.request.settings !== settings) scope = scope.outer;
  return scope;
}

export function runInScope<Result>(request: Request, call: LiveCall | undefined, work: () => Result): Result {
  const outer = currentScope();
  if (!call) shorten(outer);
  return scopes.run({ request, call, outer }, work);
}

/** A job that starts the next would otherwise keep every earlier one in memory. One ended scope stands for a row. */
function shorten(scope: Scope | undefined): void {
  for (let at = scope; at; at = at.outer) {
    while (at.outer && hasEnded(at) && hasEnded(at.outer)) at.outer = at.outer.outer;
  }
}

/** Whether its request has closed, and its call, if it has one, has finished. */
export function hasEnded({ request, call }: Scope): boolean {
  return !request.open && call?.finished !== false;
}
