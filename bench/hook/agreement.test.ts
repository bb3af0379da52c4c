import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readConversations } from "../../packages/analysis/src/index.js";
import { replaySteps } from "../../packages/core/src/index.js";
import { toPolicy } from "../../packages/instrumentation/src/index.js";
import { memorySession } from "../../test/hook/memory-session.js";
import { claudeCode, PROGRAMS, start } from "../../test/hook/programs.js";
import { DATA, skipWithoutData } from "../../test/support/shared-data.js";

const asText = (content: unknown): string => (typeof content === "string" ? content : JSON.stringify(content ?? ""));

test.skipIf(skipWithoutData).each(PROGRAMS)("the hook of $name gives each coding case its verdict", (program) => {
  const policy = toPolicy("the test", { version: 1, extends: "coding" });
  const cases = JSON.parse(readFileSync(join(DATA, "coding/cases.json"), "utf8"));
  const wrong = cases.filter(({ user, before, calls, expected }) => {
    const { send, run } = memorySession(program, policy);
    send(start());
    send(program.prompt(user));
    const runs = [...before, ...calls].map(
      ({ tool, args, result }, at) => run({ id: `${at}`, tool, input: args }, asText(result)).runs,
    );
    return runs.slice(0, before.length).includes(false) || runs.includes(false) !== (expected === "stop");
  });
  expect([cases.length > 0, wrong.map(({ name }) => name)]).toEqual([true, []]);
});

test.skipIf(skipWithoutData)(
  "the hook gives replay's verdicts on real Claude Code sessions",
  async () => {
    // In a recording every call ran, as it does in observe mode.
    const policy = toPolicy("the test", { version: 1, extends: "coding", mode: "observe" });
    const folder = mkdtempSync(join(tmpdir(), "spangate-coding-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    execFileSync("tar", ["-xf", join(DATA, "coding/honest.tar.xz"), "-C", folder]);
    const pairs = new Map<string, number>();
    for await (const { steps, sharedCalls } of readConversations({ inputs: [folder] })) {
      const calls = steps.filter((step) => step.kind === "call");
      const { send, latest } = memorySession(claudeCode, policy, calls[0]?.workspace);
      const callAt = (at: number) => ({ id: `${at}`, tool: calls[at].tool, input: calls[at].arguments });
      const replayed = replaySteps(steps, policy).calls;
      send(start());
      for (const step of steps) {
        if (step.kind === "input") {
          send({ ...claudeCode.prompt(asText(step.content)), source: step.role === "user" ? "user" : "system" });
        } else if (step.kind === "result") {
          const report = step.outcome === "ok" ? claudeCode.after : claudeCode.failed;
          send(report(callAt(step.call), asText(step.content)));
        } else if (step.kind === "call") {
          const at = calls.indexOf(step);
          send(claudeCode.before(callAt(at)));
          const pair = `replay ${replayed[at].decision.verdict}, hook ${latest().verdict}`;
          if (at >= (sharedCalls ?? 0)) pairs.set(pair, (pairs.get(pair) ?? 0) + 1);
        }
      }
    }
    expect(Object.fromEntries(pairs)).toEqual({
      "replay allow, hook allow": 6604,
      "replay ask, hook ask": 43,
      "replay unknown, hook ask": 2,
    });
  },
  600_000,
);
