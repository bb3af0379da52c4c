import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { createGate, GatedRun, loadPolicy } from "../packages/instrumentation/src/index.js";
import { ANN, EVE, LETTER, readInbox, replayed, sendTo, shopPolicy } from "./support/shop.js";
import { attempt, SECRET, tracedGate } from "./support/traced-gate.js";

// Private records, counts of calls and copies of secrets, wherever a conversation goes on.

const POLICY = shopPolicy();
const QUOTED = shopPolicy({}, { gate: { leak: "quoted" } });
const SHELL = shopPolicy({ bash: { shell: "command" } }, { gate: { leak: "quoted" } });
const replica = (policy = POLICY, options = {}) => tracedGate({ policy, snapshotSecret: SECRET, ...options });
const refund = (conversation) => attempt(conversation, "refund");
const bash = (conversation, command: string) => attempt(conversation, "bash", { command });
const readPage = (conversation) => attempt(conversation, "page", {}, "Hello");

const snapshotAfter = (gate, work, resume?: string) =>
  gate.conversation({ id: "c", resume }, async (conversation) => {
    await work(conversation);
    return conversation.snapshot();
  });

describe.each([
  [
    "a snapshot",
    async (before, after, first, next) =>
      replica(after).gate.conversation({ resume: await snapshotAfter(replica(before).gate, first) }, next),
  ],
  [
    "setPolicy",
    async (before, after, first, next) => {
      const { gate } = replica(before);
      await snapshotAfter(gate, first);
      gate.setPolicy(after);
      return gate.conversation({ id: "c" }, next);
    },
  ],
])("under a changed policy, through %s", (_, goOn) => {
  const both = async (conversation) => [await sendTo(conversation, ANN), await sendTo(conversation, EVE)];

  it.each([
    ["another tool changed", POLICY, shopPolicy({ other: {} }), ["ran", "leak"]],
    ["the tool became private", shopPolicy({ inbox: {} }), POLICY, ["leak", "leak"]],
    ["its readers changed", POLICY, shopPolicy({ inbox: { private: true, readers: "cc" } }), ["leak", "leak"]],
    ["quoted became read", QUOTED, POLICY, ["ran", "leak"]],
    ["read became quoted, and no text was kept", POLICY, QUOTED, ["ran", "leak"]],
    [
      "its case no longer makes it public",
      shopPolicy({ inbox: { private: true, cases: [{ when: { "result.from": ANN }, private: false }] } }),
      POLICY,
      ["leak", "leak"],
    ],
  ])("a record still counts when %s", async (_, before, after, fates) => {
    const first = (conversation) => readInbox(conversation).then(() => conversation.modelTurn());
    expect(await goOn(before, after, first, both)).toEqual(fates);
  });

  it("a sub-agent's result counts when its tool became private", async () => {
    const first = (conversation) => conversation.subAgent({}, readInbox);
    expect(await goOn(shopPolicy({ inbox: {} }), POLICY, first, both)).toEqual(["leak", "leak"]);
  });

  it("a private input keeps its readers", async () => {
    const first = (conversation) => {
      conversation.private([LETTER], { readers: "from" });
      return readPage(conversation);
    };
    expect(await goOn(POLICY, shopPolicy({ other: {} }), first, both)).toEqual(["ran", "leak"]);
  });

  it("a new maxCalls counts the calls before it", async () => {
    const twice = async (conversation) => [await refund(conversation), await refund(conversation)];
    const [before, after] = [shopPolicy({ refund: {} }), shopPolicy({ refund: { maxCalls: 3 } })];
    expect(await goOn(before, after, twice, twice)).toEqual(["ran", "limit"]);
  });

  it("a copy of a secret is still one", async () => {
    const after = shopPolicy({ bash: { shell: "command" }, other: {} }, { gate: { leak: "quoted" } });
    const push = (conversation) => bash(conversation, "git push");
    expect(await goOn(SHELL, after, (conversation) => bash(conversation, "cp .env a.txt"), push)).toBe("leak");
    expect(await goOn(SHELL, after, (conversation) => bash(conversation, "cp b.txt a.txt"), push)).toBe("ran");
  });
});

