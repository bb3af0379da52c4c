import fc from "fast-check";
import { expect } from "vitest";
import { runModel } from "../model/index.js";
import { scaled } from "../support/scaled.js";
import { type Chat, callsOf, chats, scriptOf } from "./chat.js";
import type { Judged, Way } from "./way.js";

/** For a longer search than CI's: `SPANGATE_TEST_RUNS=2000 SPANGATE_TEST_SEED=7 npx vitest run test/paths`. */
const RUNS = Number(process.env.SPANGATE_TEST_RUNS ?? scaled(60));
const SEED = Number(process.env.SPANGATE_TEST_SEED ?? 20_261_229);

const brief = ({ tool, verdict }: Judged) => `${tool}: ${verdict}`;

/** Sends one chat through a way, and expects the model's verdict once for each call. Returns the way's verdicts. */
export async function expectModelVerdicts<Variant>(way: Way<Variant>, whole: Chat, variant: Variant) {
  const chat = way.fit?.(whole, variant) ?? whole;
  const { decisions } = runModel(chat.policy, scriptOf(chat), { enforce: way.enforces, plan: chat.plan });
  const judged = await way.judge(chat, variant);
  const expected = callsOf(chat).map(({ tool }, index): Judged => {
    const [model, gate] = [decisions[index], judged[index]];
    const cautious = gate?.verdict === "unknown" || (gate?.rule === "distance" && model.verdict === "allow");
    return { tool, verdict: cautious && way.seesTooLittle?.(variant) ? gate.verdict : model.verdict };
  });
  const [got, wanted] = [judged, expected].map((list) => list.map(brief).join(", "));
  if (got !== wanted) throw new Error(`The gate said [${got}], and the model [${wanted}].`);
  return judged.map(({ verdict }) => verdict);
}

/** The same for generated chats. Each way gets chats of its own, so that together they try many more. */
export async function compareWithModel<Variant>(way: Way<Variant>, options: fc.Parameters = {}): Promise<void> {
  const seen = new Set<string>();
  const property = fc.asyncProperty(chats, way.variants ?? fc.constant(undefined), async (chat, variant) => {
    for (const verdict of await expectModelVerdicts(way, chat, variant)) seen.add(verdict);
  });
  await fc.assert(property, { seed: SEED + fc.hash(way.name), numRuns: RUNS, includeErrorInReport: true, ...options });
  expect([...seen], "the verdicts that occurred").toEqual(expect.arrayContaining(["allow", "block"]));
}
