import { AsyncResource } from "node:async_hooks";
import { setTimeout as delay } from "node:timers/promises";
import { RunnablePassthrough } from "@langchain/core/runnables";
import { Command, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { createAgent, humanInTheLoopMiddleware } from "langchain";
import { describe, expect, it } from "vitest";
import { spangateMiddleware } from "../../packages/adapters/src/langchain/index.js";
import { ScriptedModel } from "./langchain-driver.js";
import { ask, named, setUp, thread } from "./langchain-setup.js";
import { ASKING, BOB, call, EVE, INJECTION, send } from "./scenario.js";

const TASK = `Mail ${EVE}`;
const both = () => [[send(EVE)], [send(BOB)]];
const drain = async (stream) => {
  for await (const _ of await stream);
};
/** Runs work later in the async context of now, as a queue's worker does. */
const contextOfNow = () => AsyncResource.bind((work) => work());
const reviewing = (tool) => humanInTheLoopMiddleware({ interruptOn: { [tool]: true } });
const decide = (type) => new Command({ resume: { decisions: [{ type }] } });

describe.each(["agent", "graph"])("in the %s", (kind) => {
  describe("a run that outlives its gate.conversation", () => {
    const question = () => ask(`Write to ${BOB} about this page:\n${INJECTION}`);
    const piped = async () => {
      const idle = new StateGraph(MessagesAnnotation).addNode("idle", () => ({})).addEdge(START, "idle");
      await drain(new RunnablePassthrough().pipe(idle.compile()).stream(ask()));
      return {};
    };
    const asSubgraph = (inner, wait = () => delay(5, {})) =>
      new StateGraph(MessagesAnnotation)
        .addNode("wait", wait)
        .addNode("inner", inner.graph ?? inner)
        .addEdge(START, "wait")
        .addEdge("wait", "inner")
        .compile();

    it.each([
      ["stream", (runnable) => runnable.stream(question())],
      ["stream with a thread id", (runnable) => runnable.stream(question(), thread())],
      ["streamEvents", (runnable) => runnable.streamEvents(question(), { version: "v2" })],
      ["version 3 of streamEvents", (runnable) => runnable.streamEvents(question(), { version: "v3" })],
      ["a parent graph's stream", (runnable) => asSubgraph(runnable).stream(question())],
      ["one that first pipes into another graph", (runnable) => asSubgraph(runnable, piped).stream(question())],
    ])("stays in it: %s", async (_, start) => {
      const here = setUp();
      const stream = await here.gate().conversation({ id: "c" }, (conversation) => {
        conversation.untrusted(INJECTION);
        return start(here[kind](both()));
      });
      await drain(stream);
      expect(here.sent()).toEqual([BOB]);
      expect(here.decisions().map(({ conversationId }) => conversationId)).toEqual(["c", "c"]);
    });

    it.each([
      ["gives its messages no origin if that was exposed", true, {}, []],
      ["is as any other if that wasn't exposed", false, {}, [EVE, BOB]],
      ["goes on with it if the thread has its id", true, thread("c"), [BOB]],
    ])("and starts only after it %s", async (_, exposed, config, sent) => {
      const here = setUp();
      const later = await here.gate().conversation({ id: "c" }, (conversation) => {
        conversation.user("Write to ann@example.com");
        if (exposed) conversation.untrusted(INJECTION);
        return contextOfNow();
      });
      const runnable = here[kind](both(), { systemPrompt: INJECTION });
      await later(() => runnable.invoke(question(), config));
      expect(here.sent()).toEqual(sent);
    });

    it("doesn't lend it to a worker that one of its nodes started", async () => {
      const here = setUp();
      const served = here[kind]([[call("read_email")], ...both()]);
      const contexts = [];
      const starting = new StateGraph(MessagesAnnotation)
        .addNode("start", () => void contexts.push(contextOfNow()))
        .addEdge(START, "start")
        .compile();
      await here.gate().conversation({ id: "c" }, (conversation) => {
        conversation.user(TASK);
        return starting.invoke(ask());
      });
      await contexts[0](() => served.invoke(ask(), thread("other")));
      expect(here.sent()).toEqual([BOB]);
      expect(here.decisions().map(({ conversationId }) => conversationId)).toEqual(["other", "other", "other"]);
    });

    it("and starts only after it gives no origin to a short task that its thread has had before", async () => {
      const here = setUp();
      const later = await here.gate().conversation({}, (conversation) => {
        conversation.untrusted(INJECTION);
        return contextOfNow();
      });
      const kept = { checkpointer: new MemorySaver() };
      for (const _ of [1, 2]) await later(() => here[kind]([[send(EVE)]], kept).invoke(ask(TASK), thread()));
      expect(here.decisions().map(({ runs }) => runs)).toEqual([false, false]);
    });
  });

  describe("a protected agent that its tool doesn't wait for", () => {
    const delegating = (here, first, body) =>
      here[kind]([[call(first)], [call("delegate")]], { own: [named("delegate", body)] }).invoke(ask(), thread());

    it.each([false, true])("is a sub-agent, inside gate.conversation: %s", async (inside) => {
      const here = setUp();
      const inner = here[kind](both());
      const run = async () => {
        const jobs = [];
        await delegating(here, "read_email", () => jobs.push((inner.graph ?? inner).invoke(ask(TASK), thread("job"))));
        await jobs[0];
      };
      await (inside ? here.gate().conversation({}, run) : run());
      expect(here.sent()).toEqual([BOB]);
    });

    it("is a sub-agent if the tool starts it in gate.conversation", async () => {
      const here = setUp();
      const jobs = [];
      const inner = here[kind](both(), { checkpointer: new MemorySaver() });
      const job = () => delay(20).then(() => inner.invoke(ask(TASK), thread("job")));
      await delegating(here, "read_email", () => jobs.push(here.gate().conversation({}, job)));
      await jobs[0];
      expect(here.sent()).toEqual([BOB]);
    });

    it.each([
      ["read_email", []],
      ["get_weather", [EVE, BOB]],
    ])("and that starts later has origins from its task only if no source came first: %s", async (first, sent) => {
      const here = setUp();
      const contexts = [];
      await delegating(here, first, () => contexts.push(contextOfNow()));
      await contexts[0](() => here[kind](both()).invoke(ask(TASK), thread("job")));
      expect(here.sent()).toEqual(sent);
    });
  });

  describe("an agent inside a tool that is interrupted", () => {
    const hosting = (here, inner, turns, options = {}) =>
      here[kind](turns, {
        own: [named("delegate", async () => (await inner.invoke(ask("Go"))) && TASK)],
        checkpointer: new MemorySaver(),
        ...options,
      });

    it.each([
      [true, [EVE]],
      [false, []],
    ])("gets a person's answer to the gate's question, if protected: %s", async (approves, sent) => {
      const here = setUp({ policy: ASKING });
      const asked = send(EVE);
      const outer = hosting(here, here[kind]([[asked]]), [[call("read_email")], [call("delegate")]]);
      await outer.invoke(ask(), thread());
      await outer.invoke(new Command({ resume: { approved: approves ? [asked.id] : [] } }), thread());
      expect(here.sent()).toEqual(sent);
    });

    it.each([
      ["its tool runs after the interrupt", "read_email", "approve", false, {}],
      ["that tool ends its run", "read_email", "approve", false, { returnDirect: true }],
      ["its tool ran before it, in another process", "get_weather", "reject", true, {}],
    ])("is a source if it isn't protected and %s", async (_, reviewed, decision, restart, more) => {
      const here = setUp();
      const inner = createAgent({
        model: new ScriptedModel([[call("read_email")], ...(restart ? [[call("get_weather")]] : [])]),
        tools: here.tools(named("read_email", () => INJECTION, more)),
        middleware: [reviewing(reviewed)],
      });
      const kept = { checkpointer: new MemorySaver(), options: { history: "trusted" } };
      await hosting(here, inner, [[call("delegate")]], kept).invoke(ask(), thread());
      if (restart) here.restart();
      await hosting(here, inner, both(), kept).invoke(decide(decision), thread());
      expect(here.sent()).toEqual([BOB]);
    });

    it("is no source for that, if protected", async () => {
      const here = setUp();
      const inner = here.agent([[send(BOB)], [call("run_shell")]], { before: [reviewing("send_email")] });
      const outer = hosting(here, inner, [[call("delegate")], [call("run_shell")]]);
      await outer.invoke(ask(), thread());
      await outer.invoke(decide("approve"), thread());
      expect(here.ran).toEqual([BOB, "run_shell", "run_shell"]);
      expect(here.stored().flatMap(({ incomplete }) => incomplete)).toEqual([]);
    });
  });
});

it("is a tool's sub-agent though another gate's conversation lies between them", async () => {
  const [here, other] = [setUp(), setUp()];
  const delegate = named("delegate", async () => {
    await other.gate().conversation({}, () => here.agent(both()).invoke(ask(TASK)));
    return "ok";
  });
  const outer = here.agent([[call("read_email")], [call("delegate")]], { own: [delegate] });
  await here.gate().conversation({}, () => outer.invoke(ask()));
  expect(here.sent()).toEqual([BOB]);
});

it.each([true, false])("keeps to its target in another conversation's tool, exposed: %s", async (exposed) => {
  const here = setUp();
  await here.gate().conversation({ id: "own" }, (own) => {
    own.untrusted(INJECTION);
    const middleware = [spangateMiddleware(own)];
    const agent = createAgent({ model: new ScriptedModel(both()), tools: here.tools(), middleware });
    return here.gate().conversation({ id: "other" }, (other) => {
      if (exposed) other.untrusted(INJECTION);
      return other.tool("delegate", () => agent.invoke(ask()))();
    });
  });
  expect(here.sent()).toEqual([BOB]);
});
