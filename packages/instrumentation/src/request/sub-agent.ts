import { type Content, readContent } from "../../../core/src/index.js";
import type { ConversationOptions } from "../settings/options.js";
import type { Settings } from "../settings/settings.js";
import { LiveConversation } from "../state/conversation-state.js";
import type { ConversationStore, Opened } from "../state/conversation-store.js";
import type { Scope } from "./scope.js";

/** Starts the conversation of an agent that runs in `scope`, and ties it to the conversation there. */
export function openSubAgent(
  settings: Settings,
  store: ConversationStore,
  scope: Scope,
  options: ConversationOptions,
): Opened {
  const { request, call } = scope;
  const name = options.agent ?? "agent";
  if (call && !call.finished) call.hearsay = true;
  else {
    request.use((live) => live.showHiddenSources());
    // Handing over is the parent's model turn, and what it has read by then is the sub-agent's to use.
    request.modelTurn({});
  }
  const inherit = (content: Content | undefined, reader: LiveConversation): void => {
    if (call && !call.finished) call.taint(reader);
    else request.input({ role: "agent", name, trust: "untrusted", content });
  };
  const ownId = options.id === request.id ? undefined : options.id;
  const hadTurns = (ownId !== undefined && store.lend(ownId)) || options.continued || Boolean(options.resume);
  return request.use((live) => {
    // A replay has to know that some of the plan's steps are in another conversation's spans.
    const unmarked = live.engine.progress.plan && !call?.hearsay;
    if (unmarked) request.input({ role: "agent", name, trust: "trusted", content: readContent(null) });
    live.changed();
    const id = ownId ?? `${live.id}/${name}-${live.segment.revision}`;
    return {
      live: new LiveConversation({ settings, id, parent: { live, inherit } }),
      lost: hadTurns ? "a sub-agent's earlier turns are not kept" : undefined,
    };
  });
}
