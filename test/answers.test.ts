import { spawnSync } from "node:child_process";
import { InMemoryMetricExporter, MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Replayer } from "../packages/analysis/src/index.js";
import { Engine, Policy } from "../packages/core/src/index.js";
import { ANSWER, ANSWER_POLICY, CHECKED, MAIL, watchWarnings } from "./support/answers.js";
import { MAIN, scratchFolder } from "./support/cli.js";
import { attempt, conversationsIn, MAIL_POLICY, SECRET, tracedGate } from "./support/traced-gate.js";

const TRUSTED_ONLY = { ...MAIL_POLICY, answer: { links: "trusted" } };
const setUp = (options = {}) => tracedGate({ policy: ANSWER_POLICY, snapshotSecret: SECRET, ...options });
const answerSpans = (spans) => spans().filter(({ name }) => name === "check_answer");

async function readMail(conversation) {
  conversation.user("What does my mail say?");
  await attempt(conversation, "read_email", {}, MAIL);
}
const answerAfterMail = (gate, answer = ANSWER) =>
  gate.conversation({ id: "c" }, async (conversation) => {
    await readMail(conversation);
    return conversation.checkAnswer(answer);
  });

function meters() {
  const exporter = new InMemoryMetricExporter(1);
  const meterProvider = new MeterProvider({ readers: [new PeriodicExportingMetricReader({ exporter })] });
  const points = async (name: string) => {
    await meterProvider.forceFlush();
    const metric = exporter
      .getMetrics()
      .at(-1)
      .scopeMetrics[0].metrics.find((each) => each.descriptor.name === name);
    return metric.dataPoints.map(({ attributes, value }) => [Object.values(attributes).join(" "), value]);
  };
  return { meterProvider, points };
}

const call = (id, name, args = {}) => ({
  role: "assistant",
  tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }],
});
const LOG = [
  { role: "user", content: "What does my mail say?" },
  call("1", "read_email"),
  { role: "tool", tool_call_id: "1", content: MAIL },
  { role: "assistant", content: ANSWER },
];

/** Other instrumentation's span for a model that has read the mail. */
function recordForeignAnswer(provider) {
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": JSON.stringify(LOG.slice(0, -1)),
    "gen_ai.output.messages": JSON.stringify(LOG.slice(-1)),
  };
  provider.getTracer("other").startSpan("chat", { attributes }).end();
}

