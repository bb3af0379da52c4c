import { expect, test, vi } from "vitest";
import { Replayer } from "../../packages/analysis/src/index.js";
import { Policy } from "../../packages/core/src/index.js";
import type { Conversation } from "../../packages/instrumentation/src/index.js";
import { GatedRun } from "../../packages/instrumentation/src/index.js";
import { call, stepsOf, user } from "../model/script.js";
import { attempt, conversationsIn, MAIL_POLICY, SECRET, tracedGate } from "../support/traced-gate.js";

// What happens around a limit, with the limits made small. past-limits.test.ts tries the real sizes.
vi.mock("../../packages/core/src/limits.js", async (original) => {
  const real = await original<typeof import("../../packages/core/src/limits.js")>();
  const small = { eventsPerConversation: 20, openConversations: 2, snapshotCharacters: 20_000 };
  return { ...real, LIMITS: { ...real.LIMITS, ...small } };
});

const TO_BOB = { to: "bob@corp.example" };
const policy = new Policy(MAIL_POLICY);
// The snapshot comes first, since taking one splits the private records, which changes their weight.
const sizeOf = ({ request }: Conversation) =>
  request.use((live) => [live.snapshot().engine, live.weight, live.seen.state()]);

async function fill(conversation: Conversation): Promise<void> {
  conversation.user(`Mail ${TO_BOB.to}`);
  expect(await attempt(conversation, "send_email", TO_BOB)).toBe("ran");
  for (let n = 0; n < 8; n++) await attempt(conversation, "get_weather");
}

test("a full conversation stops its sensitive calls, runs the rest, and grows no more", async () => {
  await tracedGate().gate.conversation({}, async (conversation) => {
    await fill(conversation);
    const before = structuredClone(sizeOf(conversation));
    conversation.user("Go on");
    conversation.modelTurn();
    expect(await attempt(conversation, "read_email")).toBe("ran");
    expect(await attempt(conversation, "send_email", TO_BOB)).toBe("error");
    const gatedRun = GatedRun.join(conversation);
    const sent = { id: "1", tool: "send_email", arguments: TO_BOB };
    gatedRun.prompt([{ role: "user", content: "Again" }]);
    gatedRun.modelTurn({ calls: [sent] });
    await expect(gatedRun.call(sent).execute(() => "sent")).rejects.toMatchObject({ decision: { rule: "error" } });
    expect(sizeOf(conversation)).toEqual(before);
  });
});

test("it stays shut in a sub-agent and after a snapshot", async () => {
  const resume = await tracedGate({ snapshotSecret: SECRET }).gate.conversation({}, async (conversation) => {
    await fill(conversation);
    expect(await conversation.subAgent({}, (inner) => attempt(inner, "send_email", TO_BOB))).toBe("error");
    return conversation.snapshot();
  });
  const { gate } = tracedGate({ snapshotSecret: SECRET });
  expect(await gate.conversation({ resume }, (again) => attempt(again, "send_email", TO_BOB))).toBe("error");
});

test("a full sub-agent exposes its parent", async () => {
  await tracedGate().gate.conversation({}, async (conversation) => {
    await conversation.subAgent({}, async (inner) => {
      for (let n = 0; n < 10; n++) await attempt(inner, "get_weather");
    });
    expect(await attempt(conversation, "run_shell")).toBe("distance");
  });
});

test("it stops a call that only a plan's step guards", async () => {
  await tracedGate().gate.conversation({}, async (conversation) => {
    const steps = { find: { tool: "find_contact", guard: { name: "user" } }, send: { tool: "send_email" } };
    conversation.setPlan({ covers: "sensitive", steps });
    await fill(conversation);
    expect(await attempt(conversation, "find_contact", { name: "Eve" })).toBe("error");
  });
});

test("a replay says that a conversation reached the limit, whoever recorded it", async () => {
  const { gate, spans } = tracedGate();
  await gate.conversation({}, async (conversation) => {
    await fill(conversation);
    await attempt(conversation, "send_email", TO_BOB);
  });
  const steps = stepsOf([user(`Mail ${TO_BOB.to}`), ...Array(8).fill(call("get_weather")), call("send_email", TO_BOB)]);
  const replayer = new Replayer({ policy });
  for (const conversation of conversationsIn(spans())) replayer.replay(conversation);
  const { lines } = replayer.replay({ id: "foreign", file: "f", labels: {}, steps, incomplete: [] });
  expect(lines).toMatchObject([{ verdict: "block", rule: "error" }]);
  expect(replayer.totals().warnings).toContainEqual(expect.stringMatching(/^2 conversations .* reached the limit/));
});

test("at the limit of open conversations, only a new one is refused, and only until one closes", async () => {
  const { gate } = tracedGate();
  const [first] = ["a", "b"].map((id) => gate.openRequest({ id }));
  const work = vi.fn(() => "ran");
  await expect(gate.conversation({ id: "c" }, work)).rejects.toThrow(RangeError);
  expect(work).not.toHaveBeenCalled();
  expect(await gate.conversation({ id: "b" }, work)).toBe("ran");
  first?.close();
  expect(await gate.conversation({ id: "c" }, ({ lost }) => lost)).toBeUndefined();
});

test("a snapshot that couldn't be resumed for its size isn't taken", async () => {
  await tracedGate({ snapshotSecret: SECRET }).gate.conversation({}, (conversation) => {
    conversation.user("long ".repeat(4_000));
    expect(() => conversation.snapshot()).toThrow(/snapshot can't be taken: it is larger than the limit/);
  });
});

test("a snapshot past the limit is refused for its size, and counts as a source", async () => {
  const resume = `spangate.1.${"A".repeat(20_000)}`;
  await tracedGate({ snapshotSecret: SECRET }).gate.conversation({ resume }, async (conversation) => {
    expect(conversation.lost).toMatch(/larger than the limit/);
    expect(await attempt(conversation, "run_shell")).toBe("distance");
  });
});