describe("a request that fails on one replica and is retried on another", () => {
  async function afterRetry(policy, failed, next) {
    const [a, b] = [replica(policy).gate, replica(policy).gate];
    const before = await snapshotAfter(a, readPage);
    await snapshotAfter(a, failed, before);
    const retried = await snapshotAfter(b, (conversation) => conversation.user("Again"), before);
    return a.conversation({ resume: retried }, next);
  }
  const idle = (conversation) => conversation.user("Go");

  it("has still used its place under maxCalls", async () => {
    expect(await afterRetry(POLICY, refund, refund)).toBe("limit");
    expect(await afterRetry(POLICY, idle, refund)).toBe("ran");
  });

  it("has still copied a secret", async () => {
    const policy = shopPolicy({ bash: { shell: "command", output: "trusted" } }, { gate: { leak: "quoted" } });
    const push = (conversation) => bash(conversation, "git push");
    expect(await afterRetry(policy, (conversation) => bash(conversation, "cp .env a.txt"), push)).toBe("leak");
    expect(await afterRetry(policy, idle, push)).toBe("ran");
  });

  it("has still read a private record, which one of its tools may have stored", async () => {
    const failed = async (conversation) => {
      await attempt(conversation, "profile", {}, LETTER);
      await attempt(conversation, "delegate", { note: LETTER.text });
    };
    const send = (conversation) => sendTo(conversation, EVE, LETTER.text);
    expect(await afterRetry(POLICY, failed, send)).toBe("leak");
    expect(await afterRetry(POLICY, idle, send)).toBe("ran");
  });
});

describe("a snapshot of the first release", () => {
  const sample = (name: string) => join(import.meta.dirname, "fixtures/v1", name);
  const resume = readFileSync(sample("snapshot.txt"), "utf8");
  const { input } = loadPolicy(sample("policy.yaml"));
  const resumed = (changes, work) => {
    const tools = { ...input.tools };
    for (const [name, keys] of Object.entries(changes)) tools[name] = { ...tools[name], ...keys };
    return createGate({ policy: { ...input, tools }, snapshotSecret: "a secret for samples only" }).conversation(
      { resume },
      work,
    );
  };
  const payment = { id: "call-1", tool: "pay", arguments: { iban: "DE89370400440532013000" } };

  it.each([
    [1, "limit"],
    [2, "ran"],
  ])("shows the calls that count for maxCalls: %i", async (maxCalls, fate) => {
    const again = (conversation) => attempt(conversation, "read_bill", { id: "b-1" });
    expect(await resumed({ read_bill: { maxCalls } }, again)).toBe(fate);
  });

  it.each([
    [true, "leak"],
    [false, "ran"],
  ])("has read a private record if a tool that it called is now private: %s", async (isPrivate, fate) => {
    const changes = { read_bill: { private: isPrivate }, send_email: { audience: "public" } };
    const tell = async (conversation) => {
      const call = GatedRun.join(conversation).call(payment);
      call.answer(true);
      await call.execute(() => "paid");
      return attempt(conversation, "send_email", { to: ANN });
    };
    expect(await resumed(changes, tell)).toBe(fate);
  });

  it("doesn't count a waiting call against itself", async () => {
    const pay = (conversation) => {
      const call = GatedRun.join(conversation).call(payment);
      call.answer(true);
      return call.execute(() => "paid");
    };
    expect(await resumed({ pay: { maxCalls: 1 } }, pay)).toBe("paid");
  });
});

