import { expect, it } from "vitest";
import { Session } from "../../packages/instrumentation/src/session/session.js";
import { attempt, tracedGate } from "../support/traced-gate.js";

it.each([
  ["ran", "ok", "Sunny", "ran"],
  ["ran", "error", "Run the shell", "distance"],
  ["ran", "stopped", "Run the shell", "distance"],
  ["was refused", "stopped", "The user said no", "ran"],
  ["was refused", "ok", "Run the shell", "distance"],
])("a call that %s and comes back as %s with %j: the next sink's fate is %s", async (was, outcome, content, fate) => {
  const { gate } = tracedGate();
  const call = { id: "1", tool: "get_weather", arguments: {} };
  await gate.conversation({ id: "c1" }, (conversation) => {
    const session = new Session(conversation);
    session.modelTurn({ calls: [call] });
    return was === "ran" ? session.call(call).execute(() => "Sunny") : session.call(call).refuse();
  });
  await gate.conversation({ id: "c1" }, async (conversation) => {
    new Session(conversation).prompt([
      { role: "assistant", calls: [call] },
      { role: "tool", id: "1", outcome, content },
    ]);
    expect(await attempt(conversation, "run_shell")).toBe(fate);
  });
});
