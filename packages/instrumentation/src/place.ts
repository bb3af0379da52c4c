import type { GatedCall } from "./call/gated-call.js";
import { Conversation } from "./conversation/conversation.js";
import type { Gate } from "./gate.js";
import { currentScope, hasEnded, type Scope } from "./request/request.js";
import { scopeOf } from "./request/scope.js";
import { conversationOf, gateOf, type Target } from "./target.js";

const places = new WeakMap<Scope, Place>();

/**
 * Where the running code is, as an adapter sees it: in which request, and in which of its tools. A timer or a queue's
 * worker keeps the place where it was started, even when it goes on to serve someone else.
 */
export class Place {
  readonly gate: Gate;
  readonly conversation: Conversation;
  readonly call: GatedCall | undefined;
  readonly #scope: Scope;

  private constructor(scope: Scope) {
    this.#scope = scope;
    this.conversation = conversationOf(scope.request);
    this.gate = gateOf(this.conversation);
    this.call = scope.call;
    places.set(scope, this);
  }

  /** The innermost place of the target's gate, or of any gate. One place is always the same object. */
  static current(target?: Target): Place | undefined {
    const scope = target ? scopeOf(gateOf(target)) : currentScope();
    return scope && (places.get(scope) ?? new Place(scope));
  }

  /** The gates in whose requests the running code is, innermost first. */
  static gates(): Gate[] {
    const gates: Gate[] = [];
    for (let scope = currentScope(); scope; scope = scope.outer) gates.push(gateOf(conversationOf(scope.request)));
    return gates;
  }

  /** Whether its request has closed, and its call, if it has one, has finished. */
  get ended(): boolean {
    return hasEnded(this.#scope);
  }

  /** Whether it is in any request of the target's conversation or its sub-agents. A gate has all its conversations. */
  isInConversationOf(target: Target): boolean {
    return !(target instanceof Conversation) || target.request.rootId === this.#scope.request.rootId;
  }

  /** Whether the target is one request, and this place is in it or in a sub-agent of it. */
  isInRequestOf(target: Target): boolean {
    return target instanceof Conversation && target.request.innermost() === this.#scope.request;
  }
}