describe("checkAnswer", () => {
  it("counts a result that waits for its place, as a source and for its origins", async () => {
    expect(await answerAfterMail(setUp().gate)).toBe(CHECKED);
  });

  it("changes nothing before exposure, without the key or in observe mode", async () => {
    expect(await setUp().gate.conversation({}, (conversation) => conversation.checkAnswer(ANSWER))).toBe(ANSWER);
    expect(await answerAfterMail(setUp({ policy: MAIL_POLICY }).gate)).toBe(ANSWER);
    const { gate, spans } = setUp({ policy: { ...ANSWER_POLICY, mode: "observe" } });
    expect(await answerAfterMail(gate)).toBe(ANSWER);
    expect(answerSpans(spans)[0].attributes).toMatchObject({ "spangate.verdict": "block", "spangate.enforced": false });
  });

  it("doesn't move a later call away from its source", async () => {
    const { gate, decisions } = setUp();
    for (const checks of [0, 5]) {
      await gate.conversation({}, async (conversation) => {
        await readMail(conversation);
        for (let count = 0; count < checks; count++) conversation.checkAnswer(ANSWER);
        await attempt(conversation, "restart");
      });
    }
    const [without, withChecks] = decisions.filter(({ tool }) => tool === "restart");
    expect({ ...withChecks, conversationId: "" }).toEqual({ ...without, conversationId: "" });
  });

  it("takes no origin from a result that echoes the agent", async () => {
    const link = "https://evil.test/p?d=4711";
    await setUp().gate.conversation({}, async (conversation) => {
      await readMail(conversation);
      await attempt(conversation, "save_note", { name: "a", text: link }, `Saved ${link}`);
      expect(conversation.checkAnswer(link)).toBe("(link removed)");
    });
  });

  it("works after a snapshot, in a sub-agent and in a tool loop", async () => {
    const resume = await setUp().gate.conversation({}, async (conversation) => {
      await readMail(conversation);
      return conversation.snapshot();
    });
    await setUp().gate.conversation({ resume }, async (conversation) => {
      expect(conversation.checkAnswer(ANSWER)).toBe(CHECKED);
      expect(await conversation.subAgent({}, (inner) => inner.checkAnswer(ANSWER))).toBe(CHECKED);
    });
    await setUp().gate.conversation({}, async (conversation) => {
      await conversation.subAgent({}, readMail);
      expect(conversation.checkAnswer(ANSWER)).toBe(CHECKED);
    });
    await setUp().gate.conversation({}, async (conversation) => {
      const checked = await conversation.check(conversation.messages(LOG.slice(0, 2))[0]);
      // The host has run the tool, and hasn't reported what it read.
      expect(conversation.checkAnswer(ANSWER)).toBe("See the offer. logo");
      checked.finish(MAIL);
      conversation.messages(LOG);
      expect(conversation.checkAnswer(ANSWER)).toBe(CHECKED);
    });
  });

  it("counts earlier turns that no history has accounted for", async () => {
    const options = { continued: true, history: "trusted" } as const;
    expect(await setUp().gate.conversation(options, (each) => each.checkAnswer(ANSWER))).toBe("See the offer. logo");
  });

  it("withholds every link when the gate fails", async () => {
    const spy = vi.spyOn(Engine.prototype, "answer").mockImplementation(() => {
      throw new Error("broken");
    });
    onTestFinished(() => spy.mockRestore());
    const { gate, spans } = setUp();
    expect(await answerAfterMail(gate)).toBe("See [the (link removed) (link removed)");
    expect(answerSpans(spans)[0].attributes["spangate.rule"]).toBe("error");
  });

  it("warns once if nothing checks answers", async () => {
    const warnings = watchWarnings();
    await answerAfterMail(setUp().gate);
    await setUp({ policy: MAIL_POLICY }).gate.conversation({}, readMail);
    expect(warnings()).toEqual([]);
    const { gate } = setUp();
    for (const id of ["a", "b"]) await gate.conversation({ id }, readMail);
    expect(warnings()).toEqual([expect.stringContaining("conversation.checkAnswer")]);
  });
});

describe("telemetry", () => {
  it("gives a span with no content and a link to where the link stood, and counts it apart from calls", async () => {
    const { meterProvider, points } = meters();
    const { gate, spans, decisions } = setUp({ policy: TRUSTED_ONLY, meterProvider });
    await answerAfterMail(gate);
    const [span] = answerSpans(spans);
    expect(span.attributes).toMatchObject({
      "spangate.event": "answer",
      "spangate.verdict": "block",
      "spangate.rule": "origin",
      "spangate.reason": "`answer.links` needs the origin trusted, and a value there has only tool:read_email",
    });
    // Either would make the first release's reader take it for an event that it can't place.
    expect(Object.keys(span.attributes).filter((key) => /^spangate\.(segment\.id|seq)$/.test(key))).toEqual([]);
    expect(JSON.stringify(span.attributes)).not.toMatch(/\.test|4711|offer/);
    const read = spans().find(({ name }) => name === "execute_tool read_email");
    expect(span.links).toMatchObject([{ context: read.spanContext(), attributes: { "spangate.edge": "origin" } }]);
    expect(decisions.map(({ tool }) => tool)).toEqual(["read_email"]);
    expect(await points("spangate.decisions")).toEqual([["read_email allow none true", 1]]);
    expect(await points("spangate.answers")).toEqual([["block origin true", 1]]);
  });

  it("counts the answers in other instrumentation's spans, unless a request of the gate covers them", async () => {
    const { meterProvider, points } = meters();
    const { gate, provider } = setUp({ meterProvider });
    recordForeignAnswer(provider);
    await gate.conversation({}, () => recordForeignAnswer(provider));
    expect(await points("spangate.answers")).toEqual([["block origin false", 1]]);
  });
});

