import { AsyncLocalStorage } from "node:async_hooks";
import { readContent } from "../../../core/src/index.js";
import type { Request } from "../../../instrumentation/src/request.js";
import { currentScope, type Scope } from "../../../instrumentation/src/scope.js";
import { isInput } from "./added-messages.js";
import { textOf } from "./blocks.js";
import type { BaseMessage } from "./framework.js";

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

/** A run that starts in an `ended` scope may have its prompt from what was read there, such as a model's task. */
export function distrustLatePrompt(request: Request, ended: Scope, prompt: readonly BaseMessage[]): void {
  // With no tool in between, the conversation's own record shows which text is untrusted.
  if (!ended.call && ended.request.id === request.id) return;
  if (!ended.request.use(({ engine }) => engine.transcript.exposedByNextTurn)) return;
  for (const text of prompt.filter(isInput).map(textOf)) {
    const content = readContent(text);
    request.inputOnce({ key: `late\n${text}`, role: "content", name: "earlier request", trust: "untrusted", content });
  }
}
