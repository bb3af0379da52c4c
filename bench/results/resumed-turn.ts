import { createDecipheriv, hkdfSync } from "node:crypto";
import { begin, REQUEST, read, recordingGate, SECRET, SETTINGS, type Setting, send } from "./agent.js";
import { SHAPES, type Shape } from "./shapes.js";
import { medians, millisecondsOf, printRow, ratio } from "./timing.js";

const RESULTS = 1_000;
const RESULT_SIZE = 20_000;
const HEADER = "spangate.1.";

const CASES = [
  ["prose", "passes"],
  ["records as JSON", "passes"],
  ["records as JSON", "trusted"],
  ["records as JSON", "weak, trusted"],
  ["addresses", "stopped"],
] as const;

/** The least that any reader of a snapshot must do: decode, decrypt, verify and parse it. */
function openAndParse(snapshot: string): unknown {
  const bytes = Buffer.from(snapshot.slice(HEADER.length), "base64url");
  const material = Buffer.from(hkdfSync("sha256", SECRET, bytes.subarray(0, 24), HEADER, 44));
  const decipher = createDecipheriv("aes-256-gcm", material.subarray(0, 32), material.subarray(32));
  decipher.setAuthTag(bytes.subarray(24, 40));
  const json = decipher.update(bytes.subarray(40));
  decipher.final();
  return JSON.parse(json.toString());
}

function snapshotAfterResults(shape: Shape, { policy }: Setting): Promise<string> {
  return recordingGate(policy).conversation({ id: "long" }, async (conversation) => {
    await begin(conversation);
    for (let n = 1; n <= RESULTS; n++) await read(conversation, shape(RESULT_SIZE, n));
    conversation.end();
    return conversation.snapshot();
  });
}

/** The times of a turn on a new gate, of its snapshot, and of opening and parsing alone. */
async function resumedTurn(resume: string, setting: Setting): Promise<number[]> {
  const gate = recordingGate(setting.policy);
  let sealing = 0;
  const whole = await millisecondsOf(() =>
    gate.conversation({ id: "long", resume }, async (conversation) => {
      if (conversation.lost) throw new Error(`The snapshot wasn't used: ${conversation.lost}`);
      conversation.user(`Once more: ${REQUEST}`);
      await send(conversation, setting);
      sealing = await millisecondsOf(() => conversation.snapshot());
      conversation.end();
    }),
  );
  return [whole - sealing, sealing, await millisecondsOf(() => openAndParse(resume))];
}

export async function printResumedTurns(isChosen: (shape: string) => boolean): Promise<void> {
  console.log("A turn resumed on a new gate after 1,000 results of 20 KB, against opening and parsing its snapshot");
  printRow("", ["snapshot", "open and parse", "turn", "ratio", "new snapshot", "ratio of both"]);
  for (const [shape, setting] of CASES.filter(([each]) => isChosen(each))) {
    const snapshot = await snapshotAfterResults(SHAPES[shape], SETTINGS[setting]);
    const [turn = 0, sealing = 0, opening = 0] = await medians(0, 3, () => resumedTurn(snapshot, SETTINGS[setting]));
    printRow(`${shape}: ${setting}`, [
      `${(snapshot.length / 1e6).toFixed(0)} MB`,
      `${opening.toFixed(0)} ms`,
      `${turn.toFixed(0)} ms`,
      ratio(turn, opening),
      `${sealing.toFixed(0)} ms`,
      ratio(turn + sealing, opening),
    ]);
  }
}
