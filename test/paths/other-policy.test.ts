import fc from "fast-check";
import { expect, test } from "vitest";
import { isObject, Policy, replayRecorded, replaySteps } from "../../packages/core/src/index.js";
import { policies } from "../model/index.js";
import { scaled } from "../support/scaled.js";
import { conversationsIn } from "../support/traced-gate.js";
import { chats } from "./chat.js";
import { liveGate } from "./live.js";
import { wrappedTools } from "./ways/wrapper.js";

/** Policies that have nothing in common make nearly every verdict `unknown`, so this takes only some keys of `other`. */
function edited(live: unknown, other: unknown, picks: Iterator<number>, key = ""): unknown {
  const pick = picks.next().value;
  const isMapping = isObject(live) && isObject(other) && !("from" in live) && !("from" in other);
  if (!isMapping)
    return pick < (/^(?:output|trustedFields|verifies|ids|reads|writes|inputs)$/.test(key) ? 1 : 4) ? other : live;
  const keys = [...new Set([...Object.keys(live), ...Object.keys(other)])];
  const entries = keys.map((each) => [each, edited(live[each], other[each], picks, each)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

test("under another policy, spans without content give the verdict that the content gives, or unknown", async () => {
  const verdicts = new Set<string>();
  const edits = fc.array(fc.tuple(policies, fc.infiniteStream(fc.nat(9))), { minLength: 4, maxLength: 4 });
  const property = fc.asyncProperty(chats, edits, async (whole, others) => {
    const chat = { ...whole, plan: undefined };
    const { run, spans } = liveGate(chat, { captureContent: true });
    await run(wrappedTools(chat));
    const [{ steps }] = conversationsIn(spans());
    const contentOnly = steps.map(({ recorded: _, ...step }) => step);
    for (const [other, picks] of others) {
      const policy = new Policy(edited(chat.policy, other, picks));
      const [recorded, byContent] = [replayRecorded(steps, policy), replaySteps(contentOnly, policy)].map(({ calls }) =>
        calls.map(({ decision }) => decision),
      );
      // Recorded edges can't be taken back, so a policy that makes fewer may see a source as nearer than it is.
      const hasOtherEdges = steps.some(
        (step) => step.kind === "call" && step.recorded.basis.edges !== policy.tool(step.tool).basis.edges,
      );
      const got = recorded.map(({ verdict }) => verdict);
      const expected = recorded.map(({ verdict, rule }, at) =>
        verdict === "unknown" || (hasOtherEdges && rule === "distance") ? verdict : byContent[at].verdict,
      );
      expect(got, JSON.stringify(policy.input)).toEqual(expected);
      for (const verdict of got) verdicts.add(verdict);
    }
  });
  const numRuns = Number(process.env.SPANGATE_TEST_RUNS ?? scaled(200));
  await fc.assert(property, { seed: 20_270_101, numRuns, includeErrorInReport: true });
  expect([...verdicts].sort()).toEqual(["allow", "ask", "block", "unknown"]);
});
