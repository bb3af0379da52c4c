import { BlockedError } from "../../../packages/instrumentation/src/index.js";
import type { Chat } from "../chat.js";
import { liveGate, runTool, toolLoop } from "../live.js";
import type { Way } from "../way.js";

export const wrappedTools = (chat: Chat) =>
  toolLoop(chat, (conversation, call) =>
    conversation
      .tool(call.tool, (_args) => runTool(call))(call.args)
      .catch((error) => {
        if (!(error instanceof BlockedError || call.error)) throw error;
      }),
  );

export const wrapper: Way = {
  name: "the wrapper",
  enforces: true,
  judge: (chat) => liveGate(chat).run(wrappedTools(chat)),
};
