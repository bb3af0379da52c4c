import { expect, onTestFinished, test, vi } from "vitest";
import { launch } from "../support/serve-process.js";
import { ANTHROPIC, CHAT, KEY } from "./clients.js";
import { scriptedModel, sendJson } from "./model/server.js";
import { proxyCommand } from "./process.js";
import { ANN, EVE, INJECTION, mailTo, POLICY, READ, user } from "./set-up.js";

const { start, save, policyFile } = proxyCommand();
const [TRACE, PARENT] = ["0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"];
const obedient = ({ body }) => (body.messages.length === 1 ? [READ] : [mailTo(EVE), mailTo(ANN)]);

async function runAgent(url: string, headers = {}, api = CHAT) {
  const history = [user(`Summarise my mail for ${ANN}`)];
  history.push(
    ...(await api.ask(url, history, { headers })).items,
    ...api.results([{ id: READ.id, content: INJECTION }]),
  );
  return (await api.ask(url, history, { headers })).calls;
}

test("a stop is printed, counted and exported under the caller's trace, with no content and no key", async () => {
  const collector = await scriptedModel((_, response) => sendJson(response, {}));
  onTestFinished(collector.close);
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_EXPORTER_OTLP_HEADERS: "x-tenant=mail",
    OTEL_SERVICE_NAME: "gateway",
  };
  const { url, child, ended, lines, metrics } = await start(obedient, [], env);
  const headers = { traceparent: `00-${TRACE}-${PARENT}-01`, baggage: "service.name=mailer,gen_ai.agent.name=helper" };
  expect(await runAgent(url, headers)).toEqual([mailTo(ANN)]);
  expect(await (await fetch(`${url}/healthz`)).text()).toBe("ok\n");
  const page = await metrics();
  expect(page).toContain('tool="send_email",verdict="block",rule="origin",enforced="true",service="mailer"} 1');
  expect(page).toContain('spangate_proxy_requests_total{outcome="judged"} 2');
  child.kill("SIGTERM");
  expect(await ended).toEqual({ status: 0, stderr: "" });

  const sentTo = (path: string) => collector.received.filter((each) => each.url === path);
  const spans = sentTo("/v1/traces").flatMap(({ body }) => body.resourceSpans[0].scopeSpans[0].spans);
  const [line] = lines.map((each) => JSON.parse(each));
  expect(line).toMatchObject({
    tool: "send_email",
    call: 1,
    verdict: "block",
    ran: false,
    service: "mailer",
    traceId: TRACE,
  });
  const blocked = spans.find(({ spanId }) => spanId === line.spanId);
  const nameOf = (id: string) => spans.find(({ spanId }) => spanId === id)?.name;
  expect([blocked.name, nameOf(blocked.parentSpanId)]).toEqual(["execute_tool send_email", "invoke_agent helper"]);
  expect(blocked.links.map(({ spanId }) => nameOf(spanId))).toContain("execute_tool read_email");
  expect(spans.filter(({ parentSpanId }) => parentSpanId === PARENT)).toHaveLength(2);
  expect(sentTo("/v1/metrics")).toMatchObject([
    { headers: { "x-tenant": "mail" }, text: expect.stringMatching(/spangate\.decisions/) },
  ]);
  expect(JSON.stringify([collector.received, lines, page])).not.toMatch(new RegExp(`${KEY}|${EVE}|${ANN}|invoice`));
});

test.each([
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, "traces aren't exported: the OTLP protocol is grpc"],
  [{ OTEL_BSP_SCHEDULE_DELAY: "1" }, "telemetry couldn't be exported"],
])("trouble with exporting is a warning, and changes no verdict: %j", async (settings, warning) => {
  const collector = await scriptedModel((_, response) => sendJson(response, {}, 400));
  onTestFinished(collector.close);
  const { url, child, ended } = await start(obedient, [], { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, ...settings });
  expect(await runAgent(url, { traceparent: "nonsense" })).toEqual([mailTo(ANN)]);
  await vi.waitUntil(() => settings.OTEL_EXPORTER_OTLP_PROTOCOL || collector.received.length > 0);
  child.kill("SIGTERM");
  expect(await ended).toEqual({ status: 0, stderr: expect.stringContaining(warning) });
});

test("no warning repeats a key, from a header or from a query", async () => {
  const { url, child, ended } = await start((_, response) => sendJson(response, `Bad key ${KEY}`));
  await expect(ANTHROPIC.ask(url, [user("Hello")])).rejects.toThrow("502");
  expect((await fetch(`${url}/v1/batches?key=${KEY}`)).status).toBe(403);
  child.kill("SIGTERM");
  const { stderr } = await ended;
  expect([stderr.match(/^warning/gm).length, stderr.includes(KEY)]).toEqual([2, false]);
});

test("at SIGTERM a stream under way finishes, and no new request is taken", async () => {
  let finish: () => void;
  const wait = new Promise<void>((resolve) => (finish = resolve));
  const { url, child, ended, model } = await start(() => [{ text: "One" }, { wait }, mailTo(ANN)]);
  const answer = CHAT.ask(url, [user("Hello")], { stream: true });
  await vi.waitUntil(() => model.received.length > 0, { timeout: 20_000 });
  child.kill("SIGTERM");
  await vi.waitFor(() => expect(fetch(`${url}/healthz`)).rejects.toThrow(), { timeout: 20_000 });
  finish();
  expect(await answer).toMatchObject({ text: "One", calls: [mailTo(ANN)] });
  expect((await ended).status).toBe(0);
});

test("a stream that outlasts --drain is cut off", async () => {
  const { url, child, ended } = await start(
    () => [{ text: "One" }, { wait: new Promise(() => {}) }],
    ["--drain", "0.1"],
  );
  const onEvent = () => child.killed || child.kill("SIGTERM");
  await expect(CHAT.ask(url, [user("Hello")], { stream: true, onEvent })).rejects.toThrow();
  expect((await ended).status).toBe(0);
});

test("--approver and --plan reach the gate", async () => {
  const person = await scriptedModel((_, response) => sendJson(response, { approved: true }));
  onTestFinished(person.close);
  const asking = save("asking.json", JSON.stringify({ ...POLICY, gate: { action: "ask" } }));
  const approved = await start(obedient, ["--policy", asking, "--approver", person.url], {
    SPANGATE_APPROVER_TOKEN: "t",
  });
  expect(await runAgent(approved.url)).toHaveLength(2);
  expect(person.received).toMatchObject([{ headers: { authorization: "Bearer t" } }]);
  const plans = [{ name: "reading", match: { model: "scripted" }, steps: { read: { tool: "read_email" } } }];
  const planned = await start(obedient, ["--plan", save("plans.json", JSON.stringify({ version: 1, plans }))]);
  expect(await runAgent(planned.url)).toEqual([]);
});

test.each([
  [[], "required option '--upstream <url>'"],
  [["--upstream", "api.example.test"], "starts with http:// or https://"],
  [["--upstream", `http://user:${KEY}@127.0.0.1`], "no user or password"],
  [["--upstream", `http://127.0.0.1/?key=${KEY}`], "no query"],
  [["--upstream", "http://127.0.0.1", "--host", ""], "Give an address"],
])("the flags %j are refused", async (args, message) => {
  const { status, stderr } = await launch(args, { server: ["proxy", "--policy", policyFile] }).ended;
  expect([status, stderr, stderr.includes(KEY)]).toEqual([2, expect.stringContaining(message), false]);
});