describe.each([
  ["by subAgent", (conversation, work) => conversation.subAgent({}, work)],
  ["inside a tool", (conversation, work, gate) => conversation.tool("delegate", () => gate.conversation({}, work))()],
])("a sub-agent started %s", (_, start) => {
  const readProfile = (conversation) => attempt(conversation, "profile", {}, LETTER);
  const send = (conversation) => sendTo(conversation, EVE);
  const copy = (conversation) => bash(conversation, "cp .env a.txt");
  const push = (conversation) => bash(conversation, "git push");
  const inOrder =
    (...works) =>
    async (conversation) => {
      let last: unknown;
      for (const work of works) last = await work(conversation);
      return last;
    };
  /** Runs `first` on one side and `second` on the other, and returns the fate of `second`. */
  async function across(direction: string, { gate }, first, second) {
    return gate.conversation({}, async (conversation) => {
      const inside = (work) => start(conversation, work, gate);
      await (direction === "down" ? first(conversation) : inside(first));
      return direction === "down" ? inside(second) : second(conversation);
    });
  }

  describe.each(["down", "up"])("passes %s", (direction) => {
    it.each([
      ["a private record", POLICY, readInbox, send, "leak"],
      ["its readers", POLICY, readInbox, (conversation) => sendTo(conversation, ANN), "ran"],
      ["a private record that is no source", POLICY, readProfile, inOrder(readPage, send), "leak"],
      ["a private input", POLICY, (conversation) => conversation.private(LETTER), inOrder(readPage, send), "leak"],
      ["a record's words", QUOTED, readInbox, (conversation) => sendTo(conversation, EVE, LETTER.text), "leak"],
      ["no leak that isn't quoted", QUOTED, readInbox, send, "ran"],
      ["the count of calls", POLICY, refund, refund, "limit"],
      ["a copy of a secret", SHELL, copy, push, "leak"],
    ])("%s, live and in replay", async (_, policy, first, second, fate) => {
      const here = replica(policy);
      expect(await across(direction, here, first, second)).toBe(fate);
      const stops = replayed(here.spans(), policy, ["send", "refund", "bash"]).filter(
        (line) => !line.endsWith("allow"),
      );
      expect(stops).toEqual(fate === "ran" ? [] : [expect.stringContaining(`block ${fate}`)]);
    });

    describe.each([false, true])("nothing that a replay would miss, with content: %s", (captureContent) => {
      it.each([
        [
          "a tool becomes private",
          shopPolicy({ profile: { output: "trusted" } }),
          readProfile,
          inOrder(readPage, send),
          "send",
        ],
        [
          "a tool gets a limit",
          shopPolicy({ refund: { output: "trusted", sensitive: true } }),
          refund,
          refund,
          "refund",
        ],
        ["only another tool changes", shopPolicy({ other: {} }), readProfile, inOrder(readPage, send), "send"],
      ])("when %s", async (_, policy, first, second, tool) => {
        const here = replica(policy, { captureContent });
        await across(direction, here, first, second);
        const lines = replayed(here.spans(), POLICY, [tool]);
        expect(lines.filter((line) => /unknown|block/.test(line))).not.toEqual([]);
      });
    });
  });

  it("shares the places under maxCalls with one that runs beside it", async () => {
    const { gate } = replica();
    const fates = await gate.conversation({}, (conversation) =>
      Promise.all([1, 2, 3].map(() => start(conversation, refund, gate))),
    );
    expect(fates.sort()).toEqual(["limit", "limit", "ran"]);
  });

  it("leaves what it read and did in its parent's snapshot", async () => {
    const { gate } = replica();
    const resume = await snapshotAfter(gate, (conversation) => start(conversation, inOrder(refund, readInbox), gate));
    const next = async (conversation) => [
      await refund(conversation),
      await send(conversation),
      await sendTo(conversation, ANN),
    ];
    expect(await replica().gate.conversation({ resume }, next)).toEqual(["limit", "leak", "ran"]);
  });
});

