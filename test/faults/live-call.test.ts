import { expect, test } from "vitest";
import type { Conversation } from "../../packages/instrumentation/src/index.js";
import { GatedRun } from "../../packages/instrumentation/src/index.js";
import { attempt, SECRET, tracedGate } from "../support/traced-gate.js";

const [BOB, EVE] = ["bob@corp.example", "eve@evil.test"];

function breakEngine({ request }: Conversation, method: "call" | "finish"): void {
  request.use(({ engine }) => {
    engine[method] = () => {
      throw new Error("a bug");
    };
  });
}

test.each([
  ["all", "error"],
  ["sensitive", "ran"],
  [undefined, "ran"],
] as const)("when the engine fails under a plan that covers %s, a harmless call gives %s", async (covers, harmless) => {
  await tracedGate().gate.conversation({}, async (conversation) => {
    if (covers) conversation.setPlan({ covers, steps: { look: { tool: "get_weather" } } });
    breakEngine(conversation, "call");
    expect([await attempt(conversation, "get_weather"), await attempt(conversation, "restart")]).toEqual([
      harmless,
      "error",
    ]);
  });
});

test("a result that the engine fails on counts as a source", async () => {
  await tracedGate().gate.conversation({}, async (conversation) => {
    breakEngine(conversation, "finish");
    expect([await attempt(conversation, "get_weather"), await attempt(conversation, "run_shell")]).toEqual([
      "ran",
      "distance",
    ]);
  });
});

test("a call is judged again if its arguments change before it runs", async () => {
  await tracedGate().gate.conversation({}, async (conversation) => {
    conversation.user(`Mail ${BOB}`);
    await attempt(conversation, "read_email");
    const gatedRun = GatedRun.join(conversation);
    gatedRun.modelTurn({ calls: [{ id: "1", tool: "send_email", arguments: { to: BOB } }] });
    const call = gatedRun.call({ id: "1", tool: "send_email", arguments: { to: EVE } });
    expect([await call.screen(), call.decision.rule]).toEqual(["stop", "origin"]);
  });
});

test("an approval is void once the arguments change", async () => {
  const policy = { version: 1, tools: { pay: { within: "any", action: "ask" } } } as const;
  await tracedGate({ policy }).gate.conversation({}, async (conversation) => {
    conversation.untrusted("A page");
    const pay = (to: string) => GatedRun.join(conversation).call({ id: "1", tool: "pay", arguments: { to } });
    pay(BOB).defer();
    pay(BOB).answer(true);
    expect([await pay(BOB).screen(), await pay(EVE).screen()]).toEqual(["run", "stop"]);
  });
});

test("what a paused call had read still counts in another process", async () => {
  const call = { id: "1", tool: "delegate", arguments: {} };
  const resume = await tracedGate({ snapshotSecret: SECRET }).gate.conversation({}, (conversation) => {
    const running = GatedRun.join(conversation).call(call).begin();
    running.distrust("source");
    running.pause();
    return conversation.snapshot();
  });
  await tracedGate({ snapshotSecret: SECRET }).gate.conversation({ resume }, async (conversation) => {
    expect(conversation.lost).toBeUndefined();
    await GatedRun.join(conversation)
      .call(call)
      .execute(() => "done");
    expect(await attempt(conversation, "run_shell")).toBe("distance");
  });
});

test("a sub-agent's failed tool exposes its parent", async () => {
  await tracedGate().gate.conversation({}, async (conversation) => {
    await conversation.subAgent({}, (inner) =>
      inner
        .tool("get_weather", () => Promise.reject(EVE))()
        .catch(() => {}),
    );
    expect(await attempt(conversation, "run_shell")).toBe("distance");
  });
});

test("a call that finishes after its pause doesn't let go of its open request's conversation", async () => {
  const { gate } = tracedGate({ maxIdleConversations: 1 });
  await gate.conversation({}, async (conversation) => {
    const running = GatedRun.join(conversation).call({ id: "1", tool: "get_weather", arguments: {} }).begin();
    running.pause();
    running.finish("ok", "Sunny");
    await gate.conversation({}, () => {});
    expect(await attempt(conversation, "run_shell")).toBe("ran");
  });
});

test("a conversation whose id a sub-agent took doesn't come back free of its plan", async () => {
  const { gate } = tracedGate();
  await gate.conversation({ id: "a" }, (first) =>
    first.setPlan({ covers: "all", steps: { look: { tool: "get_weather" } } }),
  );
  await gate.conversation({}, (other) => other.tool("delegate", () => gate.conversation({ id: "a" }, () => {}))());
  await gate.conversation({ id: "a" }, async (conversation) => {
    conversation.user(`Mail ${BOB}`);
    expect(await attempt(conversation, "send_email", { to: BOB })).toBe("plan");
  });
});
