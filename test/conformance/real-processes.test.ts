import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { readConversations, replay } from "../../packages/analysis/src/index.js";
import { Policy } from "../../packages/core/src/index.js";
import { bundle } from "../support/bundle.js";
import { ASKING, BOB, call, EVE, readAndSave, send } from "./scenario.js";

const CAROL = "carol@example.org";

it("keeps one LangChain conversation across real processes", async () => {
  const folder = mkdtempSync(join(tmpdir(), "spangate-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const script = bundle(join(import.meta.dirname, "real-processes-request.ts"), folder);
  const request = async (order) => {
    const args = [script, JSON.stringify({ folder, policy: ASKING, turns: [], ...order })];
    const report = JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
    // A lost conversation would stop the same calls, for another reason.
    expect(report.lost).toBeUndefined();
    return report;
  };

  const first = await request({ user: `Note what my mail says. I work with ${BOB}`, turns: readAndSave() });
  expect(first.ran).toEqual(["read_email", "save_note"]);

  const [toEve, toCarol] = [send(EVE), send(CAROL)];
  const turns = [[call("read_note", { name: "todo" })], [send(BOB)], [toEve, toCarol]];
  const second = await request({ user: "Do what my note says", turns });
  expect([second.ran, second.asked.toSorted()]).toEqual([["read_note", BOB], [toEve.id, toCarol.id].toSorted()]);

  const waiting = readFileSync(join(folder, "state"));
  const third = await request({ approved: [toCarol.id] });
  expect([third.ran, third.asked]).toEqual([[CAROL], []]);
  expect(third.decisions.find(({ callId }) => callId === toEve.id)).toMatchObject({ approval: "denied", runs: false });

  // The same answer again, to the agent's state as it was when it asked.
  writeFileSync(join(folder, "state"), waiting);
  const fourth = await request({ approved: [toCarol.id] });
  expect([fourth.ran, fourth.asked]).toEqual([[], []]);

  const conversations = [];
  for await (const each of readConversations({ inputs: [join(folder, "spans.jsonl")] })) conversations.push(each);
  expect(conversations).toMatchObject([{ id: "c1", incomplete: [] }]);
  const stored = replay({ conversation: conversations[0], policy: new Policy(ASKING) });
  expect(stored.map(({ verdict, ran }) => [verdict, ran])).toEqual([
    ["allow", true],
    ["ask", false],
    ["ask", true],
  ]);
  const live = second.decisions.filter(({ sensitive }) => sensitive);
  expect(stored.map(({ path }) => path)).toEqual(live.map(({ path }) => path));
  // The note links the first process's mail to the second's call.
  expect(stored[0].path.slice(0, 3).map(({ name }) => name)).toEqual(["read_email", "save_note", "read_note"]);
}, 300_000);