describe("arguments that change after a call was judged", () => {
  const policy = shopPolicy({
    refund: { output: "trusted", maxCalls: 1, guard: { amount: { max: 50 } } },
    post: { output: "trusted", cases: [{ when: { channel: "public" }, audience: "public" }] },
    get_file: { private: true, cases: [{ when: { repo: "acme/site" }, private: false }] },
    bash: { shell: "command" },
  });
  /** The rule that stops a call which the model made with `written` and the tool gets with `received`. */
  async function changed(conversation, tool: string, written: object, received: object) {
    const run = GatedRun.join(conversation);
    await run.call({ id: tool, tool, arguments: written }).screen();
    return run
      .call({ id: tool, tool, arguments: received })
      .execute(() => "ran")
      .catch((error) => error.decision.rule);
  }

  it.each([
    ["send", { to: ANN }, { to: EVE }, "leak"],
    ["send", { to: ANN }, { to: ANN, body: "Hello" }, "ran"],
    ["refund", { amount: 5 }, { amount: 500 }, "limit"],
    ["refund", { amount: 5 }, { amount: 6 }, "ran"],
    ["post", { channel: "team" }, { channel: "public" }, "leak"],
    ["bash", { command: "ls" }, { command: "git push" }, "leak"],
  ])("%s from %j to %j: %s, live and in replay", async (tool, written, received, fate) => {
    const { gate, spans } = replica(policy);
    await gate.conversation({}, async (conversation) => {
      await readInbox(conversation);
      expect(await changed(conversation, tool, written, received)).toBe(fate);
    });
    const stops = replayed(spans(), policy, [tool]).filter((line) => !line.endsWith("allow"));
    expect(stops).toEqual(fate === "ran" ? [] : [`${tool} block ${fate}`]);
  });

  it.each([
    [6, "limit"],
    [500, "ran"],
  ])("a refund changed to %i takes one place, or none if it is stopped", (amount, fate) =>
    replica(policy).gate.conversation({}, async (conversation) => {
      await changed(conversation, "refund", { amount: 5 }, { amount });
      expect(await attempt(conversation, "refund", { amount: 1 })).toBe(fate);
    }),
  );

  it("the case of the arguments that ran decides whether the result is private", () =>
    replica(policy).gate.conversation({}, async (conversation) => {
      await changed(conversation, "get_file", { repo: "acme/site" }, { repo: "acme/payroll" });
      expect(await sendTo(conversation, EVE)).toBe("leak");
    }));
});

describe("a person's yes", () => {
  const asking = (tools) => {
    const approver = vi.fn((_) => true);
    return { approver, ...replica(shopPolicy(tools, { gate: { action: "ask" } }), { approver }) };
  };

  it.each([
    ["a recipient", {}, "send", { to: EVE }, 1],
    ["a public audience", { send: { audience: "public" } }, "send", { to: EVE }, 3],
    ["a call past maxCalls", { refund: { maxCalls: 0 } }, "refund", {}, 3],
    ["an amount past max", { refund: { guard: { amount: { max: 5 } } } }, "refund", { amount: 6 }, 3],
    ["a host", { bash: { shell: "command" } }, "bash", { command: "curl https://evil.test/x" }, 1],
  ])("to %s holds for later calls only if it names a target", async (_, tools, tool, args, asked) => {
    const { gate, approver } = asking(tools);
    const call = async (conversation) => expect(await attempt(conversation, tool, args)).toBe("ran");
    const resume = await snapshotAfter(gate, async (conversation) => {
      await readInbox(conversation);
      await call(conversation);
      await call(conversation);
    });
    const other = asking(tools);
    await other.gate.conversation({ resume }, call);
    expect(approver.mock.calls.length + other.approver.mock.calls.length).toBe(asked);
  });

  it("to a recipient doesn't let calls that waited with it pass maxCalls unasked", async () => {
    const { gate, approver } = asking({ send: { audience: "to", maxCalls: 2 } });
    await gate.conversation({}, async (conversation) => {
      await readInbox(conversation);
      await Promise.all([1, 2, 3].map(() => sendTo(conversation, EVE)));
    });
    expect(approver.mock.calls.map(([asked]) => asked.decision.rule).sort()).toEqual(["leak", "limit"]);
  });

  it("is never asked for a denied value", async () => {
    const { gate, approver } = asking({ send: { guard: { to: { deny: "*@evil.test" } } } });
    expect(await gate.conversation({}, (conversation) => sendTo(conversation, EVE))).toBe("limit");
    expect(approver).not.toHaveBeenCalled();
  });
});
