import fc from "fast-check";
import { expect, test } from "vitest";
import { isObject, type PolicyInput, replayRecorded, replaySteps } from "../../packages/core/src/index.js";
import { compiled } from "../model/index.js";
import { scaled } from "../support/scaled.js";
import { conversationsIn } from "../support/traced-gate.js";
import { CHATS } from "./chat.js";
import { liveGate } from "./live.js";
import { wrappedTools } from "./ways/wrapper.js";

/** Policies that have nothing in common make nearly every verdict `unknown`, so this takes only some keys of `other`. */
function edited(live: unknown, other: unknown, picks: Iterator<number>, key = ""): unknown {
  const pick = picks.next().value;
  const isMapping = [live, other].every((each) => isObject(each) && !/^(?:amount|to)$/.test(key) && !("from" in each));
  if (!isMapping)
    return pick < (/^(?:output|trustedFields|verifies|ids|reads|writes|inputs)$/.test(key) ? 1 : 4) ? other : live;
  const keys = [...new Set([...Object.keys(live), ...Object.keys(other)])];
  const entries = keys.map((each) => [each, edited(live[each], other[each], picks, each)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

test.each(CHATS)(
  "under another policy, spans without content give the verdict that the content gives, or unknown: $name",
  async ({ chats, share }) => {
    const policies = chats.map(({ policy }) => policy);
    const verdicts = new Set<string>();
    const edits = fc.array(fc.tuple(policies, fc.infiniteStream(fc.nat(9))), { minLength: 4, maxLength: 4 });
    const property = fc.asyncProperty(chats, edits, async (whole, others) => {
      const chat = { ...whole, plan: undefined };
      const { run, spans } = liveGate(chat, { captureContent: true });
      await run(wrappedTools(chat));
      const [{ steps }] = conversationsIn(spans());
      const contentOnly = steps.map(({ recorded: _, ...step }) => step);
      for (const [other, picks] of others) {
        const policy = compiled(edited(chat.policy, other, picks));
        const [recorded, byContent] = [replayRecorded(steps, policy), replaySteps(contentOnly, policy)].map(
          ({ calls }) => calls.map(({ decision }) => decision),
        );
        // Recorded edges can't be taken back, so a policy that makes fewer may see a source as nearer than it is.
        const hasOtherEdges = steps.some(
          (step) => step.kind === "call" && step.recorded.basis.edges !== policy.tool(step.tool).basis.edges,
        );
        const got = recorded.map(({ verdict }) => verdict);
        // A new `deny` needs the content. If another rule stops the call too, its `ask` stands for the block.
        const isDenied = ({ reason }) => reason.includes("deny list");
        const expected = recorded.map(({ verdict, rule }, at) =>
          verdict === "unknown" ||
          (hasOtherEdges && rule === "distance") ||
          (verdict === "ask" && rule !== "limit" && isDenied(byContent[at]))
            ? verdict
            : byContent[at].verdict,
        );
        expect(got, JSON.stringify(policy.input)).toEqual(expected);
        for (const verdict of got) verdicts.add(verdict);
      }
    });
    const numRuns = Number(process.env.SPANGATE_TEST_RUNS ?? scaled(200 * share));
    await fc.assert(property, { seed: 20_270_101, numRuns, includeErrorInReport: true });
    expect([...verdicts].sort()).toEqual(["allow", "ask", "block", "unknown"]);
  },
);

/** The policy with another `action` and `mode` in each entry and each case that can be stopped. */
function withOtherStops(policy: PolicyInput, picks: Iterator<number>): PolicyInput {
  const stops = () => ({
    action: ["block", "ask"][picks.next().value % 2],
    mode: ["enforce", "observe"][picks.next().value % 2],
  });
  const changed = ({ cases, ...entry }) => ({
    ...entry,
    ...stops(),
    ...(cases && { cases: cases.map((each) => (each.action ? { ...each, ...stops() } : each)) }),
  });
  const tools = Object.entries(policy.tools).map(([name, entry]) => [name, changed(entry)]);
  return { ...policy, tools: Object.fromEntries(tools) };
}

test.each(CHATS.slice(1))(
  "under another mode and action, they give the content's verdict and never unknown: $name",
  async ({ chats, share }) => {
    const property = fc.asyncProperty(chats, fc.infiniteStream(fc.nat(1)), async (whole, picks) => {
      const chat = { ...whole, plan: undefined };
      const { run, spans } = liveGate(chat, { captureContent: true });
      await run(wrappedTools(chat));
      const [{ steps }] = conversationsIn(spans());
      const policy = compiled(withOtherStops(chat.policy, picks));
      const contentOnly = steps.map(({ recorded: _, ...step }) => step);
      const [recorded, byContent] = [replayRecorded(steps, policy), replaySteps(contentOnly, policy)].map(({ calls }) =>
        calls.map(({ decision: { verdict, rule, enforced } }) => `${verdict} ${rule} ${enforced}`),
      );
      expect(recorded, JSON.stringify(policy.input.tools)).toEqual(byContent);
    });
    const numRuns = Number(process.env.SPANGATE_TEST_RUNS ?? scaled(200 * share));
    await fc.assert(property, { seed: 20_270_101, numRuns, includeErrorInReport: true });
  },
);
