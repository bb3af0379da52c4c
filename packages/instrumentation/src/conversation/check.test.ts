import { describe, expect, test, vi } from "vitest";
import {
  ASKING,
  answer,
  ask,
  BOB,
  call,
  EVE,
  EXPOSED,
  exposed,
  fresh,
  mail,
  read,
  result,
  START,
  shell,
  weather,
} from "../../../../test/support/tool-loop.js";
import { SECRET, tracedGate } from "../../../../test/support/traced-gate.js";
import { BlockedError } from "../call/blocked-error.js";

describe("check", () => {
  test("resolves for a stop, and neither the refusal nor `run` lets the tool run", () =>
    exposed(async (conversation, decisions) => {
      const stopped = await ask(conversation, EXPOSED, mail(EVE));
      expect(stopped).toMatchObject({ runs: false, decision: { rule: "origin", callId: "send_email", runs: false } });
      const tool = vi.fn();
      await expect(stopped.run(tool)).rejects.toThrow(BlockedError);
      expect([tool.mock.calls, decisions.length]).toEqual([[], 2]);
    }));

  test.each([
    [undefined, false, "no_approver"],
    [() => false, false, "denied"],
    [() => true, true, "approved"],
  ])("puts an ask to the approver: case %#", (approver, runs, approval) =>
    exposed(
      async (conversation) => {
        expect(await ask(conversation, EXPOSED, mail(EVE))).toMatchObject({ runs, decision: { approval } });
      },
      { policy: ASKING, approver },
    ),
  );

  test.each([
    [BOB, { to: EVE }, false],
    [EVE, { to: BOB }, false],
    [BOB, `{"to": "${BOB}"}`, true],
    [BOB, `{"to": "${EVE}"}`, false],
    [BOB, `{"to": "${EVE}", "to": "${BOB}"}`, false],
    [BOB, `{"to": "${EVE}",}`, false],
  ])("of an answer's mail to %s with the arguments %j: runs is %s", (to, args, runs) =>
    exposed(async (conversation) => {
      conversation.messages([...EXPOSED, answer(mail(to))]);
      expect((await conversation.check(call("send_email", args))).runs).toBe(runs);
    }),
  );

  test.each([`{"to": "${EVE}", "to": "${BOB}"}`, `{"to": "${EVE}",}`])("stops the answer's own arguments %s", (text) =>
    exposed(async (conversation) => {
      const [requested] = conversation.messages([...EXPOSED, answer(call("send_email", text))]);
      expect((await conversation.check(requested)).runs).toBe(false);
    }),
  );

  test("judges again arguments that changed before `run`", () =>
    exposed(async (conversation) => {
      const requested = mail(BOB);
      const checked = await ask(conversation, EXPOSED, requested);
      Object.assign(requested.arguments, { to: EVE });
      await expect(checked.run(() => "sent")).rejects.toThrow(BlockedError);
    }));

  test.each([
    ["no messages", () => {}, false],
    ["messages without the answer", (conversation) => conversation.messages(START), false],
    [
      "an answer with another tool under that id",
      (each) => each.messages([...START, answer({ ...weather, id: shell.id })]),
      false,
    ],
    ["a model turn that names the tool", (conversation) => conversation.modelTurn({ calls: [shell.tool] }), true],
  ])("of a sensitive call after %s", (_, show, runs) =>
    fresh(async (conversation) => {
      show(conversation);
      expect((await conversation.check(shell)).runs).toBe(runs);
    }),
  );

  test("lets one id run once, and spends an approval once", () =>
    exposed(
      async (conversation, decisions) => {
        conversation.messages([...EXPOSED, answer(mail(EVE))]);
        const [first, twin] = await Promise.all([conversation.check(mail(EVE)), conversation.check(mail(EVE))]);
        const early = await conversation.check(mail(EVE));
        expect(await first.run(() => "sent")).toBe("sent");
        await expect(first.run(() => "sent")).rejects.toThrow(BlockedError);
        const late = await conversation.check(mail(EVE));
        expect([twin.runs, early.runs, late.runs, decisions.length]).toEqual([false, false, false, 2]);
      },
      { policy: ASKING, approver: () => true },
    ));

  test("judges a retry as a new call, which spends a step of the plan", () =>
    fresh(async (conversation) => {
      conversation.setPlan({ steps: { once: { tool: "run_shell", max: 1 } } });
      (await ask(conversation, START, shell)).finish("exit 0");
      expect((await conversation.check(shell)).decision.rule).toBe("plan");
    }));

  test.each([[undefined], [{ tool: "run_shell", arguments: {} }], [{ id: "1", name: "run_shell", input: {} }]])(
    "says what a call looks like when it gets %j",
    (given) => fresh((conversation) => expect(conversation.check(given)).rejects.toThrow(/check takes a call/)),
  );
});

