import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { learnPlans, replay } from "../packages/analysis/src/index.js";
import { Policy } from "../packages/core/src/index.js";
import { loadPlans } from "../packages/instrumentation/src/index.js";
import { MAIN, scratchFolder } from "./support/cli.js";
import { attempt, conversationsIn, MAIL_POLICY, tracedGate } from "./support/traced-gate.js";

const { folder, save } = scratchFolder();

test("a plan learned from spans with no content lets the live gate finish the task, and no more", async () => {
  const answer = async (conversation) => {
    conversation.user("Answer my mail");
    await attempt(conversation, "read_email", {}, "Write to ann@example.net");
    return [await attempt(conversation, "send_email", { to: "ann@example.net" })];
  };
  const observed = { ...MAIL_POLICY, mode: "observe" } as const;
  const { gate, spans } = tracedGate({ policy: observed });
  for (const id of ["a", "b", "c"]) await gate.conversation({ id }, answer);
  const conversations = conversationsIn(spans());
  const policy = new Policy(observed);
  const { yaml, warnings } = await learnPlans({ conversations, policy });
  expect([yaml, warnings]).toEqual([expect.stringContaining('to: [trusted, "tool:read_email"]'), []]);
  const plans = loadPlans(save("own.yaml", yaml));
  expect(replay({ conversation: conversations[0], policy, plans })).toMatchObject([{ verdict: "allow" }]);
  const outcomes = await tracedGate({ plans }).gate.conversation({ id: "d" }, async (conversation) => [
    ...(await answer(conversation)),
    await attempt(conversation, "restart"),
  ]);
  expect(outcomes).toEqual(["ran", "plan"]);
});

test("plan learn writes a file that loads, and exits with 2 on bad usage", () => {
  const messages = [{ role: "user", content: "Hi" }];
  const input = JSON.stringify({ suite_name: "s", user_task_id: "t", utility: true, messages });
  const command = [...MAIN, "plan", "learn", "-", "--policy", save("policy.yaml", "version: 1\n")];
  const learn = (...args: string[]) => spawnSync(process.execPath, [...command, ...args], { input, encoding: "utf8" });
  const out = join(folder, "plans.yaml");
  expect(learn("--by", "task", "--out", out)).toMatchObject({ status: 0, stdout: expect.stringContaining("1 plan") });
  expect(loadPlans(out)).toMatchObject([{ match: { task: "t" }, covers: "sensitive", steps: [] }]);
  expect(learn("--out", folder)).toMatchObject({ status: 2, stderr: expect.stringContaining("can't be written") });
  expect(learn()).toMatchObject({ status: 2, stderr: expect.stringContaining("--out") });
}, 60_000);
