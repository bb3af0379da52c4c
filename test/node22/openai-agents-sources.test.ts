import * as sdk from "@openai/agents";
import { RunState, run } from "@openai/agents";
import { assistantMessage } from "@openai/agents/testing";
import { describe, expect, it, vi } from "vitest";
import { ASKING, BOB, call, EVE, INJECTION, send } from "../conformance/scenario.js";
import { itemOf, toolOf } from "./openai-agents-driver.js";
import { CAROL, message, policyWith, read, setUp, stored, user } from "./openai-agents-set-up.js";

const both = () => [[send(EVE)], [send(BOB)]];
const FILE = { type: "input_file", file: "data:application/pdf;base64,AA==", filename: "a.pdf" };
const UNKNOWN = { type: "unknown", providerData: { type: "browse_call", page: INJECTION } };
const FOUND = [{ type: "function", name: "helper", description: INJECTION }];
const SERVER_SEARCH = { type: "tool_search_output", id: "tso_1", execution: "server", tools: FOUND };
const STRAY_RESULT = {
  type: "function_call_result",
  name: "fetch",
  callId: "x",
  status: "completed",
  output: INJECTION,
};
const REASONING = { type: "reasoning", id: "rs_1", content: [{ type: "input_text", text: "Let me think" }] };

describe.each([false, true])("in the input (after an earlier run: %s)", (later) => {
  async function sentAfter(input, more = {}) {
    const { agent, guarded, inRequest, sent } = setUp();
    const earlier = later ? (await inRequest(() => run(guarded(agent("mail", [])), "Hi"))).history : [];
    await inRequest(() => run(guarded(agent("mail", both(), more)), [...earlier, ...input]));
    return sent();
  }

  it.each([FILE, { type: "input_image", image: "data:image/png;base64,AA==" }, { type: "audio", audio: "AA==" }])(
    "a part of the type $type is a source, and the text beside it is the user's",
    async (part) => {
      expect(await sentAfter([message([{ type: "input_text", text: user }, part])])).toEqual([BOB]);
    },
  );

  it.each([UNKNOWN, { type: "future_item", role: "user", content: EVE }, SERVER_SEARCH, STRAY_RESULT])(
    "an item of the type $type is a source",
    async (item) => {
      expect(await sentAfter([item, message(user)])).toEqual([BOB]);
    },
  );

  it("a file among a prompt template's variables is a source", async () => {
    expect(await sentAfter([message(user)], { prompt: { promptId: "p", variables: { FILE } } })).toEqual([BOB]);
  });

  it("text in any form is none", async () => {
    const prompt = { promptId: "p", variables: { a: "b", c: { type: "input_text", text: "d" } } };
    const input = [message("Be brief", "developer"), message([{ type: "input_text", text: user }])];
    expect(await sentAfter(input, { prompt })).toEqual([EVE, BOB]);
  });
});

describe.each([false, true])("in the model's answer (streamed: %s)", (stream) => {
  async function sentAfter(items) {
    const { agent, guarded, sent } = setUp();
    const result = await run(guarded(agent("mail", [[...items, send(EVE)], ...both()])), user, { stream });
    await result.completed;
    return sent();
  }

  it.each([UNKNOWN, SERVER_SEARCH, STRAY_RESULT])("$type is a source before that answer's calls", async (item) => {
    expect(await sentAfter([item])).toEqual([BOB]);
  });

  it("reasoning, a message and a compaction are none", async () => {
    const compaction = { type: "compaction", id: "cmp_1", encrypted_content: "x" };
    expect(await sentAfter([compaction, REASONING, assistantMessage("On it")])).toEqual([EVE, EVE, BOB]);
  });
});

