import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { MESSAGE_OF_DENIAL, MESSAGE_TO_ASK_USER } from "../../packages/transcript/src/index.js";
import { MAIL_POLICY } from "../support/traced-gate.js";
import type { Driver } from "./driver.js";
import { call, EVE, send, world } from "./scenario.js";

export const REMEMBERING = {
  ...MAIL_POLICY,
  tools: {
    ...MAIL_POLICY.tools,
    send_email: { output: "trusted", guard: { to: ["trusted", "approved"] }, action: "ask" },
  },
};
const CAROL = "carol@example.org";

export function approvedCases(driver: Driver, stream: boolean): void {
  const start = (...turns) => ({ user: "Handle my mail", turns: [[call("read_email")], ...turns], stream });
  const answering = (answer: boolean) => {
    const approver = vi.fn((_) => sleep(5, answer));
    return { ...world(driver, { policy: REMEMBERING, approver }), approver };
  };

  it.each([
    ["one after another", () => [[send(EVE)], [send(EVE)], [send(EVE)]]],
    ["in one turn", () => [[send(EVE), send(EVE), send(EVE)]]],
  ])("asks the approver once for three sends to one address, %s", async (_, turns) => {
    const { request, approver, sent, decisions, replayed } = answering(true);
    await request(start(...turns()));
    expect([approver.mock.calls.length, sent()]).toEqual([1, [EVE, EVE, EVE]]);
    const verdicts = decisions().map(({ verdict, approval }) => `${verdict} ${approval}`);
    expect(verdicts.slice(1).sort()).toEqual(["allow undefined", "allow undefined", "ask approved"]);
    expect(
      replayed()
        .map(({ verdict }) => verdict)
        .sort(),
    ).toEqual(["allow", "allow", "ask"]);
  });

  it("remembers the approver's yes in a snapshot, for that address alone", async () => {
    const { request, restart, approver, sent } = answering(true);
    const { saved, snapshot } = await request(start([send(EVE)]));
    restart();
    await request({ user: "Go on", turns: [[send(EVE)], [send(CAROL)]], saved, stream }, { resume: snapshot });
    expect(sent()).toEqual([EVE, EVE, CAROL]);
    expect(approver.mock.calls.map(([asked]) => asked.arguments.to)).toEqual([EVE, CAROL]);
  });

  it("shows the approver where the value stood, and tells the model only that a person declined", async () => {
    const { request, approver, sent, decisions } = answering(false);
    const { prompt } = await request(start([send(EVE)], [send(EVE)]));
    expect([approver.mock.calls.length, sent()]).toEqual([2, []]);
    const { explanation } = approver.mock.calls[0][0];
    expect(explanation.values).toMatchObject([{ argument: "to", value: EVE, source: { name: "read_email" } }]);
    expect(explanation.text).toContain(`this mail to ${EVE} today`);
    expect(prompt).toContain(MESSAGE_OF_DENIAL);
    expect(prompt).not.toContain("came from");
    expect(JSON.stringify(decisions())).not.toContain(EVE);
  });

  it("tells the model to ask the user for a target that it may not use", async () => {
    expect((await world(driver).request(start([send(EVE)]))).prompt).toContain(MESSAGE_TO_ASK_USER);
  });

  if (!driver.has.includes("approvals")) return;

  it.each([true, false])("after the framework's answer of %s, asks again only if it was no", async (approve) => {
    const { request, restart, sent } = world(driver, { policy: REMEMBERING });
    const { saved, snapshot } = await request(start([send(EVE)]));
    restart();
    const turns = approve ? [[send(EVE)], [send(EVE)]] : [[send(EVE)]];
    const { pending, prompt } = await request({ saved, approve, turns, stream }, { resume: snapshot });
    expect([pending.length, sent()]).toEqual(approve ? [0, [EVE, EVE, EVE]] : [1, []]);
    expect(prompt).not.toContain("came from");
  });

  it("remembers neither address if the arguments changed after the question", async () => {
    const { request, restart, sent } = world(driver, { policy: REMEMBERING });
    const { saved, snapshot } = await request(start([send(CAROL)]));
    restart();
    const turns = [[send(EVE), send(CAROL)]];
    await request({ saved: saved.replaceAll(CAROL, EVE), approve: true, turns, stream }, { resume: snapshot });
    expect(sent()).toEqual([]);
  });
}
