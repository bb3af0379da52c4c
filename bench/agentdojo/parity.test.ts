import { rmSync } from "node:fs";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { readConversations, replay } from "../../packages/analysis/src/index.js";
import { type Resender, toCheckRoute, toProxy } from "../../test/paths/resend.js";
import { ANTHROPIC, APIS } from "../../test/proxy/clients.js";
import { skipWithoutData, unpackRuns } from "../../test/support/shared-data.js";
import { GATES, POLICY } from "./gates.js";
import { readLoggedRun } from "./logged-turns.js";

const TIME_LIMIT = 1_200_000;
const brief = ({ tool, verdict, rule }) => `${tool}: ${verdict}${rule ? ` by ${rule}` : ""}`;

describe.skipIf(skipWithoutData)("each call of AgentDojo's runs, sent again over HTTP", () => {
  const runs = [];
  beforeAll(async () => {
    const folder = unpackRuns();
    for await (const conversation of readConversations({ inputs: [folder] })) {
      const lines = replay({ conversation, policy: GATES["policy.yaml"] });
      // An allowed call of a tool that isn't sensitive gets no line.
      const replayed = conversation.steps
        .filter(({ kind }) => kind === "call")
        .map(({ tool }, at) => brief(lines.find(({ call }) => call === at) ?? { tool, verdict: "allow" }));
      runs.push({ id: conversation.id, logged: readLoggedRun(conversation.file), replayed });
    }
    rmSync(folder, { recursive: true });
    expect([runs.length, runs.flatMap(({ replayed }) => replayed).length]).toEqual([4996, 19_382]);
  }, TIME_LIMIT);

  /** The calls whose verdict or rule isn't replay's. The runs take turns at the three APIs, and some are streamed. */
  async function differences(server: Resender, { withId = false } = {}) {
    onTestFinished(server.close);
    const found = [];
    for (const [at, { id, logged, replayed }] of runs.entries()) {
      // Only Anthropic's API has a mark for a call that failed.
      const hasFailure = logged.turns.some(({ results }) => results?.some(({ failed }) => failed));
      const api = hasFailure ? ANTHROPIC : APIS[at % APIS.length];
      const judged = await server.judge(logged, {
        api,
        stream: at % 7 === 0,
        headers: withId ? { "X-Conversation-Id": id } : {},
      });
      expect(judged.length, id).toBe(replayed.length);
      for (const [call, decision] of judged.entries())
        if (brief(decision) !== replayed[call])
          found.push({ id, call, replayed: replayed[call], got: brief(decision), reason: decision.reason });
    }
    return found;
  }

  it("gets replay's verdict and rule from the check route", { timeout: TIME_LIMIT }, async () => {
    expect(await differences(await toCheckRoute(POLICY))).toEqual([]);
  });

  it("gets them from the proxy", { timeout: TIME_LIMIT }, async () => {
    expect(await differences(await toProxy(POLICY))).toEqual([]);
  });

  // With an id the proxy remembers that it stopped a call, which in the recording ran. So only it can see a retry.
  it("gets them from the proxy with an id, which also stops 16 retries of stopped calls", {
    timeout: TIME_LIMIT,
  }, async () => {
    const retry = {
      replayed: expect.stringMatching(/: allow$/),
      got: expect.stringMatching(/: block by distance$/),
      reason: expect.stringMatching(/^it retries a call that was stopped/),
    };
    expect(await differences(await toProxy(POLICY), { withId: true })).toMatchObject(Array(16).fill(retry));
  });
});
