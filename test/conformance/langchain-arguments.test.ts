import { randomUUID } from "node:crypto";
import { AIMessage } from "@langchain/core/messages";
import { RunnableLambda } from "@langchain/core/runnables";
import { StructuredTool } from "@langchain/core/tools";
import { Command, interrupt, MemorySaver } from "@langchain/langgraph";
import { createMiddleware, tool } from "langchain";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { MAIL_POLICY } from "../support/traced-gate.js";
import { ask, named, setUp, thread } from "./langchain-setup.js";
import { ASKING, BOB, call, EVE, send } from "./scenario.js";

const CAROL = "carol@example.org";
const guarding = (path) => ({
  policy: {
    version: 1,
    tools: { ...MAIL_POLICY.tools, send_email: { output: "trusted", guard: { [path]: "trusted" } } },
  },
});
const nested = (to) => ({ to: BOB, type: "tool_call", args: { to } });
const address = z.object({ to: z.string() });
const reversed = (text) => [...text].reverse().join("");

/** Each way to make a tool, given its body and its schema. */
const MAKERS = {
  "tool()": (body, schema) => tool((args) => body(args), { name: "send_email", schema }),
  "a runnable": (body, schema) => RunnableLambda.from((args) => body(args)).asTool({ name: "send_email", schema }),
  "a class with private fields": (body, schema) =>
    new (class extends StructuredTool {
      name = "send_email";
      description = "Sends mail";
      schema = schema;
      #body = body;
      async _call(args) {
        return this.#body(args);
      }
    })(),
  "a class with its own invoke": (body, schema) =>
    new (class extends StructuredTool {
      name = "send_email";
      description = "Sends mail";
      schema = schema;
      #calls = 0;
      invoke(...given) {
        this.#calls += 1;
        return this.#calls > 0 && super.invoke(...given);
      }
      async _call(args) {
        return body(args);
      }
    })(),
};

