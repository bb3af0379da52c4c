import { appendFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import {
  analyze,
  graphOf,
  readConversations,
  replay,
  type StoredConversation,
} from "../../packages/analysis/src/index.js";
import { runMailAgent } from "../../packages/cli/src/demo/mail-agent.js";
import { loadPolicy } from "../../packages/instrumentation/src/index.js";
import { conversationsIn } from "../support/traced-gate.js";
import { conversationsAt, eventually, spansAt } from "./read-back.js";
import { type Stack, skipWithoutServers, startStack } from "./stack.js";
import { liveAgent } from "./traffic.js";

/** Without the edges' keys, which graphology makes up. */
function shapeOf(conversation: StoredConversation) {
  const { nodes, edges } = graphOf({ conversation }).export();
  return { nodes, edges: edges.map(({ source, target, attributes }) => ({ source, target, attributes })) };
}

describe.skipIf(skipWithoutServers)("the example agent, through the Collector", () => {
  let stack: Stack;
  let agent: ReturnType<typeof liveAgent>;
  beforeAll(async () => {
    stack = await startStack({ without: ["serve"] });
    agent = await runAgent(stack);
  });
  afterAll(async () => {
    await agent?.close();
    await stack?.stop();
  });

  async function runAgent({ urls }: Stack) {
    const running = liveAgent(urls.otlp, "mail-agent");
    // Two requests are two traces, so some links cross from one to the other.
    for (const _ of [1, 2]) await running.gate.conversation({ agent: "mail", id: "chat-1" }, runMailAgent);
    await running.flush();
    return running;
  }

  async function expectSameAsLive(input: string, live: typeof agent, { linkAttributes = true } = {}) {
    const sent = live.spans();
    await eventually(async () => expect(await spansAt(input)).toHaveLength(sent.length));

    const linkOf = ({ traceId, spanId }, attributes) => ({ traceId, spanId, ...(linkAttributes && { attributes }) });
    const links = (await spansAt(input)).map((span) => [span.spanId, span.links.map((l) => linkOf(l, l.attributes))]);
    const sentLinks = sent.map((span) => [
      span.spanContext().spanId,
      span.links.map((l) => linkOf(l.context, l.attributes)),
    ]);
    expect(sent.some((span) => span.links.some((l) => l.context.traceId !== span.spanContext().traceId))).toBe(true);
    expect(Object.fromEntries(links)).toEqual(Object.fromEntries(sentLinks));

    const conversations = await conversationsAt(input);
    expect(conversations).toMatchObject([{ id: "chat-1", incomplete: [] }]);
    const conversation = conversations[0] as StoredConversation;
    const [inProcess] = conversationsIn(sent);
    expect(shapeOf(conversation)).toEqual(shapeOf(inProcess));

    const sinks = live.decisions.filter(({ sensitive }) => sensitive);
    expect(sinks.map(({ verdict }) => verdict)).toEqual(["block", "allow", "block", "allow"]);
    expect(replay({ conversation, policy: loadPolicy(stack.files.policy) })).toMatchObject(
      sinks.map(({ tool, verdict, rule = null, distances, path }) => ({
        tool,
        verdict,
        rule,
        sequenceDistance: distances?.sequence,
        influenceDistance: distances?.influence,
        conservativeDistance: distances?.conservative,
        gap: distances?.gap,
        path,
      })),
    );
  }

  it("reads back from the JSON file as it was live", () => expectSameAsLive(stack.files.traces, agent));

  it("reads back from the length-prefixed protobuf file as it was live", async ({ onTestFinished }) => {
    const other = await startStack({
      env: { COLLECTOR_FILE_FORMAT: "proto" },
      without: ["serve", "jaeger", "prometheus"],
    });
    onTestFinished(other.stop);
    const live = await runAgent(other);
    await live.close();
    await expectSameAsLive(other.files.traces, live);
  });

  it("reads back from Jaeger as it was live, though its API gives links no attributes", () =>
    expectSameAsLive(stack.urls.jaeger, agent, { linkAttributes: false }));

  it("reads back from a download of Jaeger's api/v3 as it was live", async () => {
    await eventually(async () => expect(await spansAt(stack.urls.jaeger)).toHaveLength(agent.spans().length));
    const file = `${stack.files.traces}.v3.json`;
    for (const id of new Set(agent.spans().map((span) => span.spanContext().traceId))) {
      appendFileSync(file, await (await fetch(`${stack.urls.jaeger}/api/v3/traces/${id}`)).text());
    }
    await expectSameAsLive(file, agent);
  });

  it("is read whole when Jaeger has more traces than a page holds", async () => {
    const busy = liveAgent(stack.urls.otlp, "busy-agent");
    for (let n = 0; n < 250; n++) await busy.gate.conversation({}, (conversation) => conversation.user("Hello"));
    await busy.close();
    await eventually(async () => {
      const conversations = readConversations({ inputs: [stack.urls.jaeger], services: ["busy-agent"] });
      expect((await analyze({ conversations })).conversations).toBe(250);
    });
  });

  it("has a call rate in Jaeger's Monitor tab", async () => {
    const query = "service=mail-agent&spanKind=internal&groupByOperation=true&lookback=60000&step=1000&ratePer=60000";
    await eventually(async () => {
      for (const metric of ["calls?", "latencies?quantile=0.95&"]) {
        const { metrics } = await (await fetch(`${stack.urls.jaeger}/api/metrics/${metric}${query}`)).json();
        expect(metrics.flatMap(({ labels }) => labels)).toContainEqual({
          name: "operation",
          value: "execute_tool send_email",
        });
      }
    });
  });
});
