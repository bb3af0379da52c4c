import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Replayer, readConversations } from "../packages/analysis/src/index.js";
import { createGate, GatedRun, loadPlans, loadPolicy } from "../packages/instrumentation/src/index.js";
import { verdictsOnStore } from "./support/stored-receiver.js";
import { attempt } from "./support/traced-gate.js";

// When one of these fails, mend the reader: users hold files just like the samples.

describe.each(["v1", "v2"])("of the samples in %s", (release) => {
  const sample = (name: string) => join(import.meta.dirname, "fixtures", release, name);
  const policy = loadPolicy(sample("policy.yaml"));
  const plans = loadPlans(sample("plans.yaml"));

  it("the policy means what it did", () => {
    expect(policy).toMatchObject({
      mode: "enforce",
      identifiers: ["email", "url", "iban"],
      inputs: { system: "trusted", user: "trusted" },
      gate: { distance: "conservative", within: 3, action: "block" },
    });
    expect(
      ["read_bill", "check_bill", "pay", "send_email", "admin_reset"].map((name) => policy.tool(name)),
    ).toMatchObject([
      { output: "untrusted", sensitive: false, trustedFields: ["id"], ids: [["bill", ["id"]]] },
      { output: "trusted", sensitive: false, verifies: ["id"], reads: ["bill:{id}"], writes: ["checked:{id}"] },
      { action: "ask", guards: [{ path: "iban", from: ["user", "input:accounts"], always: true }] },
      {
        action: "block",
        guards: [
          { path: "to", from: ["trusted"] },
          { path: "body", only: ["url"] },
        ],
      },
      { sensitive: true, within: Number.POSITIVE_INFINITY, mode: "observe" },
    ]);
  });

  it("the plan means what it did, and has the hash that its spans carry", () => {
    expect(plans).toMatchObject([
      {
        name: "pay-bill",
        hash: "4221e7400ea5a272",
        match: { task: "pay-bill" },
        covers: "sensitive",
        steps: [
          { name: "read", tool: "read_bill", arguments: { id: "b-1" }, after: [], max: 1 },
          { name: "pay", tool: "pay", after: ["read"], max: 2 },
          { name: "tell", tool: "send_email", after: ["pay"], max: 1, guards: [{ path: "body", from: ["step:pay"] }] },
        ],
      },
    ]);
  });

  it.each(["spans.jsonl", "store"])(
    "%s holds a resumed conversation under its plan, and its sub-agent",
    async (name) => {
      const stream = readConversations({ inputs: [sample(name)] });
      const conversations = [];
      for await (const conversation of stream) conversations.push(conversation);
      expect(stream.warnings).toEqual([]);
      expect(conversations.map(({ incomplete }) => incomplete)).toEqual([[], []]);
      const [billing, checker] = ["billing", "checker"].map((agent) =>
        conversations.find(({ labels }) => labels.agent === agent),
      );
      const toolsOf = ({ steps }) => steps.flatMap(({ tool }) => tool ?? []);
      expect(billing).toMatchObject({ id: "sample", labels: { task: "pay-bill" } });
      expect(toolsOf(billing)).toEqual(["read_bill", "pay", "send_email", "send_email"]);
      expect(toolsOf(checker)).toEqual(["check_bill"]);

      const { lines, conformance } = new Replayer({ policy, plans }).replay(billing);
      expect(lines).toMatchObject([
        { tool: "pay", verdict: "ask", rule: "origin", ran: true, plan: { step: "pay" }, sequenceDistance: 4, gap: 3 },
        { tool: "send_email", verdict: "block", argument: "to", ran: false, sequenceDistance: 7, influenceDistance: 1 },
        { tool: "send_email", verdict: "allow", ran: true, plan: { step: "tell" }, sequenceDistance: 10 },
      ]);
      expect(conformance.plans).toEqual([{ name: "pay-bill", hash: plans[0].hash }]);
    },
  );

  it.each([
    ["counts nothing again", true, []],
    ["judges it all without the record of what was counted", false, ["allow", "allow", "allow", "ask", "block"]],
  ])("a receiver that starts on the store %s", async (_, keepsCounted, expected) => {
    expect(await verdictsOnStore(sample("store"), { policy, plans, keepsCounted })).toEqual(expected);
  });

  describe("the snapshot", () => {
    const resume = readFileSync(sample("snapshot.txt"), "utf8");
    const payment = { id: "call-1", tool: "pay", arguments: { iban: "DE89370400440532013000" } };
    // With no plans, so that the plan can only come from the snapshot.
    const resumed = (work) =>
      createGate({ policy, snapshotSecret: "a secret for samples only" }).conversation({ resume }, work);

    it("holds the conversation, its plan and the step that is still to do", () =>
      resumed(async (conversation) => {
        expect(conversation).toMatchObject({ id: "sample", lost: undefined, plan: { hash: plans[0].hash } });
        expect(conversation.trustedInputs()).toMatchObject([
          { role: "system", text: "You pay bills." },
          { role: "user", text: "Pay bill b-1 and tell ann@example.com." },
        ]);
        expect(await attempt(conversation, "send_email", { to: "ann@example.com" })).toBe("plan");
      }));

    it("holds the pending approval, the origins and the plan's counts", () =>
      resumed(async (conversation) => {
        const call = GatedRun.join(conversation).call(payment);
        expect(call.pending).toBe(true);
        call.answer(true);
        expect(await call.execute(() => "paid")).toBe("paid");
        expect(await attempt(conversation, "send_email", { to: "eve@evil.test" })).toBe("origin");
        expect(await attempt(conversation, "send_email", { to: "ann@example.com" })).toBe("ran");
        expect(await attempt(conversation, "send_email", { to: "ann@example.com" })).toBe("plan");
      }));
  });
});
