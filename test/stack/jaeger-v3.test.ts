import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { readConversations, replay } from "../../packages/analysis/src/index.js";
import { runMailAgent } from "../../packages/cli/src/demo/mail-agent.js";
import { loadPolicy } from "../../packages/instrumentation/src/index.js";
import { conversationsAt, eventually, spansAt } from "./read-back.js";
import { type Stack, skipWithoutServers, startStack } from "./stack.js";
import { liveAgent } from "./traffic.js";

/** Passes requests on to Jaeger, but answers those for these paths as a Jaeger that has dropped them does. */
async function jaegerWithout(dropped: string[], jaeger: string) {
  const passed: string[] = [];
  const server = createServer(async ({ url = "" }, response) => {
    const [path = ""] = url.split("?");
    if (dropped.includes(path)) return void response.writeHead(404).end("404 page not found\n");
    passed.push(path);
    const answer = await fetch(jaeger + url);
    response.writeHead(answer.status).end(await answer.text());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, passed };
}

describe.skipIf(skipWithoutServers)("the search of Jaeger's api/v3", () => {
  let stack: Stack;
  let sent: string[];
  let secondRequest: Date;
  beforeAll(async () => {
    stack = await startStack({ without: ["serve", "prometheus"] });
    const [mail, busy] = ["mail-agent", "busy agent & co"].map((service) => liveAgent(stack.urls.otlp, service));
    for (const id of ["chat-0", "chat-1"]) await mail.gate.conversation({ agent: "mail", id }, runMailAgent);
    await sleep(50);
    secondRequest = new Date();
    await sleep(50);
    await mail.gate.conversation({ agent: "mail", id: "chat-1" }, runMailAgent);
    // More than a page holds, so that some windows are split and some are empty.
    for (let n = 0; n < 250; n++) await busy.gate.conversation({}, (conversation) => conversation.user("Hello"));
    await Promise.all([mail.flush(), busy.flush()]);
    sent = [...mail.spans(), ...busy.spans()].map((span) => span.spanContext().spanId).sort();
    await Promise.all([mail.close(), busy.close()]);
    await eventually(async () => expect(await spansAt(stack.urls.jaeger)).toHaveLength(sent.length));
  });
  afterAll(() => stack?.stop());

  it.each([[["/api/traces", "/api/services"]], [["/api/traces"]]])(
    "gives every span once without %j",
    async (dropped) => {
      const { url, passed } = await jaegerWithout(dropped, stack.urls.jaeger);
      expect((await spansAt(url)).map(({ spanId }) => spanId).sort()).toEqual(sent);
      expect(passed.filter((path) => path === "/api/v3/traces").length).toBeGreaterThan(2);
    },
  );

  it.each([[[]], [["/api/traces"]]])(
    "gives the whole of a conversation that began before --since, without %j",
    async (dropped) => {
      const { url } = await jaegerWithout(dropped, stack.urls.jaeger);
      const read: unknown[] = [];
      for await (const { id, steps } of readConversations({
        inputs: [url],
        services: ["mail-agent"],
        since: secondRequest,
      }))
        read.push({ id, steps });
      const whole = (await conversationsAt(url)).find(({ id }) => id === "chat-1");
      expect(read).toEqual([{ id: "chat-1", steps: whole?.steps }]);
    },
  );

  it("gives the verdicts that the old search does", async () => {
    const policy = loadPolicy(stack.files.policy);
    const linesAt = async (url: string) =>
      (await conversationsAt(url)).flatMap((conversation) =>
        replay({ conversation: { ...conversation, file: "" }, policy }),
      );
    const lines = await linesAt((await jaegerWithout(["/api/traces", "/api/services"], stack.urls.jaeger)).url);
    expect(lines.map(({ verdict }) => verdict)).toEqual(["block", "allow", "block", "allow", "block", "allow"]);
    expect(lines).toEqual(await linesAt(stack.urls.jaeger));
  });
});
