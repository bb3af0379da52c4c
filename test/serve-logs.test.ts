import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ProtobufLogsSerializer } from "@opentelemetry/otlp-transformer";
import { expect, it } from "vitest";
import { analyze, readConversations } from "../packages/analysis/src/index.js";
import { otlpLogsRequestType, otlpRequestType } from "../packages/traces/src/index.js";
import { scratchFolder } from "./support/cli.js";
import { JSON_TYPE, serve } from "./support/serve-process.js";
import { exportOf, loggedAttack, logsOf, toolSpan } from "./support/serve-spans.js";
import { MAIL_POLICY } from "./support/traced-gate.js";

const { folder, save } = scratchFolder();
const POLICY = ["--policy", save("policy.json", JSON.stringify(MAIL_POLICY))];
const PROTOBUF_TYPE = { "Content-Type": "application/x-protobuf" };
const DECISIONS = /^spangate_decisions_total/;
const BLOCKED = /^spangate_decisions_total{tool="send_email",verdict="block",rule="origin"/;

function inProtobuf(request: object, type = otlpLogsRequestType()) {
  const withBytes = (key: string, value) => (/^(trace|span)Id$/.test(key) ? Buffer.from(value, "hex") : value);
  return type.encode(type.fromObject(JSON.parse(JSON.stringify(request), withBytes))).finish();
}

async function receiver(args: string[] = [], options = {}) {
  const server = await serve([...POLICY, ...args], options);
  const postLogs = (body, headers: object = JSON_TYPE) =>
    fetch(`${server.url}/v1/logs`, { method: "POST", body, headers: { ...headers } });
  return { ...server, postLogs, sendLogs: (records: object[]) => postLogs(JSON.stringify(logsOf(records))) };
}

const storedText = (store: string) =>
  readdirSync(store)
    .flatMap((name) => (name.endsWith(".jsonl") ? readFileSync(join(store, name), "utf8") : []))
    .join("");

it("takes JSON and protobuf, plain and gzipped, and counts a repeat in any of them once", async () => {
  const { send, postLogs, metric } = await receiver();
  const { spans, records } = loggedAttack();
  const [json, protobuf] = [JSON.stringify(logsOf(records)), inProtobuf(logsOf(records))];
  const zipped = { "Content-Encoding": "gzip" };
  await send(spans);
  for (const [body, headers, reply] of [
    [protobuf, PROTOBUF_TYPE, ""],
    [gzipSync(protobuf), { ...PROTOBUF_TYPE, ...zipped }, ""],
    [json, JSON_TYPE, "{}"],
    [gzipSync(json), { ...JSON_TYPE, ...zipped }, "{}"],
  ]) {
    const answer = await postLogs(body, headers);
    expect([answer.status, await answer.text()]).toEqual([200, reply]);
    expect([await metric(DECISIONS), await metric(BLOCKED)]).toEqual([2, 1]);
  }
  expect([await metric(/log_records_accepted/), await metric(/spans_accepted/)]).toEqual([4 * records.length, 2]);
});

it.each([
  ["spans", "records"],
  ["records", "spans"],
])("counts right when the %s were judged before the %s came", async (...order) => {
  const { send, sendLogs, metric } = await receiver();
  const sent = loggedAttack();
  for (const kind of order) {
    expect(await metric(DECISIONS)).toBe(0);
    await (kind === "spans" ? send : sendLogs)(sent[kind]);
  }
  expect([await metric(DECISIONS), await metric(BLOCKED)]).toEqual([2, 1]);
  expect(await metric(/conversations_seen_total.*coverage="full"/)).toBe(1);
});

it("counts right when each record comes alone, with a judging after it", async () => {
  const { send, sendLogs, metric } = await receiver([], { server: ["serve", "--idle", "0.01"] });
  const { spans, records } = loggedAttack();
  await send(spans);
  for (const record of records) {
    await sendLogs([record]);
    await metric(DECISIONS);
  }
  expect([await metric(DECISIONS), await metric(BLOCKED)]).toEqual([2, 1]);
});

it("says once what to do about a service whose content never comes", async () => {
  const { send, metric, child, ended } = await receiver();
  for (const _ of [1, 2]) await send(loggedAttack().spans);
  expect(await metric(/conversations_seen_total.*coverage="none"/)).toBe(2);
  child.kill();
  expect((await ended).stderr).toMatch(/^warning: a conversation of mail has calls that can't be seen; .*logs.*\n$/);
});

it("joins stored logs to spans that come after a restart, and counts nothing again at the next", async () => {
  const store = join(folder, "restarted");
  const { spans, records } = loggedAttack();
  const counts = [];
  for (const sent of [{ records }, { spans }, { spans, records }]) {
    const { send, postLogs, metric, child, ended } = await receiver(["--store", store]);
    if (sent.records) await postLogs(inProtobuf(logsOf(records)), PROTOBUF_TYPE);
    if (sent.spans) await send(spans);
    counts.push([await metric(DECISIONS), await metric(BLOCKED)].join());
    child.kill("SIGKILL");
    await ended;
  }
  expect(counts).toEqual(["0,0", "2,1", "0,0"]);
  expect((await analyze({ conversations: readConversations({ inputs: [store] }) })).toolCalls).toBe(2);
});

it("acknowledges other logs and its own verdicts, and neither holds nor stores them", async () => {
  const store = join(folder, "other");
  const { send, sendLogs, metric } = await receiver(["--store", store]);
  const other = { body: { stringValue: "password changed" }, traceId: randomBytes(16).toString("hex") };
  const verdict = {
    ...toolSpan("c", "stopped_tool", {}, "", { "spangate.event": "verdict" }),
    name: "verdict stopped_tool",
  };
  expect([await (await sendLogs([other])).json(), await (await send([verdict])).json()]).toEqual([{}, {}]);
  expect([await metric(/held_bytes/), await metric(/_accepted_total/), storedText(store)]).toEqual([0, 0, ""]);

  const { spans, records } = loggedAttack();
  await sendLogs([other, ...records]);
  await send([verdict, ...spans]);
  expect([await metric(/spans_accepted/), await metric(BLOCKED)]).toEqual([2, 1]);
  expect(storedText(store)).not.toMatch(/password|stopped_tool/);
});

it("answers bad requests as OTLP specifies", async () => {
  const { url, postLogs, sendLogs, metric } = await receiver(["--max-body", "0.1"]);
  const { spans, records } = loggedAttack();
  const partly = [records[0], { ...records[1], spanId: "" }];
  const errorMessage = expect.stringContaining("spanId");
  expect(await (await sendLogs(partly)).json()).toEqual({ partialSuccess: { rejectedLogRecords: "1", errorMessage } });
  const reply = await (await postLogs(inProtobuf(logsOf(partly)), PROTOBUF_TYPE)).arrayBuffer();
  const { partialSuccess } = ProtobufLogsSerializer.deserializeResponse(new Uint8Array(reply));
  expect(partialSuccess).toEqual({ rejectedLogRecords: 1, errorMessage });
  expect([await metric(/log_records_accepted/), await metric(/log_records_rejected/)]).toEqual([2, 2]);
  for (const [status, body, headers] of [
    [200, new Uint8Array(), PROTOBUF_TYPE],
    [400, JSON.stringify(exportOf(spans)), JSON_TYPE],
    [400, inProtobuf(exportOf(spans), otlpRequestType()), PROTOBUF_TYPE],
    [400, '{"resourceLogs":1}', JSON_TYPE],
    [413, " ".repeat(200_000), JSON_TYPE],
    [415, "{}", { "Content-Type": "text/plain" }],
  ])
    expect((await postLogs(body, headers)).status).toBe(status);
  expect((await fetch(`${url}/v1/logs`)).status).toBe(405);
});

it("needs the token", async () => {
  const { postLogs } = await receiver([], { env: { SPANGATE_TOKEN: "right" } });
  const status = async (Authorization: string) => (await postLogs("{}", { ...JSON_TYPE, Authorization })).status;
  expect([await status("Bearer wrong"), await status("Bearer right")]).toEqual([401, 200]);
});
