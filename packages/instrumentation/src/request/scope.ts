import { currentScope, type GateContext, hasEnded, type Request, type Scope } from "./request.js";

/** The innermost open request of a gate. A timer or a pool keeps the scope of whichever request started it. */
export function currentRequest(gate: GateContext): Request | undefined {
  const scope = scopeOf(gate);
  return scope && !hasEnded(scope) ? scope.request : undefined;
}

/** The innermost scope of a gate, which may have ended. */
export function scopeOf(gate: GateContext): Scope | undefined {
  let scope = currentScope();
  while (scope && scope.request.gate !== gate) scope = scope.outer;
  return scope;
}
