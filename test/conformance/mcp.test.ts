import { afterAll, beforeAll, describe } from "vitest";
import { protect } from "../../packages/adapters/src/mcp/index.js";
import { type Connection, connect, text } from "./mcp-connect.js";
import { conformanceSuite } from "./suite.js";

describe.each(["1", "2"] as const)("the %s.x MCP SDK", (line) => {
  let client: Connection["client"];
  let serve: Connection["serve"];
  beforeAll(async () => {
    ({ client, serve } = await connect(line));
  });
  afterAll(() => client.close());

  conformanceSuite({
    has: line === "1" ? ["schemas", "streaming"] : ["schemas"],
    async run({ conversation, tools, turns, system, user, signal, stream }) {
      const mail = protect(conversation, client, { trusted: ["descriptions"] });
      await mail.listTools();
      if (system) conversation.system(system);
      conversation.user(user);

      // A server can't start a sub-agent of its client's, so the host runs that tool itself.
      const run = (name, args) => tools.find((tool) => tool.name === name).run(args);
      const perform = async ({ tool: name, args }) => {
        if (name === "delegate") return conversation.tool(name, (given) => run(name, given))(args);
        serve((name, args) => run(name, args).then(text));
        if (!stream) return mail.callTool({ name, arguments: args });
        for await (const { result } of mail.experimental.tasks.callToolStream({ name, arguments: args })) return result;
      };
      const seen = [];
      for (const calls of turns) {
        signal?.throwIfAborted();
        conversation.modelTurn({ calls: calls.map(({ tool }) => tool) });
        seen.push(...(await Promise.all(calls.map(perform))));
      }
      conversation.modelTurn();
      return { done: true, pending: [], prompt: JSON.stringify(seen), saved: "" };
    },
  });
});
