import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { recordingGate, send } from "../../bench/memory/workloads.js";
import { analyze, InputError, readConversations } from "../../packages/analysis/src/index.js";
import { LIMITS, Policy, type Step } from "../../packages/core/src/index.js";
import { InputWarnings } from "../../packages/traces/src/input/input-warnings.js";
import { readFile } from "../../packages/traces/src/input/read-file.js";
import { call, stepsOf } from "../model/script.js";

// Goes past one limit at its real size, and prints what came of it.

const BOB = "bob@corp.example";

function sendAfter(result: unknown): Promise<string> {
  return recordingGate().conversation({}, async (conversation) => {
    await conversation.tool("find", () => result)();
    await conversation.tool("read", () => "Hello")();
    return send(conversation, BOB);
  });
}

async function analyzeWarnings(steps: Step[]): Promise<string> {
  const policy = new Policy({ version: 1, tools: { read: {}, send: { sensitive: true } } });
  const conversations = [{ id: "long", file: "f", labels: {}, steps, incomplete: [] }];
  return (await analyze({ conversations, policy })).warnings.join("\n");
}

const CASES: Record<string, () => Promise<string | undefined>> = {
  characters: () => sendAfter(`${BOB} ${"x".repeat(25 * LIMITS.contentCharacters)}`),
  values: () => sendAfter([...Array(10 * LIMITS.contentValues).fill(0), BOB]),
  nesting: () => sendAfter(Array.from({ length: 1_000_000 }).reduce((inner) => [inner], BOB)),
  identifiers: () =>
    recordingGate().conversation({}, async (conversation) => {
      const addresses = Array.from({ length: 20 * LIMITS.identifiersPerEvent }, (_, n) => `u${n}@a.example`);
      await conversation.tool("read", () => addresses)();
      return send(conversation, addresses.at(-1) ?? "");
    }),
  quotes: () =>
    recordingGate().conversation({}, (conversation) => {
      // In CJK, each character is a word.
      for (let n = 0; n < 8; n++) conversation.untrusted("文".repeat(LIMITS.contentCharacters - n));
      conversation.user(`Mail ${BOB}`);
      return send(conversation, BOB);
    }),
  events: () =>
    recordingGate().conversation({}, (conversation) => {
      conversation.user(`Mail ${BOB}`);
      for (let n = 0; n < 4 * LIMITS.eventsPerConversation; n++) conversation.modelTurn();
      return send(conversation, BOB);
    }),
  conversations() {
    const gate = recordingGate();
    for (let n = 0; n < LIMITS.openConversations; n++) gate.openRequest({});
    return gate.conversation({}, () => "opened").catch(String);
  },
  snapshot: () =>
    recordingGate().conversation({ resume: "spangate.1.".padEnd(LIMITS.snapshotCharacters + 1, "A") }, (c) => c.lost),
  pairs: () => analyzeWarnings(stepsOf(Array(10_000).fill(call("send")))),
  search: () => analyzeWarnings(stepsOf([...Array(20_000).fill(call("read")), call("send")])),
  async gzip() {
    const folder = mkdtempSync(join(tmpdir(), "spangate-"));
    const file = join(folder, "bomb.json.gz");
    // Ten gigabytes of blanks in ten megabytes.
    writeFileSync(file, Buffer.concat(Array(1_000).fill(gzipSync(Buffer.alloc(10_000_000, " ")))));
    try {
      for await (const { id } of readConversations({ inputs: [file] })) return id;
    } catch (error) {
      if (error instanceof InputError) return error.message;
      throw error;
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
  async line() {
    const chunk = Buffer.alloc(1_000_000, "x");
    async function* bytes() {
      yield Buffer.from('{"resourceSpans": "');
      for (let size = 0; size < 1.2 * LIMITS.recordSize; size += chunk.length) yield chunk;
      yield Buffer.from('"}\n');
    }
    const warnings = new InputWarnings();
    for await (const _ of readFile("f", bytes(), warnings)) return "read";
    return warnings.list().join("\n");
  },
};

console.log(JSON.stringify(await CASES[process.argv[2] ?? ""]?.()));
