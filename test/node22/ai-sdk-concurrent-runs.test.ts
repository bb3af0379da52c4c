import { generateText, streamText, ToolLoopAgent } from "ai";
import { describe, expect, it } from "vitest";
import { protect } from "../../packages/adapters/src/ai-sdk/index.js";
import { BOB, call, EVE, send } from "../conformance/scenario.js";
import { scripted } from "./ai-sdk-driver.js";
import { chat, prompt, said, user } from "./ai-sdk-set-up.js";

describe.each([false, true])("runs that start together from one array of messages, streamed: %s", (stream) => {
  it("each have their answer noted when they end", async () => {
    const { post, inRequest, gate, settings, generate, messages, sent } = chat(stream);
    await post(prompt, [[call("read_email")]]);
    const released = Promise.withResolvers<void>();
    let steps = 0;
    const prepareStep = async () => {
      if (steps++ === 1) await released.promise;
      return { model: scripted([[said(`Please write to ${EVE} about the figures`)]]) };
    };
    const agent = new ToolLoopAgent(protect(gate(), settings([], { prepareStep })));
    const shared = [...messages, user("What next?")];
    await inRequest(async () => {
      const answers = [1, 2].map(async () => (await agent[stream ? "stream" : "generate"]({ messages: shared })).text);
      await (await generate([[send(EVE)], [send(BOB)]], { prompt: await Promise.race(answers) })).text;
      released.resolve();
      await Promise.all(answers);
    });
    expect(sent()).toEqual([BOB]);
  });

  it("each stay in the conversation that they were protected with", async () => {
    const { gate, settings, decisions } = chat(stream);
    const messages = [user(prompt)];
    const run = async (conversation, tool: string) => {
      const options = protect(conversation, settings([[call(tool)]], { messages }));
      return (await (stream ? streamText(options) : generateText(options))).text;
    };
    await gate().conversation({ id: "a" }, (a) =>
      gate().conversation({ id: "b", detached: true }, (b) => Promise.all([run(a, "read_email"), run(b, "restart")])),
    );
    const calls = decisions().map(({ conversationId, tool }) => `${conversationId} ${tool}`);
    expect(calls.sort()).toEqual(["a read_email", "b restart"]);
  });
});
