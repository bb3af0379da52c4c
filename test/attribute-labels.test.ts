import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { describe, expect, it } from "vitest";
import { readConversations } from "../packages/analysis/src/index.js";
import { MAIN, scratchFolder } from "./support/cli.js";
import { attempt, MAIL_POLICY, tracedGate } from "./support/traced-gate.js";

const { folder, save } = scratchFolder();
const policy = save("policy.json", JSON.stringify(MAIL_POLICY));
const run = (...args: string[]) => spawnSync(process.execPath, [...MAIN, ...args], { encoding: "utf8" });
const resource = resourceFromAttributes({ "service.name": "mail", "deployment.environment.name": "prod" });
const NO_RESTARTS = { version: 1, plans: [{ name: "acme", match: { "tenant.id": "acme" }, steps: {} }] };

/** A web request's span, which is no GenAI span, around one call. */
function request(provider, id: string, attributes: object, toolAttributes = {}, parent = ROOT_CONTEXT) {
  const tracer = provider.getTracer("app");
  const outer = tracer.startSpan("POST /chat", { attributes: { "session.id": id, ...attributes } }, parent);
  const tool = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "restart", ...toolAttributes };
  tracer.startSpan("execute_tool restart", { attributes: tool }, trace.setSpan(parent, outer)).end();
  outer.end();
}

const saveSpans = (name: string, spans) =>
  save(name, Buffer.from(JsonTraceSerializer.serializeRequest(spans)).toString());

async function labelsIn(file: string, labelAttributes: string[], spillBytes?: number) {
  const found = {};
  for await (const { id, labels } of readConversations({ inputs: [file], labelAttributes, spillBytes }))
    found[id] = labels;
  return found;
}

describe.each([undefined, 1])("with spillBytes %s", (spillBytes) => {
  it("takes a label from the outermost span that has it, or from the resource", async () => {
    const { provider, spans } = tracedGate({}, { resource });
    request(provider, "a", { "tenant.id": "acme", seats: 3 }, { "tenant.id": "inner", beta: true });
    request(provider, "b", { "deployment.environment.name": "canary", seats: [1, 2], service: "forged" });
    const names = ["tenant.id", "seats", "beta", "deployment.environment.name", "service", "constructor"];
    expect(await labelsIn(saveSpans("foreign.json", spans()), names, spillBytes)).toEqual({
      a: { service: "mail", "tenant.id": "acme", seats: "3", beta: "true", "deployment.environment.name": "prod" },
      b: { service: "mail", "deployment.environment.name": "canary" },
    });
  });

  it("keeps apart the labels of two conversations in one trace", async () => {
    const { provider, spans } = tracedGate({}, { resource });
    const batch = provider.getTracer("app").startSpan("batch", { attributes: { job: "nightly" } });
    request(provider, "a", { "tenant.id": "acme" }, {}, trace.setSpan(ROOT_CONTEXT, batch));
    request(provider, "b", {}, {}, trace.setSpan(ROOT_CONTEXT, batch));
    batch.end();
    expect(await labelsIn(saveSpans("batch.json", spans()), ["tenant.id", "job"], spillBytes)).toEqual({
      a: { service: "mail", "tenant.id": "acme", job: "nightly" },
      b: { service: "mail", job: "nightly" },
    });
  });

  it("labels a live gate's conversation, whose own labels come first", async () => {
    const { gate, spans } = tracedGate({}, { resource });
    await gate.conversation({ id: "a" }, (each) => attempt(each, "restart"));
    const labels = { "deployment.environment.name": "given" };
    await gate.conversation({ id: "b", labels }, (each) => attempt(each, "restart"));
    expect(await labelsIn(saveSpans("own.json", spans()), ["deployment.environment.name"], spillBytes)).toEqual({
      a: { service: "mail", "deployment.environment.name": "prod" },
      b: { service: "mail", "deployment.environment.name": "given" },
    });
  });
});

it("groups, learns and matches plans by an attribute's name", () => {
  const { provider, spans } = tracedGate({}, { resource });
  for (const [id, tenant] of Object.entries({ a: "acme", b: "beta", c: "beta" }))
    request(provider, id, { "tenant.id": tenant });
  const file = saveSpans("tenants.json", spans());
  const { groups } = JSON.parse(run("analyze", file, "--by", "tenant.id", "--json").stdout);
  expect(groups).toMatchObject([
    { labels: { "tenant.id": "acme" }, conversations: 1 },
    { labels: { "tenant.id": "beta" }, conversations: 2 },
  ]);
  expect(run("analyze", file, "--by", "tenant").stderr).toContain("no span or resource has such an attribute");

  const learned = join(folder, "learned.yaml");
  expect(run("plan", "learn", file, "--policy", policy, "--by", "tenant.id", "--out", learned).status).toBe(0);
  expect(readFileSync(learned, "utf8")).toMatch(/tenant\.id"?: beta/);

  const plans = save("plans.json", JSON.stringify(NO_RESTARTS));
  const lines = run("replay", file, "--policy", policy, "--plan", plans, "--json").stdout.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).rule)).toEqual(["plan", null, null]);
});

it("matches a plan by an attribute in the span processor", () => {
  const { provider, decisions } = tracedGate({ plans: NO_RESTARTS });
  request(provider, "a", { "tenant.id": "acme" });
  request(provider, "b", { "tenant.id": "beta" });
  expect(decisions.map(({ rule }) => rule)).toEqual(["plan", undefined]);
});
