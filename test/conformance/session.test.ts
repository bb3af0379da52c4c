import type { LiveCall } from "../../packages/instrumentation/src/call/call.js";
import { checkTools } from "../../packages/instrumentation/src/check-tools.js";
import { BlockedError } from "../../packages/instrumentation/src/index.js";
import { currentScope } from "../../packages/instrumentation/src/request/scope.js";
import { Session } from "../../packages/instrumentation/src/session.js";
import { conformanceSuite } from "./suite.js";

// The smallest agent loop on the interface that adapters share. It shows the order in which they must call it.
conformanceSuite({
  has: ["approvals", "providerTools", "schemas"],
  trim(saved, summary) {
    const messages = JSON.parse(saved);
    const kept = messages.slice(messages.findLastIndex(({ calls }) => calls?.length > 0));
    return JSON.stringify(summary ? [{ role: "user", text: summary }, ...kept] : kept);
  },
  async run({ conversation, tools, turns, system, user, saved, approve, signal }) {
    const schemaOf = (names) => ({ properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])) });
    checkTools(
      conversation,
      tools.map(({ name, parameters }) => ({ name, schema: schemaOf(parameters) })),
    );
    const session = new Session(conversation);
    const messages = [...JSON.parse(saved ?? "[]"), ...(user ? [{ role: "user", text: user }] : [])];
    const prompt = () => session.prompt([...(system ? [{ role: "system", text: system }] : []), ...messages]);
    const pending = [];
    const perform = async (call, answer) => {
      const { run, appNeedsApproval } = tools.find(({ name }) => name === call.tool);
      const gated = session.call(call);
      if (answer !== undefined) gated.answer(answer);
      const next = await gated.screen();
      if (answer === undefined && (next === "ask" || (next === "run" && appNeedsApproval))) {
        gated.defer();
        return pending.push(call.id);
      }
      let running: LiveCall | undefined;
      const result = await gated
        .execute(() => {
          running = currentScope()?.call;
          return run(call.arguments);
        })
        .then((content) => ({ outcome: "ok", content }))
        .catch((error) => ({
          outcome: "error",
          content: error instanceof BlockedError ? error.messageForModel : error.message,
        }));
      messages.push({ role: "tool", id: call.id, ...result, mark: running?.mark });
    };
    const end = (done) => ({ done, pending, prompt: JSON.stringify(messages), saved: JSON.stringify(messages) });

    if (approve !== undefined) {
      prompt();
      const { calls } = messages.findLast(({ role }) => role === "assistant");
      for (const call of calls) if (!messages.some(({ id }) => id === call.id)) await perform(call, approve);
    }
    for (const turn of [...turns, []]) {
      signal?.throwIfAborted();
      prompt();
      const calls = [];
      for (const { id, tool, args, providerResult } of turn) {
        if (providerResult) session.ranByProvider({ id, tool, arguments: args, result: providerResult });
        else calls.push({ id, tool, arguments: args });
      }
      session.modelTurn({ calls });
      messages.push({ role: "assistant", calls });
      await Promise.all(calls.map((call) => perform(call)));
      if (pending.length > 0) return end(false);
    }
    return end(true);
  },
});
