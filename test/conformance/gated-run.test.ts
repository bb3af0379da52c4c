import { BlockedError, checkTools, GatedRun } from "../../packages/instrumentation/src/index.js";
import { conformanceSuite } from "./suite.js";

// The smallest agent loop on the interface that adapters share. It shows the order in which they must call it.
conformanceSuite({
  has: ["approvals", "providerTools", "schemas"],
  trim(saved, summary) {
    const messages = JSON.parse(saved);
    const kept = messages.slice(messages.findLastIndex(({ calls }) => calls?.length > 0));
    return JSON.stringify(summary ? [{ role: "user", content: summary }, ...kept] : kept);
  },
  async run({ conversation, tools, turns, system, user, saved, approve, signal }) {
    const schemaOf = (names) => ({ properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])) });
    checkTools(
      conversation,
      tools.map(({ name, parameters }) => ({ name, schema: schemaOf(parameters) })),
    );
    const gatedRun = GatedRun.join(conversation);
    const messages = [...JSON.parse(saved ?? "[]"), ...(user ? [{ role: "user", content: user }] : [])];
    const prompt = () => gatedRun.prompt([...(system ? [{ role: "system", content: system }] : []), ...messages]);
    const pending = [];
    const perform = async (call, answer) => {
      const { run, appNeedsApproval } = tools.find(({ name }) => name === call.tool);
      const gated = gatedRun.call(call);
      if (answer !== undefined) gated.answer(answer);
      const next = await gated.screen();
      if (answer === undefined && (next === "ask" || (next === "run" && appNeedsApproval))) {
        gated.defer();
        return pending.push(call.id);
      }
      const result = await gated
        .execute(() => run(call.arguments))
        .then((content) => ({ outcome: "ok", content }))
        .catch((error) => ({
          outcome: "error",
          content: error instanceof BlockedError ? error.messageForModel : error.message,
        }));
      messages.push({ role: "tool", id: call.id, ...result, mark: gated.mark });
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
        if (providerResult)
          gatedRun.ranByProvider({ id, tool, arguments: args }, { outcome: "ok", content: providerResult });
        else calls.push({ id, tool, arguments: args });
      }
      gatedRun.modelTurn({ calls });
      messages.push({ role: "assistant", calls });
      await Promise.all(calls.map((call) => perform(call)));
      if (pending.length > 0) return end(false);
    }
    return end(true);
  },
});
