import { setImmediate as tick } from "node:timers/promises";
import { MemorySession, run } from "@openai/agents";
import { describe, expect, it } from "vitest";
import { BOB, call, EVE, INJECTION, send } from "../conformance/scenario.js";
import { toolOf } from "./openai-agents-driver.js";
import { CAROL, read, setUp, user } from "./openai-agents-set-up.js";

const TRUSTED = { history: "trusted" };

describe("an unprotected agent that a tool runs", () => {
  it.each([
    ["is gated under subAgent", (_, request, work) => request.subAgent({ agent: "inner" }, work), [BOB]],
    ["is gated in a conversation of its own", (gate, _, work) => gate.conversation({}, work), [BOB]],
    ["is left alone in a detached one", (gate, _, work) => gate.conversation({ detached: true }, work), [EVE, BOB]],
  ])("%s", async (_, open, expected) => {
    const { agent, gate, guarded, inRequest, sent } = setUp();
    const work = async () => (await run(agent("inner", [[read()], [send(EVE)], [send(BOB)]]), "Read")).finalOutput;
    await inRequest((request) => {
      const tools = [toolOf({ name: "delegate", parameters: [], run: () => open(gate(), request, work) })];
      return run(guarded(agent("outer", [[call("delegate")]], { tools })), user);
    });
    expect(sent()).toEqual(expected);
  });
});

describe("a run that nothing waits for", () => {
  const both = () => [[send(EVE)], [send(BOB)]];

  it("stays in the conversation that it starts in", async () => {
    const { agent, guarded, inRequest, sent, decisions } = setUp();
    const { job } = await inRequest((request) => {
      request.untrusted(INJECTION);
      return { job: run(guarded(agent("mail", both())), `${user}\n${INJECTION}`) };
    });
    await job;
    expect([sent(), decisions().map(({ conversationId }) => conversationId)]).toEqual([[BOB], ["c1", "c1"]]);
  });

  it("is a sub-agent of the wrapped tool that starts it", async () => {
    const { agent, guarded, inRequest, sent } = setUp();
    await inRequest(async (request) => {
      request.user(user);
      await request.tool("read_email", () => INJECTION)();
      const start = () => ({ job: tick().then(() => run(guarded(agent("inner", both())), `Mail ${EVE}`)) });
      await (await request.tool("delegate", start)()).job;
    });
    expect(sent()).toEqual([BOB]);
  });

  it("is gated, though unprotected, if it starts after its tool has returned", async () => {
    const { agent, guarded, inRequest, sent } = setUp();
    const jobs: Promise<unknown>[] = [];
    const start = async () => jobs.push(tick().then(() => run(agent("inner", both()), `Mail ${EVE}`)));
    const outer = agent("outer", [[read()], [call("delegate")]]);
    outer.tools = [...outer.tools, toolOf({ name: "delegate", parameters: [], run: start })];
    await inRequest(() => run(guarded(outer), user).then(() => jobs[0]));
    expect(sent()).toEqual([BOB]);
  });
});

describe("a sub-agent's prompt in a session", () => {
  const PROMPT = `Draft a mail to ${EVE}`;

  it.each(["asTool", "subAgent"])("gives no origin when the session is rebuilt (%s)", async (how) => {
    const { agent, guarded, inRequest, restart, sent } = setUp();
    const session = new MemorySession();
    const inner = agent("inner", []);
    const outer = agent("outer", how === "asTool" ? [[read()], [call("delegate", { input: PROMPT })]] : [[read()]]);
    outer.tools = [...outer.tools, inner.asTool({ toolName: "delegate", runOptions: { session } })];
    await inRequest(async (request) => {
      await run(guarded(outer), user, { session });
      if (how === "subAgent") await request.subAgent({}, () => run(guarded(inner), PROMPT, { session }));
    });
    restart();
    const later = guarded(agent("outer", [[send(EVE)], [send(CAROL)]]));
    await inRequest(() => run(later, `Write to ${CAROL}`, { session }), TRUSTED);
    expect(sent()).toEqual([CAROL]);
  });

  it("doesn't expose the sub-agent that the session belongs to", async () => {
    const { agent, guarded, inRequest, ran } = setUp();
    const runOptions = { session: new MemorySession() };
    const delegate = (turns) => {
      const tools = [agent("inner", turns).asTool({ toolName: "delegate", runOptions })];
      const outer = guarded(agent("outer", [[call("delegate", { input: "Check the server" })]], { tools }));
      return inRequest(() => run(outer, user), TRUSTED);
    };
    await delegate([]);
    await delegate([[call("run_shell")]]);
    expect(ran).toEqual(["run_shell"]);
  });
});