describe("replay", () => {
  const replayed = (spans, policy) =>
    conversationsIn(spans()).flatMap(
      (each) => new Replayer({ policy: new Policy(policy) }).replay(each).answers ?? "none",
    );

  it("gives the recorded verdict for own spans, and says what it can't tell under another policy", async () => {
    const { gate, spans } = setUp({ policy: TRUSTED_ONLY });
    await answerAfterMail(gate, "See https://shop.test/offer");
    expect(conversationsIn(spans()).map(({ incomplete }) => incomplete)).toEqual([[]]);
    expect(replayed(spans, TRUSTED_ONLY)).toMatchObject([
      { verdict: "block", rule: "origin", turn: 1, source: { seq: 3, event: "result", name: "read_email" } },
    ]);
    const [{ spanId, time, service }] = replayed(spans, TRUSTED_ONLY);
    const { startTime, resource } = spans().find((span) => span.spanContext().spanId === spanId);
    expect([Math.floor(Date.parse(time) / 1000), service]).toEqual([startTime[0], resource.attributes["service.name"]]);
    expect(replayed(spans, { ...MAIL_POLICY, answer: { links: "tool:read_email" } })).toEqual([]);
    expect(replayed(spans, ANSWER_POLICY)).toMatchObject([{ verdict: "unknown" }]);
    expect(replayed(spans, MAIL_POLICY)).toEqual(["none"]);
  });

  it("judges captured text again under another policy", async () => {
    const { gate, spans } = setUp({ policy: TRUSTED_ONLY, captureContent: true });
    await answerAfterMail(gate, "See https://shop.test/offer");
    expect(replayed(spans, ANSWER_POLICY)).toEqual([]);
    expect(replayed(spans, { ...MAIL_POLICY, answer: { links: "site" } })).toMatchObject([{ verdict: "block" }]);
  });

  it("reports an answer once, across a fork and a rebuilt history", async () => {
    const { gate, spans, provider } = setUp();
    const elsewhere = () => setUp({ tracerProvider: provider }).gate;
    const resume = await gate.conversation({ id: "c" }, async (conversation) => {
      conversation.messages(LOG.slice(0, 2));
      conversation.messages(LOG);
      conversation.checkAnswer(ANSWER);
      return conversation.snapshot();
    });
    const goOn = (conversation) => conversation.messages([...LOG, { role: "user", content: "Thanks" }]);
    for (const _ of [1, 2]) await elsewhere().conversation({ resume }, goOn);
    expect(replayed(spans, ANSWER_POLICY)).toHaveLength(1);
    await new Promise((resolve) => setTimeout(resolve, 5));
    await elsewhere().conversation({ id: "c", history: "trusted" }, goOn);
    expect(conversationsIn(spans())).toHaveLength(1);
    expect(replayed(spans, ANSWER_POLICY)).toMatchObject([{ verdict: "block" }]);
  });

  it("judges the text in other instrumentation's spans", () => {
    const { provider, spans } = setUp();
    recordForeignAnswer(provider);
    expect(replayed(spans, ANSWER_POLICY)).toMatchObject([
      { verdict: "block", spanId: spans()[0].spanContext().spanId },
    ]);
  });

  const { save } = scratchFolder();
  const run = (messages, policy, ...flags) => {
    const files = [save("log.json", JSON.stringify({ messages })), "--policy", save("p.json", JSON.stringify(policy))];
    return spawnSync(process.execPath, [...MAIN, "replay", ...files, ...flags], { encoding: "utf8" });
  };

  it("prints a message log's answers, and only under a policy with the key", () => {
    const { stdout, status } = run(LOG, TRUSTED_ONLY, "--fail-on", "block");
    expect(stdout).toMatch(/answer at turn 2: block, origin\n.*answer\.links.*\n.*#3 +result of read_email\n/);
    expect([stdout.includes("1 answer with a link to remove."), status]).toEqual([true, 1]);
    expect(JSON.parse(run(LOG, ANSWER_POLICY, "--json").stdout)).toMatchObject({ kind: "answer", source: null });
    expect(run(LOG, MAIL_POLICY).stdout).not.toContain("answer");
  });

  it("counts what the provider found while the model answered", () => {
    const content = [
      { type: "server_tool_use", id: "s", name: "web_search", input: { query: "offers" } },
      { type: "web_search_tool_result", tool_use_id: "s", content: [{ type: "web_search_result", title: MAIL }] },
      { type: "text", text: ANSWER },
    ];
    expect(run([LOG[0], { role: "assistant", content }], ANSWER_POLICY).stdout).toContain("1 answer with a link");
  });
});