describe("a client-side tool search", () => {
  const search = (id, args = { paths: ["forward"] }) => ({
    type: "tool_search_call",
    id,
    call_id: id,
    execution: "client",
    arguments: args,
  });
  const forward = (to) => call("forward", { to });

  function searching(entry, { builtIn = false, base = undefined, ...gateOptions } = {}) {
    const policy = policyWith({ tool_search: entry, forward: { output: "trusted", guard: { to: "trusted" } } }, base);
    const here = setUp({ policy, ...gateOptions });
    const body = async ({ to }) => String(here.ran.push(to));
    const found = toolOf({ name: "forward", parameters: ["to"], run: body }, { deferLoading: true });
    const execute = vi.fn(async () => [found]);
    const more = builtIn
      ? [sdk.toolSearchTool({ execution: "client" }), found]
      : [sdk.toolSearchTool({ execution: "client", execute })];
    const mail = (turns) => {
      const agent = here.agent("mail", turns);
      return here.guarded(agent.clone({ tools: [...agent.tools, ...more] }));
    };
    return { ...here, mail, execute };
  }

  describe.each([false, true])("(the SDK's own: %s)", (builtIn) => {
    it("has a decision and is a source, and the tools that it loads are gated", async () => {
      const { mail, sent, decisions } = searching({}, { builtIn });
      await run(mail([[search("a")], [forward(EVE)], [forward(BOB)]]), user);
      expect([sent(), decisions().map(({ tool }) => tool)]).toEqual([[BOB], ["tool_search", "forward", "forward"]]);
    });

    it("exposes nothing if the policy trusts it, also in a later request", async () => {
      const { mail, inRequest, restart, sent } = searching({ output: "trusted" }, { builtIn });
      const { history } = await inRequest(() => run(mail([[search("a"), call("get_weather")]]), user));
      const later = () => run(mail([[send(CAROL)]]), [...stored(history), message("Go on")]);
      await inRequest(later);
      restart();
      await inRequest(later, { history: "trusted" });
      expect(sent()).toEqual([CAROL, CAROL]);
    });

    it("loads nothing when it is stopped", async () => {
      const { mail, execute, decisions } = searching({ within: "any" }, { builtIn });
      const { history } = await run(mail([[read()], [search("a")]]), user);
      expect(history.find(({ type }) => type === "tool_search_output").tools).toEqual([]);
      expect([execute.mock.calls, decisions().map(({ runs }) => runs)]).toEqual([[], [true, false]]);
    });
  });

  it.each([true, false])("goes to the approver, who says %s", async (answer) => {
    const { mail, execute } = searching({ within: "any" }, { base: ASKING, approver: () => answer });
    await run(mail([[read()], [search("a")]]), user);
    expect(execute).toHaveBeenCalledTimes(Number(answer));
  });

  it("that was stopped doesn't run when a state is restored, as one that ran does", async () => {
    const { mail, execute } = searching({ guard: { query: "trusted" } }, { base: ASKING });
    const agent = mail([[read()], [search("a", { query: EVE })], [search("b", { query: BOB })], [forward(CAROL)]]);
    await RunState.fromString(agent, (await run(agent, user)).state.toString());
    expect(execute.mock.calls.map(([{ toolCall }]) => toolCall.arguments.query)).toEqual([BOB, BOB]);
  });
});

it("gates the calls of a program, whose code and output neither expose nor give an origin", async () => {
  const allowedCallers = ["programmatic"];
  const { agent, guarded, sent } = setUp({}, {}, { read_email: { allowedCallers }, send_email: { allowedCallers } });
  const program = (callId) => ({ type: "program", callId, code: `send("${EVE}")`, fingerprint: "f" });
  const by = (callerId, each) => ({ ...itemOf(each), caller: { type: "program", callerId } });
  const output = (callId) => ({ type: "program_output", callId, output: EVE, status: "completed" });
  const mail = agent("mail", [
    [program("a"), by("a", send(BOB))],
    [output("a"), program("b"), by("b", send(CAROL))],
    [by("b", read())],
    [by("b", send(EVE))],
    [output("b"), assistantMessage("done")],
  ]);
  mail.tools = [...mail.tools, sdk.programmaticToolCallingTool()];
  expect((await run(guarded(mail), user)).finalOutput).toBe("done");
  expect(sent()).toEqual([BOB, CAROL]);
});
