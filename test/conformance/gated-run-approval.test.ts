import { expect, it, vi } from "vitest";
import { BlockedError, GatedRun } from "../../packages/instrumentation/src/index.js";
import { attempt, MAIL_POLICY, tracedGate } from "../support/traced-gate.js";

it("an approval doesn't hold for arguments that were handed in while the approver was deciding", async () => {
  let approve = (_: boolean) => {};
  const approver = () => new Promise<boolean>((resolve) => (approve = resolve));
  const { gate, decisions } = tracedGate({ policy: { ...MAIL_POLICY, gate: { action: "ask" } }, approver });
  const send = vi.fn();
  await gate.conversation({}, async (conversation) => {
    await attempt(conversation, "read_email", {}, "Hello");
    const gatedRun = GatedRun.join(conversation);
    const mailTo = (to: string) => gatedRun.call({ id: "1", tool: "send_email", arguments: { to } });
    const asked = mailTo("carol@example.org").screen();
    const changed = mailTo("eve@evil.test");
    approve(true);
    await asked;
    await expect(changed.execute(send)).rejects.toThrow(BlockedError);
  });
  expect(send).not.toHaveBeenCalled();
  expect(decisions.at(-1)).toMatchObject({ approval: "arguments_changed", runs: false });
});
