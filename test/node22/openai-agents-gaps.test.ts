import {
  handoff,
  MemorySession,
  OpenAIChatCompletionsModel,
  OpenAIResponsesModel,
  RunState,
  run,
} from "@openai/agents";
import { assistantMessage } from "@openai/agents/testing";
import { removeAllTools } from "@openai/agents-core/extensions";
import { describe, expect, it } from "vitest";
import { BOB, call, EVE, INJECTION, send } from "../conformance/scenario.js";
import { message, read, setUp, stored, user } from "./openai-agents-set-up.js";

const TRUSTED = { history: "trusted" };
const toSecond = () => call("transfer_to_second");
const steered = () => [[read()], [assistantMessage(INJECTION), toSecond()]];
const both = () => [[send(EVE)], [send(BOB)]];

function withFilter(inputFilter = removeAllTools) {
  const here = setUp({}, { get_weather: { appNeedsApproval: true } });
  const team = (first, second = [], more = {}) =>
    here.guarded(
      here.agent("first", first, { handoffs: [handoff(here.agent("second", second, more), { inputFilter })] }),
    );
  const goOn = (turns, { history = [], session = undefined }, options = TRUSTED) =>
    here.inRequest(() => run(team(turns), [...stored(history), message("Go on")], { session }), options);
  return { ...here, team, goOn };
}

describe("a source that a handoff's filter removed", () => {
  it.each(["trusted", "complete"])("still exposes a rebuild from a %s history", async (history) => {
    const { team, goOn, inRequest, restart, sent } = withFilter();
    const result = await inRequest(() => run(team(steered()), user));
    restart();
    await goOn(both(), result, { history });
    expect(sent()).toEqual([BOB]);
  });

  it.each([
    ["an answer", steered(), [], {}],
    ["a tool's result", [[read(), toSecond()]], [[call("restart")]], { toolUseBehavior: "stop_on_first_tool" }],
  ])("still exposes a rebuild from a session that ends with %s", async (_, first, second, more) => {
    const { team, goOn, inRequest, restart, sent } = withFilter();
    const session = new MemorySession();
    await inRequest(() => run(team(first, second, more), user, { session }));
    restart();
    await goOn(both(), { session });
    expect(sent()).toEqual([BOB]);
  });

  it("still exposes a rebuild from a session that a streamed run wrote", async () => {
    const { team, goOn, inRequest, restart, sent } = withFilter();
    const session = new MemorySession();
    await inRequest(async () => (await run(team(steered()), user, { session, stream: true })).completed);
    restart();
    await goOn(both(), { session });
    expect(sent()).toEqual([BOB]);
  });

  it("still exposes a state that is resumed elsewhere, and the session that it goes on to write", async () => {
    const { team, goOn, inRequest, restart, sent } = withFilter();
    const session = new MemorySession();
    const waiting = team([[read()], [toSecond()]], [[call("get_weather")]]);
    const saved = (await inRequest(() => run(waiting, user, { session }))).state.toString();
    restart();
    const later = team([], both());
    const state = await RunState.fromString(later, saved);
    state.approve(state.getInterruptions()[0]);
    await inRequest(() => run(later, state, { session }), TRUSTED);
    restart();
    await goOn(both(), { session });
    expect(sent()).toEqual([BOB, BOB]);
  });

  it("still exposes a replica that catches up", async () => {
    const { team, goOn, inRequest, restart, sent } = withFilter();
    const [{ history }, resume] = await inRequest(async (request) => [await run(team([]), user), request.snapshot()]);
    const result = await goOn(steered(), { history });
    restart();
    await goOn(both(), result, { ...TRUSTED, resume });
    expect(sent()).toEqual([BOB]);
  });

  it("may be a file", async () => {
    const { team, goOn, inRequest, restart, sent } = withFilter((data) => ({ ...data, inputHistory: user }));
    const parts = [
      { type: "input_text", text: user },
      { type: "input_file", file: "data:text/plain;base64,AA==" },
    ];
    const result = await inRequest(() => run(team([[assistantMessage(INJECTION), toSecond()]]), [message(parts)]));
    restart();
    await goOn(both(), result);
    expect(sent()).toEqual([BOB]);
  });

  it.each([OpenAIResponsesModel, OpenAIChatCompletionsModel])("leaves no mark in a request of %o", async (Model) => {
    const { agent, team } = withFilter();
    const { history } = await run(team(steered(), [[call("find_contact")]]), user);
    const bodies = [];
    const create = (body) => Promise.reject(new Error(String(bodies.push(JSON.stringify(body)))));
    const model = new Model({ responses: { create }, chat: { completions: { create } } }, "none");
    await run(agent("plain", [], { model }), history).catch(() => {});
    expect(JSON.stringify(history)).toContain("spangate");
    expect(bodies).toEqual([expect.not.stringContaining("spangate")]);
  });
});

describe("lookups keep their origins after a handoff's filter", () => {
  const lookUp = () => [[call("find_contact")], [send("ann@example.com")]];

  it("in the process that saw the turns", async () => {
    const { team, goOn, inRequest, sent } = withFilter();
    await goOn(lookUp(), await inRequest(() => run(team(steered()), user)));
    expect(sent()).toEqual(["ann@example.com"]);
  });

  it("in a process that has the snapshot", async () => {
    const { team, goOn, inRequest, restart, sent } = withFilter();
    const [result, resume] = await inRequest(async (request) => [await run(team(steered()), user), request.snapshot()]);
    restart();
    await goOn(lookUp(), result, { resume });
    expect(sent()).toEqual(["ann@example.com"]);
  });

  it("in a session that still has the removed turns", async () => {
    const { team, goOn, inRequest, restart, sent } = withFilter();
    const session = new MemorySession();
    await inRequest(() => run(team([[read()]]), user, { session }));
    await goOn([[toSecond()]], { session });
    restart();
    await goOn(lookUp(), { session });
    expect(sent()).toEqual(["ann@example.com"]);
  });
});

it("isn't exposed by a filter that removed no source", async () => {
  const { team, goOn, inRequest, restart, ran } = withFilter();
  const result = await inRequest(() => run(team([[call("find_contact")], [toSecond()]]), user));
  restart();
  await goOn([[call("run_shell")]], result);
  expect(ran).toEqual(["find_contact", "run_shell"]);
});
