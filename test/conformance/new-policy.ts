import { expect, it } from "vitest";
import { MAIL_POLICY } from "../support/traced-gate.js";
import type { Driver } from "./driver.js";
import { ASKING, BOB, call, EVE, send, world } from "./scenario.js";

const ANN = "ann@example.com";
const withTools = (tools) => ({ ...MAIL_POLICY, tools: { ...MAIL_POLICY.tools, ...tools } });

export function newPolicyCases(driver: Driver, stream: boolean): void {
  const user = `Handle my mail, then write to ${BOB}`;

  it("finishes the open request under the old one, and withdraws trust in the next", async () => {
    const change = async () => {
      here.gate().setPolicy(withTools({ find_contact: {} }));
      return "Sunny";
    };
    const here = world(driver, {}, { get_weather: { run: change } });
    const turns = [[call("read_email")], [call("find_contact")], [call("get_weather")], [send(ANN)]];
    const { saved } = await here.request({ user, turns, stream });
    await here.request({ user: "Go on", turns: [[send(ANN)], [send(EVE)], [send(BOB)]], saved, stream });
    expect(here.sent()).toEqual([ANN, BOB]);
    expect(here.stored()).toMatchObject([{ incomplete: [] }]);
  });

  if (driver.has.includes("schemas")) {
    it("refuses one that guards an argument which a tool doesn't have", async () => {
      const { request, gate, sent } = world(driver);
      const { saved } = await request({ user, turns: [[call("read_email")]], stream });
      const misspelt = withTools({ save_note: { guard: { naem: "trusted" } } });
      expect(() => gate().setPolicy(misspelt)).toThrow("save_note has no such argument");
      await request({ user: "Go on", turns: [[send(EVE)], [send(BOB)]], saved, stream });
      expect(sent()).toEqual([BOB]);
    });
  }

  if (driver.has.includes("approvals")) {
    it.each([
      ["blocks", MAIL_POLICY, []],
      ["still asks about", { ...withTools({ other: {} }), gate: { action: "ask" } }, [EVE]],
    ])("judges again a waiting call that it %s", async (_, policy, allowed) => {
      const { request, gate, sent } = world(driver, { policy: ASKING });
      const { saved } = await request({ user, turns: [[call("read_email")], [send(EVE)]], stream });
      gate().setPolicy(policy);
      await request({ saved, approve: true, turns: [], stream });
      expect(sent()).toEqual(allowed);
    });
  }
}
