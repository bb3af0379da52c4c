import { InMemoryMetricExporter, MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { expect, it } from "vitest";
import { ATTRIBUTE, ConfigError, Policy } from "../packages/core/src/index.js";
import { GatedRun } from "../packages/instrumentation/src/index.js";
import { attempt, MAIL_POLICY, SECRET, tracedGate } from "./support/traced-gate.js";

const [ANN, BOB, EVE] = ["ann@example.com", "bob@example.com", "eve@evil.test"];
const withTools = (tools) => ({ ...MAIL_POLICY, tools: { ...MAIL_POLICY.tools, ...tools } });
const STRICT = withTools({ find_contact: {} });
const id = "c";

const lookUp = (conversation) => {
  conversation.user(`Write to ${BOB}`);
  return attempt(conversation, "find_contact", {}, ANN);
};
const mail = (to) => (conversation) => attempt(conversation, "send_email", { to });

function paused() {
  let go = () => {};
  const until = new Promise<void>((resolve) => {
    go = resolve;
  });
  return { until, go };
}

it.each([{ version: 1, tools: { send_email: { gaurd: {} } } }, "no-such-file.yaml", null])(
  "keeps the old policy when given %j",
  async (policy) => {
    const { gate } = tracedGate();
    await gate.conversation({ id }, (conversation) => attempt(conversation, "read_email", {}, EVE));
    expect(() => gate.setPolicy(policy)).toThrow(ConfigError);
    expect(await gate.conversation({ id }, mail(EVE))).toBe("origin");
  },
);

it("withdraws trust with no snapshotSecret, and doesn't give it back with the old policy", async () => {
  const { gate } = tracedGate();
  await gate.conversation({ id }, lookUp);
  gate.setPolicy(STRICT);
  expect([await gate.conversation({ id }, mail(ANN)), await gate.conversation({ id }, mail(BOB))]).toEqual([
    "origin",
    "ran",
  ]);
  gate.setPolicy(MAIL_POLICY);
  expect(await gate.conversation({ id }, mail(ANN))).toBe("origin");
});

it("applies to a conversation in memory that is also given its snapshot", async () => {
  const { gate } = tracedGate({ snapshotSecret: SECRET });
  const resume = await gate.conversation({ id }, (conversation) =>
    lookUp(conversation).then(() => conversation.snapshot()),
  );
  gate.setPolicy(STRICT);
  expect(await gate.conversation({ id, resume }, mail(ANN))).toBe("origin");
  expect(await gate.conversation({ id, resume }, ({ lost }) => lost)).toBeUndefined();
});

it("keeps an open request, its sub-agents and a request that overlaps it under one policy", async () => {
  const { gate, spans } = tracedGate();
  const hashes = () => [...new Set(spans().map(({ attributes }) => attributes[ATTRIBUTE.policyHash]))];
  await gate.conversation({ id }, async (conversation) => {
    await lookUp(conversation);
    gate.setPolicy(STRICT);
    expect(await conversation.subAgent({}, mail(ANN))).toBe("ran");
    expect(await gate.conversation({ id, detached: true }, mail(ANN))).toBe("ran");
  });
  expect(hashes()).toEqual([new Policy(MAIL_POLICY).hash]);
  expect(await gate.conversation({ id }, mail(ANN))).toBe("origin");
  expect(hashes()).toEqual([new Policy(MAIL_POLICY).hash, new Policy(STRICT).hash]);
});

it("isn't held up by a tool that outlives its request, and records that tool's result", async () => {
  const { gate } = tracedGate();
  const { until, go } = paused();
  const { reading } = await gate.conversation({ id }, (conversation) => ({
    reading: attempt(
      conversation,
      "read_email",
      {},
      until.then(() => EVE),
    ),
  }));
  gate.setPolicy(withTools({ get_weather: { guard: { city: { from: "user", always: true } } } }));
  expect(await gate.conversation({ id }, (each) => attempt(each, "get_weather", { city: "Oslo" }))).toBe("origin");
  go();
  await reading;
  expect(await gate.conversation({ id }, mail(EVE))).toBe("origin");
});

it("gives no origin from a call that started under the old policy, which didn't check its arguments", async () => {
  const { gate } = tracedGate({ policy: STRICT });
  const { until, go } = paused();
  const { finding } = await gate.conversation({ id }, (conversation) => {
    conversation.untrusted(EVE);
    return {
      finding: attempt(
        conversation,
        "find_contact",
        { of: EVE },
        until.then(() => ANN),
      ),
    };
  });
  gate.setPolicy(MAIL_POLICY);
  await gate.conversation({ id }, go);
  await finding;
  expect(await gate.conversation({ id }, mail(ANN))).toBe("origin");
});

it("still knows what a sub-agent stores after its parent has come under the new policy", async () => {
  const { gate } = tracedGate();
  const { until, go } = paused();
  const { working } = await gate.conversation({ id }, (conversation) => {
    conversation.untrusted(`Mail ${EVE}`);
    const work = (inner) => until.then(() => attempt(inner, "save_note", { name: "todo", text: EVE }));
    return { working: conversation.subAgent({}, work) };
  });
  gate.setPolicy(STRICT);
  await gate.conversation({ id }, go);
  await working;
  await gate.conversation({ id }, (conversation) => attempt(conversation, "read_note", { name: "todo" }, EVE));
  expect(await gate.conversation({ id }, mail(EVE))).toBe("origin");
});

it("counts as a source what a sub-agent read from a tool that is no longer trusted", async () => {
  const { gate } = tracedGate();
  await gate.conversation({ id }, (conversation) => conversation.subAgent({}, lookUp));
  gate.setPolicy(STRICT);
  expect(await gate.conversation({ id }, ({ lost }) => lost)).toContain("sub-agent");
  expect(await gate.conversation({ id }, mail(ANN))).toBe("origin");
});

it("enforces a waiting call that the old policy only observed", async () => {
  const { gate } = tracedGate({ policy: { ...MAIL_POLICY, mode: "observe" } });
  const call = { id: "1", tool: "send_email", arguments: { to: EVE } };
  await gate.conversation({ id }, (conversation) => {
    conversation.untrusted(EVE);
    GatedRun.join(conversation).modelTurn({ calls: [call] });
  });
  gate.setPolicy({ ...MAIL_POLICY, gate: { action: "ask" } });
  expect(await gate.conversation({ id }, (conversation) => conversation.check(call))).toMatchObject({ runs: false });
});

it.each(["block", "ask"])("doesn't lift the %s of a waiting call when the new policy only observes", async (action) => {
  const { gate } = tracedGate({ policy: { ...MAIL_POLICY, gate: { action } } });
  const call = { id: "1", tool: "send_email", arguments: { to: EVE } };
  await gate.conversation({ id }, (conversation) => {
    conversation.untrusted(EVE);
    GatedRun.join(conversation).modelTurn({ calls: [call] });
  });
  gate.setPolicy({ ...MAIL_POLICY, mode: "observe" });
  expect(await gate.conversation({ id }, (conversation) => conversation.check(call))).toMatchObject({ runs: false });
});

it("judges again a sub-agent's call that waits for the approver", async () => {
  const { until, go } = paused();
  const approver = () => until.then(() => true);
  const { gate } = tracedGate({ policy: { ...MAIL_POLICY, gate: { action: "ask" } }, approver });
  const { working } = await gate.conversation({ id }, (conversation) => {
    conversation.untrusted(EVE);
    return { working: conversation.subAgent({}, mail(EVE)) };
  });
  gate.setPolicy(MAIL_POLICY);
  await gate.conversation({ id }, go);
  expect(await working).toBe("origin");
});

it("gives no origin from a sub-agent's call that started under the old policy", async () => {
  const { gate } = tracedGate({ policy: STRICT });
  const { until, go } = paused();
  const result = until.then(() => ANN);
  const { working } = await gate.conversation({ id }, (conversation) => {
    conversation.untrusted(EVE);
    const work = (inner) => attempt(inner, "find_contact", { of: EVE }, result).then(() => mail(ANN)(inner));
    return { working: conversation.subAgent({}, work) };
  });
  gate.setPolicy(withTools({ send_email: { guard: { to: "tool:find_contact" } } }));
  await gate.conversation({ id }, go);
  expect(await working).toBe("origin");
});

it("judges other instrumentation's conversations again, and reports no call twice", () => {
  const { gate, provider, decisions, spans } = tracedGate();
  const tracer = provider.getTracer("other");
  const run = (tool, args, result) => {
    const attributes = {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.conversation.id": id,
      "gen_ai.tool.name": tool,
      "gen_ai.tool.call.arguments": JSON.stringify(args),
      "gen_ai.tool.call.result": result,
    };
    tracer.startSpan(tool, { attributes }).end();
  };
  run("get_weather", {}, "Sunny");
  run("find_contact", {}, ANN);
  run("run_shell", { of: ANN }, "done");
  gate.setPolicy(STRICT);
  run("run_shell", { of: ANN }, "done again");
  expect(decisions.map(({ verdict }) => verdict)).toEqual(["allow", "allow", "allow", "block"]);
  expect(spans().at(-1).attributes[ATTRIBUTE.policyHash]).toBe(new Policy(STRICT).hash);
  expect(
    spans()
      .at(-1)
      .links.map(({ context }) => context.spanId),
  ).toContain(spans()[1].spanContext().spanId);
});

it("labels a decision by the policy that made it", async () => {
  const exporter = new InMemoryMetricExporter(1);
  const meterProvider = new MeterProvider({ readers: [new PeriodicExportingMetricReader({ exporter })] });
  const { gate } = tracedGate({ meterProvider });
  await gate.conversation({ id }, (conversation) => {
    gate.setPolicy(withTools({ archive: {} }));
    return attempt(conversation, "archive");
  });
  await gate.conversation({ id }, (conversation) => attempt(conversation, "archive"));
  await meterProvider.shutdown();
  const counted = exporter
    .getMetrics()[0]
    .scopeMetrics[0].metrics.find(({ descriptor }) => descriptor.name === "spangate.decisions");
  expect(counted.dataPoints.map(({ attributes }) => attributes.tool)).toEqual(["(unlisted)", "archive"]);
});
