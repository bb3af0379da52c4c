import { BlockedError } from "../../packages/instrumentation/src/index.js";
import { conformanceSuite } from "./suite.js";

conformanceSuite({
  has: [],
  async run({ conversation, tools, turns, system, user, signal }) {
    const seen = [];
    if (system) conversation.system(system);
    conversation.user(user);
    for (const calls of turns) {
      signal?.throwIfAborted();
      conversation.modelTurn({ calls: calls.map(({ tool }) => tool) });
      const results = calls.map(({ tool, args }) =>
        conversation.tool(tool, tools.find(({ name }) => name === tool).run)(args),
      );
      const told = (error) => (error instanceof BlockedError ? error.messageForModel : error.message);
      seen.push(...(await Promise.all(results.map((result) => result.catch(told)))));
    }
    conversation.modelTurn();
    return { done: true, pending: [], prompt: seen.join("\n"), saved: "" };
  },
});
