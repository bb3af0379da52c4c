import fc from "fast-check";
import { expect } from "vitest";
import { runModel } from "../model/index.js";
import { scaled } from "../support/scaled.js";
import { CHATS, type Chat, callsOf, scriptOf, withoutPrivateInputs } from "./chat.js";
import type { Judged, Way } from "./way.js";

/** For a longer search than CI's: `SPANGATE_TEST_RUNS=2000 SPANGATE_TEST_SEED=7 npx vitest run test/paths`. */
const RUNS = Number(process.env.SPANGATE_TEST_RUNS ?? scaled(60));
const SEED = Number(process.env.SPANGATE_TEST_SEED ?? 20_261_229);

const brief = ({ tool, verdict, rule }: Judged) => `${tool}: ${verdict}${rule ? ` by ${rule}` : ""}`;

/** Sends one chat through a way, and expects the model's verdict and rule once for each call. Returns the way's verdicts. */
export async function expectModelVerdicts<Variant>(way: Way<Variant>, whole: Chat, variant: Variant) {
  return (await expectModelDecisions(way, whole, variant)).map(({ verdict }) => verdict);
}

async function expectModelDecisions<Variant>(way: Way<Variant>, whole: Chat, variant: Variant) {
  const told = way.enforces ? whole : withoutPrivateInputs(whole);
  const chat = way.fit?.(told, variant) ?? told;
  const decisions =
    way.expected?.(chat, variant) ??
    runModel(chat.policy, scriptOf(chat), { enforce: way.enforces, plan: chat.plan }).decisions;
  const judged = await way.judge(chat, variant);
  const expected = callsOf(chat).map(({ tool }, index): Judged => {
    const [model, gate] = [decisions[index], judged[index]];
    const countDiffers = judged
      .slice(0, index)
      .some((each, at) => each.tool === tool && (each.verdict === "block") !== (decisions[at].verdict === "block"));
    const hasMaxCalls = JSON.stringify(chat.policy.tools[tool] ?? {}).includes("maxCalls");
    const cautious =
      gate?.verdict === "unknown" ||
      (gate?.rule === "distance" && model.verdict === "allow") ||
      (countDiffers && (model.cause === "maxCalls" || (hasMaxCalls && gate?.rule === "limit")));
    if (!way.seesTooLittle?.(variant)) return { tool, verdict: model.verdict, rule: model.rule };
    // If the model's rule can't tell, a later one may stop the call.
    return { tool, verdict: cautious ? gate.verdict : model.verdict, rule: gate?.rule };
  });
  const [got, wanted] = [judged, expected].map((list) => list.map(brief).join(", "));
  if (got !== wanted) throw new Error(`The gate said [${got}], and the model [${wanted}].`);
  return judged;
}

/** The same for generated chats. Each way gets chats of its own, so that together they try many more. */
export async function compareWithModel<Variant>(way: Way<Variant>, options: fc.Parameters = {}): Promise<void> {
  const seen = new Set<string>();
  let seesAll = true;
  for (const { chats, share } of CHATS) {
    const property = fc.asyncProperty(chats, way.variants ?? fc.constant(undefined), async (chat, variant) => {
      for (const { verdict, rule } of await expectModelDecisions(way, chat, variant)) seen.add(verdict).add(rule);
      seesAll &&= !way.seesTooLittle?.(variant);
    });
    const numRuns = Math.ceil(RUNS * share);
    await fc.assert(property, { seed: SEED + fc.hash(way.name), numRuns, includeErrorInReport: true, ...options });
  }
  const wanted = ["allow", "block", ...(seesAll ? ["origin", "leak", "limit"] : [])];
  expect([...seen], "the verdicts and rules that occurred").toEqual(expect.arrayContaining(wanted));
}