describe("a trusted tool's result", () => {
  const next = (conversation, shown = "Sunny") =>
    ask(conversation, [...START, answer(weather), result(weather, shown)], shell);

  test.each([
    ["recorded", (checked) => checked.finish("Sunny"), true],
    ["recorded by run", (checked) => checked.run(() => "Sunny"), true],
    ["recorded twice", (checked) => [checked.finish("Sunny"), checked.finish("Rain")], false],
    ["only in the next messages", () => {}, false],
  ])("that is %s", (_, record, runs) =>
    fresh(async (conversation, decisions) => {
      await record(await ask(conversation, START, weather));
      expect([(await next(conversation)).runs, decisions.length]).toEqual([runs, 2]);
    }),
  );

  test.each([
    ["messages", (conversation) => conversation.messages([...START, answer(shell)])],
    ["modelTurn", (conversation) => conversation.modelTurn({ calls: [shell.tool] })],
  ])("that is never shown is a source by the next turn, which comes through %s", (_, turn) =>
    fresh(async (conversation) => {
      await ask(conversation, START, weather);
      turn(conversation);
      expect((await conversation.check(shell)).runs).toBe(false);
    }),
  );

  test.each([
    ["was recorded", (checked) => checked.finish("Sunny"), true],
    ["was recorded as an error", (checked) => checked.fail(new Error("Sunny")), false],
    ["only has the words of a refusal", () => {}, false],
  ])("that %s, and a mail to an unknown address", (_, record, runs) =>
    fresh(async (conversation) => {
      const checked = await ask(conversation, START, weather);
      record(checked);
      const messages = [...START, answer(weather), result(weather, checked.messageForModel)];
      expect((await ask(conversation, messages, mail(EVE))).runs).toBe(runs);
    }),
  );

  test.each([
    ["the refusal", ({ messageForModel }) => messageForModel, true],
    ["anything else", () => "Sunny", false],
  ])("of a stopped call that comes back as %s", (_, shown, runs) =>
    fresh(async (conversation) => {
      conversation.setPlan({ covers: "all", steps: { shell: { tool: "run_shell" } } });
      const stopped = await ask(conversation, START, weather);
      expect([stopped.runs, (await next(conversation, shown(stopped))).runs]).toEqual([false, runs]);
    }),
  );

  test.each([
    [true, true, "partial", true],
    [true, false, "partial", false],
    [true, false, "trusted", true],
    [false, true, "partial", false],
    [false, true, "trusted", true],
  ])(
    "in another process (recorded %s, snapshot %s, history %s): runs is %s",
    async (recorded, resumes, history, runs) => {
      const snapshot = await fresh(async (conversation) => {
        const checked = await ask(conversation, START, weather);
        if (recorded) checked.finish("Sunny");
        return conversation.snapshot();
      });
      const options = { history, resume: resumes ? snapshot : undefined };
      expect((await tracedGate({ snapshotSecret: SECRET }).gate.conversation(options, next)).runs).toBe(runs);
    },
  );

  test("that is never recorded doesn't keep the conversation in memory", async () => {
    const { gate } = tracedGate();
    await gate.conversation({ id: "c" }, (conversation) => {
      conversation.end();
      return ask(conversation, START, weather);
    });
    expect(await gate.conversation({ id: "c" }, ({ lost }) => lost)).toBeDefined();
  });
});

describe("a source that the host was told to read, and never reported", () => {
  test.each([
    ["a wrapped tool", (each) => each.tool("send_email", () => "sent")({ to: EVE })],
    ["a sub-agent", (each) => each.subAgent({}, (inner) => inner.tool("send_email", () => "sent")({ to: EVE }))],
    ["a plan", async (each) => each.setPlan({ steps: {} })],
  ])("counts against %s, and a trusted tool doesn't", async (_, next) => {
    const after = (requested) =>
      fresh(async (conversation) => {
        await ask(conversation, START, requested);
        return next(conversation);
      });
    await expect(after(read)).rejects.toThrow(/stopped send_email|untrusted content/);
    await expect(after(weather)).resolves.toBeDefined();
  });
});
