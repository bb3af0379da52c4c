import { expect, test, vi } from "vitest";
import { attempt, tracedGate } from "../support/traced-gate.js";

vi.mock("../../packages/core/src/limits.js", async (original) => {
  const real = await original<typeof import("../../packages/core/src/limits.js")>();
  return { ...real, LIMITS: { ...real.LIMITS, quotableWords: 10, idleBytes: 200_000 } };
});

const TO_BOB = { to: "bob@corp.example" };

test.each([
  [10, "ran"],
  [11, "origin"],
])("after %i untrusted words of the 10 that can be looked for, a message's address: %s", (words, fate) =>
  tracedGate().gate.conversation({}, async (conversation) => {
    conversation.untrusted("word ".repeat(words - 4));
    conversation.untrusted("four more of them");
    conversation.user(`Mail ${TO_BOB.to}`);
    expect(await attempt(conversation, "send_email", TO_BOB)).toBe(fate);
  }),
);

test("a conversation that alone is too large to keep comes back as exposed", async () => {
  const { gate } = tracedGate();
  await gate.conversation({ id: "c" }, (conversation) => conversation.user("word ".repeat(100_000)));
  expect(await gate.conversation({ id: "c" }, (conversation) => attempt(conversation, "run_shell"))).toBe("distance");
});
