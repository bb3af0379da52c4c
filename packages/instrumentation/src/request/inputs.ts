import { type InputSpec, readContent, TEXT_SEPARATOR } from "../../../core/src/index.js";
import type { GatedCall } from "../call/gated-call.js";
import type { ConversationState } from "../state/conversation-state.js";
import type { RequestContext } from "../state/open-call.js";

/** An input that a conversation records once, however often it is shown. */
export interface KeyedInput extends InputSpec {
  readonly key: string;
}

/** Records an input under its real author. For a sub-agent, `call` is the one whose tool started it. */
export function recordInput(
  state: ConversationState,
  request: RequestContext,
  spec: InputSpec,
  call?: GatedCall,
): void {
  const { parent } = state;
  if (!parent && spec.role === "user") recordUserMessage(state, request, spec);
  else if (!parent || (spec.role !== "user" && spec.role !== "system")) state.input(request, spec);
  else {
    const mayRepeatSource = call?.mayPassSourceTo(state);
    if (mayRepeatSource) call?.showSource();
    // A sub-agent's user is its parent's model, whose words give no origin and carry the parent's exposure. That model
    // may have written part of the system message too. Only a running call's arguments show which part.
    const exposed = parent.state.engine.log.exposedByNextTurn;
    const byParent = spec.role === "user" || (exposed && (!call || call.finished || mayRepeatSource));
    const trust = exposed ? "untrusted" : "trusted";
    if (byParent) state.input(request, { role: "agent", name: "parent", trust, content: spec.content }, true);
    else state.input(request, spec);
  }
}

/** Records the user's own words as theirs, and what the message copies from the model's answers as the model's. */
function recordUserMessage(state: ConversationState, request: RequestContext, spec: InputSpec): void {
  const text = spec.content?.text ?? "";
  const own = state.modelWords.removeFrom(text);
  if (own === text) {
    state.input(request, spec);
    return;
  }
  const hasOwnWords = /[^\s\0]/.test(own);
  if (hasOwnWords) state.input(request, { ...spec, content: readContent(own.split(TEXT_SEPARATOR)) });
  // A word or two in common loses its origin, but is too little to count as a new source.
  if (!hasOwnWords || text.length - own.length >= 20)
    state.input(request, { role: "agent", name: "model", trust: "untrusted", content: spec.content });
  state.seen.note(text, state.engine.log.turns);
}