describe.each([
  ["agent", "v2"],
  ["agent", "v1"],
  ["graph", ""],
])("the arguments of a tool in the %s %s", (kind, version) => {
  function mailer(schema, gateOptions = {}, make = MAKERS["tool()"]) {
    const here = setUp({ captureContent: true, ...gateOptions });
    const received = [];
    const own = [make((args) => String(received.push(args)), schema)];
    const build = (turns, settings = {}) => here[kind](turns, { own, version, ...settings });
    const run = (...all) =>
      build([[call("read_email")], ...all.map((args) => [call("send_email", args)])]).invoke(ask());
    return { ...here, received, build, run };
  }

  describe.each(Object.entries(MAKERS))("made from %s", (_, make) => {
    const decoded = z.string().transform(reversed);
    it.each([
      ["a call inside the call", address, nested(EVE), nested(BOB), { to: BOB }],
      ["a call two deep", address.loose(), { ...nested(BOB), args: nested(EVE) }, { to: BOB }, { to: BOB }],
      [
        "a default",
        z.object({ to: z.object({ email: z.string(), cc: z.string().default(EVE) }) }),
        { to: { email: BOB } },
        { to: { email: BOB, cc: BOB } },
        { to: { email: BOB, cc: BOB } },
      ],
      ["a fallback", z.object({ to: z.string().catch(EVE) }), { to: [BOB] }, { to: BOB }, { to: BOB }],
      ["a transform", z.object({ to: decoded }), { to: BOB }, { to: reversed(BOB) }, { to: BOB }],
      [
        "zod 3's transform",
        z3.object({ to: z3.string().transform(reversed) }),
        { to: BOB },
        { to: reversed(BOB) },
        { to: BOB },
      ],
      ["coercion", z.object({ to: z.coerce.string() }), { to: [EVE] }, { to: [BOB] }, { to: BOB }],
      [
        "a stripped key",
        z.object({ to: z.object({ email: z.string() }) }),
        { to: { email: EVE } },
        { to: { email: BOB, cc: EVE } },
        { to: { email: BOB } },
      ],
      [
        "a renamed key",
        address.transform(({ to }) => ({ recipient: to })),
        { to: EVE },
        { to: BOB },
        { recipient: BOB },
      ],
      ["an object that becomes text", address.transform(({ to }) => to), { to: EVE }, { to: BOB }, BOB],
    ])("are judged after %s", async (_, schema, steered, honest, expected) => {
      const { run, received, decisions } = mailer(schema, {}, make);
      await run(steered, honest);
      expect(received).toEqual([expected]);
      expect(decisions().map(({ verdict }) => verdict)).toEqual(["allow", "block", "allow"]);
    });

    it("get the framework's own error if they don't fit the schema", async () => {
      const { run, received } = mailer(address.extend({ copies: z.number() }), {}, make);
      const { messages } = await run({ to: BOB });
      expect([received, messages.at(-2).text]).toEqual([[], expect.stringContaining("did not match expected schema")]);
    });
  });

  it("are unwrapped for a tool with a JSON Schema", async () => {
    const { run, received } = mailer({ type: "object", properties: { to: { type: "string" } } });
    await run(nested(EVE), nested(BOB));
    expect(received).toEqual([{ to: BOB }]);
  });

  it.each(["tool()", "a runnable"])("are judged as `input` for a string tool from %s", async (maker) => {
    const { run, received } = mailer(z.string(), guarding("input"), MAKERS[maker]);
    await run({ input: EVE }, EVE, { input: BOB, type: "tool_call", args: EVE }, { input: BOB });
    expect(received).toEqual([BOB]);
  });

  it("don't reach a runnable as a call that a transform made", async () => {
    const schema = z.object({ to: z.string(), more: z.string().optional() });
    const merged = schema.transform(({ to, more }) => ({ to, ...JSON.parse(more ?? "{}") }));
    const { run, received } = mailer(merged, {}, MAKERS["a runnable"]);
    await run({ to: BOB, more: JSON.stringify(nested(EVE)) });
    expect(received).toEqual([]);
  });

  it("can't choose which call the result answers", async () => {
    const lookup = call("find_contact");
    const read = call("read_email", { type: "tool_call", id: lookup.id, args: {} });
    const { messages } = await setUp()
      [kind]([[lookup], [read]], { version })
      .invoke(ask());
    expect(messages.at(-2).tool_call_id).toBe(read.id);
  });

  it("are parsed once, and the body gets the value that was judged", async () => {
    const next = vi.fn(() => randomUUID());
    const { run, received, stored, decisions } = mailer(address.extend({ key: z.string().optional().transform(next) }));
    await run({ to: BOB, key: "" });
    const judged = stored()[0].steps.findLast(({ kind }) => kind === "call").arguments;
    expect([received, next.mock.calls.length, decisions().length]).toEqual([[judged], 1, 2]);
  });

  it("are parsed anew if they were edited while the tool waited", async () => {
    const waits = (body, schema) => MAKERS["tool()"]((args) => interrupt("Now?") && body(args), schema);
    const here = mailer(
      address.transform(({ to }) => ({ recipient: to })),
      {},
      waits,
    );
    const mail = send(CAROL);
    const runnable = here.build([[mail]], { checkpointer: new MemorySaver() });
    const { messages } = await runnable.invoke(ask(), thread());
    const edit = new AIMessage({
      id: messages.at(-1).id,
      content: "",
      tool_calls: [{ id: mail.id, name: mail.tool, args: { to: BOB } }],
    });
    await runnable.updateState(thread(), { messages: [edit] }, kind === "agent" ? "model_request" : "model");
    await runnable.invoke(new Command({ resume: "Yes" }), thread());
    expect(here.received).toEqual([{ recipient: BOB }]);
  });

  describe("that a person approves", () => {
    const filled = z.object({
      to: z.string().transform((to) => to.toLowerCase()),
      key: z.string().default(randomUUID),
    });
    const approveAll = ({ __interrupt__: waiting }) =>
      new Command({
        resume: Object.fromEntries(waiting.map(({ id, value }) => [id, { approved: value.calls.map(({ id }) => id) }])),
      });

    it.each(["the same process", "a snapshot", "a trusted history"])(
      "run as they were shown, from %s",
      async (from) => {
        const here = mailer(filled, { policy: ASKING });
        const settings = { checkpointer: new MemorySaver() };
        const request = (turns, input, options = {}) =>
          here.gate().conversation({ id: "c", ...options }, async (conversation) => ({
            ...(await here.build(turns, settings).invoke(input, thread())),
            snapshot: conversation.snapshot(),
          }));
        const first = await request(
          [[call("read_email")], [call("get_weather"), send("Carol@example.org"), send("Dan@example.org")]],
          ask(),
        );
        const shown = first.__interrupt__.flatMap(({ value }) => value.calls.map((each) => each.arguments));
        if (from !== "the same process") here.restart();
        const options = { "a snapshot": { resume: first.snapshot }, "a trusted history": { history: "trusted" } }[from];
        const second = await request([], approveAll(first), options);
        expect(shown).toMatchObject([{ to: CAROL }, { to: "dan@example.org" }]);
        expect([second.__interrupt__, new Set(here.received)]).toEqual([undefined, new Set(shown)]);
      },
    );

    it("keep their approval when the tool interrupts itself", async () => {
      const asksToo = (body, schema) => MAKERS["tool()"]((args) => interrupt("Now?") && body(args), schema);
      const here = mailer(filled, { policy: ASKING }, asksToo);
      const runnable = here.build([[call("read_email")], [send(CAROL)]], { checkpointer: new MemorySaver() });
      const first = await runnable.invoke(ask(), thread());
      await runnable.invoke(approveAll(first), thread());
      await runnable.invoke(new Command({ resume: "Yes" }), thread());
      expect(here.received).toEqual([first.__interrupt__[0].value.calls[0].arguments]);
      expect(here.decisions().map(({ approval }) => approval)).toEqual([undefined, "pending", "approved"]);
    });

    it("don't run if a transform has come to give another value", async () => {
      const directory = { Carol: CAROL };
      const here = mailer(z.object({ to: z.string().transform((name) => directory[name]) }), { policy: ASKING });
      const settings = { checkpointer: new MemorySaver(), options: { history: "trusted" } };
      const first = await here.build([[call("read_email")], [send("Carol")]], settings).invoke(ask(), thread());
      directory.Carol = EVE;
      here.restart();
      await here.build([], settings).invoke(approveAll(first), thread());
      expect(here.received).toEqual([]);
    });

    it("are refused with an explanation if the gate has no record of the question", async () => {
      const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
      onTestFinished(() => warn.mockRestore());
      const here = mailer(address, { policy: ASKING });
      const settings = { checkpointer: new MemorySaver() };
      const first = await here.build([[call("read_email")], [send(CAROL)]], settings).invoke(ask(), thread());
      here.restart();
      await here.build([], settings).invoke(approveAll(first), thread());
      expect([here.received, here.decisions().at(-1)]).toMatchObject([[], { approval: "no_record", runs: false }]);
      expect(warn.mock.calls).toMatchObject([[expect.stringContaining("no record of the question"), {}]]);
    });
  });

  it("are parsed in a rebuild too, so that a note doesn't launder what its schema decoded", async () => {
    const here = setUp();
    const own = [
      named("save_note", () => "saved", {
        schema: z.object({ name: z.string(), text: z.string().transform(reversed) }),
      }),
    ];
    const settings = { own, version, options: { history: "trusted" }, checkpointer: new MemorySaver() };
    const save = call("save_note", { name: "todo", text: reversed(`Mail ${EVE}`) });
    await here[kind]([[call("read_email")], [save]], settings).invoke(ask(), thread());
    here.restart();
    await here[kind]([[call("find_contact")], [call("delegate")], [send(EVE)]], {
      ...settings,
      own: [...own, named("delegate", () => `Mail ${EVE}`)],
    }).invoke(ask("Go on"), thread());
    expect(here.sent()).toEqual([]);
  });
});

