import { toPolicy } from "../../../packages/instrumentation/src/index.js";
import { memorySession } from "../../hook/memory-session.js";
import { type Program, start } from "../../hook/programs.js";
import { type Chat, withoutErrors } from "../chat.js";
import { resultText } from "../messages.js";
import type { Way } from "../way.js";

/** A hook is told of no plan, system prompt or document, and can't tell which calls the model made together. */
function asHooksSeeIt({ policy, requests }: Chat): Chat {
  return {
    policy,
    requests: requests.map(({ user, turns }) => ({ documents: [], user, turns: turns.flat().map((call) => [call]) })),
  };
}

export function hook(program: Program): Way {
  return {
    name: `the hook of ${program.name}`,
    enforces: true,
    fit: (chat) => asHooksSeeIt(program.failed ? chat : withoutErrors(chat)),
    async judge({ policy, requests }) {
      // The model's chats name no workspace, and neither does this folder, which is no whole path.
      const { send, run } = memorySession(program, toPolicy("the test", policy), "(nowhere)");
      send(start());
      return requests.flatMap(({ user, turns }) => {
        send(program.prompt(user));
        const decisions = turns.flat().map((call) => {
          const result = call.error ? String(call.result) : resultText(call);
          return run({ id: call.id, tool: call.tool, input: call.args }, result, call.error);
        });
        send(program.answered);
        return decisions;
      });
    },
  };
}
