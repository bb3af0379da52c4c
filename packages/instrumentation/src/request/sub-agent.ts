import { type Content, readContent } from "../../../core/src/index.js";
import type { ConversationOptions } from "../settings/options.js";
import { ConversationState } from "../state/conversation-state.js";
import { type GateContext, Request, type Scope } from "./request.js";

/** Opens the request of an agent that runs in `scope`, in a conversation of its own that is tied to the one there. */
export function openSubAgent(gate: GateContext, scope: Scope, options: ConversationOptions): Request {
  const { request, call } = scope;
  const name = options.agent ?? "agent";
  if (call && !call.finished) call.distrust("hearsay");
  else {
    request.use((state) => {
      state.showHiddenSources();
      // Handing over is the parent's model turn, and what it has read by then is the sub-agent's to use.
      state.modelTurn(request, { handover: true });
    });
  }
  const inherit = (content: Content | undefined, reader: ConversationState): void => {
    if (call && !call.finished) call.distrust("source", reader);
    else request.input({ role: "agent", name, trust: "untrusted", content });
  };
  const ownId = options.id === request.id ? undefined : options.id;
  const hadTurns = (ownId !== undefined && gate.store.lend(ownId)) || options.continued || Boolean(options.resume);
  const state = request.use((outer) => {
    // A replay has to know that some of the plan's steps are in another conversation's spans.
    const unmarked = outer.engine.progress.plan && !call?.hearsay;
    if (unmarked) request.input({ role: "agent", name, trust: "trusted", content: readContent(null) });
    outer.changed();
    const id = ownId ?? `${outer.id}/${name}-${outer.segment.revision}`;
    const sharesGate = request.gate === gate;
    const { settings } = sharesGate ? outer : gate;
    return new ConversationState({ settings, id, parent: { state: outer, sharesGate, inherit } });
  });
  const lost = hadTurns ? "a sub-agent's earlier turns are not kept" : undefined;
  const opened = new Request(gate, { state, lost }, options, scope);
  opened.input({ role: "user", content: readContent(null) });
  return opened;
}
