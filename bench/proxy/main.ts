// Measures the latency that `spangate proxy` adds, beside that of a proxy which only passes bytes on.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { Agent, type IncomingMessage, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { buildInto } from "../build.js";
import { goOn, historyOf } from "./history.js";

interface Row {
  readonly bytes: number;
  /** The proxy has judged the conversation's last turn. If not, it reads the whole history. */
  readonly continues: boolean;
  readonly stream: boolean;
  readonly thinkMillis: number;
  readonly rounds: number;
}

const KB = 1000;
const TURNS_OF_ONE_CONVERSATION = 4;
const agent = new Agent({ keepAlive: true });
const children: ChildProcess[] = [];
const folder = mkdtempSync(join(tmpdir(), "spangate-bench-"));

async function start(...args: string[]): Promise<string> {
  const child = spawn(process.execPath, args, { env: {}, stdio: ["ignore", "pipe", "inherit"] });
  children.push(child);
  return (
    String(await once(child.stdout, "data"))
      .trim()
      .split(" ")
      .at(-1) ?? ""
  );
}

/** Milliseconds from the request's first byte to the answer's last, less the time that the model waited. */
async function latency(url: string, body: Buffer, thinkMillis: number): Promise<number> {
  const headers = { "content-type": "application/json", "content-length": body.length, "x-think": thinkMillis };
  const before = performance.now();
  const sent = request(`${url}/v1/chat/completions`, { method: "POST", headers, agent }).end(body);
  const [reply] = (await once(sent, "response")) as [IncomingMessage];
  const answer = await text(reply);
  const took = performance.now() - before;
  if (!answer.includes("send_email") || answer.includes("spangate")) throw new Error(`The call is missing: ${answer}`);
  return took - Number(reply.headers["x-thought"]);
}

/** The median latency through each URL. They take turns with the same request, so that a busy machine slows all alike. */
async function measure(
  urls: readonly string[],
  { bytes, continues, stream, thinkMillis, rounds }: Row,
): Promise<number[]> {
  const samples = urls.map((): number[] => []);
  let messages: object[] = [];
  const send = async (): Promise<number[]> => {
    const body = Buffer.from(JSON.stringify({ model: "scripted", stream, messages }));
    const times: number[] = [];
    for (const url of urls) times.push(await latency(url, body, thinkMillis));
    return times;
  };
  for (let round = 0; round < rounds; round++) {
    if (!continues || round % TURNS_OF_ONE_CONVERSATION === 0) {
      messages = historyOf(bytes);
      if (continues) await send();
    }
    if (continues) goOn(messages);
    for (const [at, time] of (await send()).entries()) samples[at]?.push(time);
  }
  return samples.map((times) => times.sort((a, b) => a - b)[times.length >> 1] ?? Number.NaN);
}

function rows(): Row[] {
  const at100 = [0, 50].flatMap((thinkMillis) =>
    [true, false].flatMap((continues) =>
      [false, true].map((stream) => ({
        bytes: 100 * KB,
        continues,
        stream,
        thinkMillis,
        rounds: thinkMillis ? 80 : 400,
      })),
    ),
  );
  const larger = [true, false].flatMap((continues) =>
    [1000, 10_000].map((size) => ({
      bytes: size * KB,
      continues,
      stream: false,
      thinkMillis: 0,
      rounds: 12_000 / size + 11,
    })),
  );
  return [...at100, ...larger];
}

try {
  const here = (name: string): string => join(import.meta.dirname, name);
  const model = await start(here("model.mjs"));
  const flags = ["--policy", here("policy.yaml"), "--upstream", model, "--port", "0"];
  const urls = [model, await start(here("bare-proxy.mjs"), model), await start(buildInto(folder), "proxy", ...flags)];
  for (const row of rows().slice(0, 2)) await measure(urls, { ...row, rounds: 1500 });
  console.log("history\tturn\tanswer\tmodel waits\tdirect ms\tbare adds\tspangate adds\tratio\tµs added per KB");
  for (const row of rows()) {
    const [direct = 0, bare = 0, gated = 0] = await measure(urls, row);
    const what = [
      `${row.bytes / KB} KB`,
      row.continues ? "next" : "unseen",
      row.stream ? "stream" : "whole",
      row.thinkMillis,
    ];
    const added = gated - direct;
    const figures = [direct, bare - direct, added, added / (bare - direct), (1000 * added) / (row.bytes / KB)];
    console.log([...what, ...figures.map((figure) => figure.toFixed(2))].join("\t"));
  }
} finally {
  agent.destroy();
  for (const child of children) child.kill();
  rmSync(folder, { recursive: true });
}
