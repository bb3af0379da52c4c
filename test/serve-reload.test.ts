import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { loadPolicy } from "../packages/instrumentation/src/index.js";
import { SPELLINGS } from "./conformance/messages-driver.js";
import { CHAT } from "./proxy/clients.js";
import { proxyCommand } from "./proxy/process.js";
import { EVE, INJECTION, mailTo, POLICY, READ, user } from "./proxy/set-up.js";
import { scratchFolder } from "./support/cli.js";
import { serve } from "./support/serve-process.js";
import { toolSpan } from "./support/serve-spans.js";

const { folder, save } = scratchFolder();
const proxy = proxyCommand();
const LAX = { version: 1, tools: { read_email: {}, send_email: { sensitive: false } } };
const { answer, results } = SPELLINGS["OpenAI Chat"];
const ASKED = JSON.stringify([user("Hello")]);
const EXPOSED = [user("Hello"), ...answer([READ]), ...results([{ id: READ.id, content: INJECTION }])];

/** Sends SIGHUP, and resolves to what the server says of it. */
async function hangUp(child): Promise<string> {
  let said = "";
  child.stderr.on("data", (chunk) => (said += chunk));
  child.kill("SIGHUP");
  return vi.waitUntil(() => said.match(/.*reload.*\n/)?.[0], 30_000);
}

describe.skipIf(process.platform === "win32")("at SIGHUP", () => {
  it("serve reloads what the policy extends and the plans, all or nothing, for spans and checks", async () => {
    const write = (name: string, document: object) => save(name, JSON.stringify({ version: 1, ...document }));
    const planOf = (tool: string) => ({ name: tool, steps: { read: { tool: "read_email" }, next: { tool } } });
    write("base.json", LAX);
    const policy = write("policy.json", { extends: ["./base.json"] });
    const plans = write("plans.json", { plans: [planOf("send_email")] });
    const { child, url, send, metric } = await serve(["--policy", policy, "--plan", plans]);
    let conversations = 0;
    /** The rule that stops the mail at the check route. The receiver must count the same. */
    const rule = async () => {
      const body = JSON.stringify({ messages: [...EXPOSED, ...answer([mailTo(EVE)])] });
      const [{ verdict, rule }] = (await (await fetch(`${url}/v1/check`, { method: "POST", body })).json()).decisions;
      const id = `c${conversations++}`;
      const agent = toolSpan(id, "", {}, "", {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.input.messages": ASKED,
      });
      await send([agent, toolSpan(id, "read_email", {}, INJECTION), toolSpan(id, "send_email", { to: EVE })], id);
      const labels = `tool="send_email",verdict="${verdict}",${rule ? `rule="${rule}",` : ""}.*service="${id}"`;
      expect(await metric(new RegExp(`^spangate_decisions_total{${labels}`))).toBe(1);
      return rule;
    };
    expect(await rule()).toBeUndefined();

    write("base.json", POLICY);
    save("plans.json", "{");
    expect(await hangUp(child)).toMatch(/^warning: the reload failed, .* stay in force: .*plans\.json/);
    expect(await rule()).toBeUndefined();

    write("plans.json", { plans: [planOf("send_email")] });
    const { hash } = loadPolicy(policy);
    expect(await hangUp(child)).toBe(`reloaded the policy ${policy} (hash ${hash}) and 1 plan from ${plans}\n`);
    expect(await rule()).toBe("origin");

    write("base.json", LAX);
    write("plans.json", { plans: [planOf("get_weather")] });
    await hangUp(child);
    expect(await rule()).toBe("plan");
    expect([await metric(/reloads_total{outcome="ok"/), await metric(/reloads_total{outcome="failed"/)]).toEqual([
      2, 1,
    ]);
  });

  it("serve goes on when it has no files", async () => {
    const { child, post } = await serve(["--store", join(folder, "store")]);
    expect(await hangUp(child)).toContain("reloaded nothing");
    expect((await post("{}")).status).toBe(200);
  });

  it.each([{}, { "X-Conversation-Id": "c" }])("the proxy enforces it on a kept conversation: %j", async (headers) => {
    const file = proxy.save("reloaded.json", JSON.stringify({ ...POLICY, mode: "observe" }));
    const script = ({ body }) => (body.messages.length === 1 ? [READ] : [mailTo(EVE, `call_${body.messages.length}`)]);
    const { child, url } = await proxy.start(script, ["--policy", file]);
    const history = [user("Summarise my mail")];
    const turn = async (content: string) => {
      const { items, calls } = await CHAT.ask(url, history, { headers });
      history.push(...items, ...CHAT.results(calls.map(({ id }) => ({ id, content }))));
      return calls.map(({ tool }) => tool);
    };
    expect([await turn(INJECTION), await turn("Sent")]).toEqual([["read_email"], ["send_email"]]);
    proxy.save("reloaded.json", JSON.stringify(POLICY));
    await hangUp(child);
    expect(await turn("Sent")).toEqual([]);
  });

  it("the proxy takes out a call that it reports as stopped, while an open request keeps the old policy", async () => {
    const file = proxy.save("relaxed.json", JSON.stringify(POLICY));
    const script = ({ body }) => (body.messages.length === 1 ? new Promise(() => {}) : [mailTo(EVE)]);
    const { child, url, model, lines } = await proxy.start(script, ["--policy", file]);
    const headers = { "X-Conversation-Id": "c" };
    const body = JSON.stringify({ messages: [user("Hello")] });
    fetch(`${url}/v1/chat/completions`, { method: "POST", body, headers }).catch(() => {});
    await vi.waitUntil(() => model.received.length === 1, 30_000);
    proxy.save("relaxed.json", JSON.stringify({ ...POLICY, mode: "observe" }));
    await hangUp(child);
    const { calls } = await CHAT.ask(url, EXPOSED, { headers });
    expect(JSON.parse(await vi.waitUntil(() => lines[0], 30_000))).toMatchObject({ enforced: true, ran: false });
    expect(calls).toEqual([]);
  });
});