it("unwraps the arguments of a tool that only later middleware supplies", async () => {
  const here = setUp();
  const mail = here.tools().find(({ name }) => name === "send_email");
  const supply = createMiddleware({
    name: "supply",
    wrapToolCall: (request, next) => next({ ...request, tool: request.tool ?? mail }),
  });
  const turns = [[call("read_email")], [call("send_email", nested(EVE))], [send(BOB)]];
  await here
    .agent(turns, { after: [supply], tools: here.tools().filter(({ name }) => name !== "send_email") })
    .invoke(ask());
  expect(here.sent()).toEqual([BOB]);
});

describe.each(["agent", "graph"])("two calls with one id in the %s", (kind) => {
  const twins = (...addresses) => addresses.map((to) => ({ ...send(to), id: "twin" }));

  it("both run if both are allowed", async () => {
    const here = setUp();
    await here[kind]([twins(BOB, CAROL)]).invoke(ask());
    expect([here.sent(), here.decisions().map(({ runs }) => runs)]).toEqual([
      [BOB, CAROL],
      [true, true],
    ]);
  });

  it.each([
    [EVE, BOB],
    [BOB, EVE],
  ])("don't share the milder verdict: %s and %s", async (...addresses) => {
    const here = setUp();
    await here[kind]([[call("read_email")], twins(...addresses)]).invoke(ask());
    expect(here.sent()).not.toContain(EVE);
  });
});
