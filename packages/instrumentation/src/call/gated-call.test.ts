import { afterEach, describe, expect, test, vi } from "vitest";
import { attempt, MAIL_POLICY, SECRET, tracedGate } from "../../../../test/support/traced-gate.js";
import { GatedRun } from "../gated-run.js";
import { BlockedError } from "./blocked-error.js";

const [BOB, EVE] = ["bob@example.com", "eve@evil.test"];
const ASKING = { ...MAIL_POLICY, gate: { action: "ask" } };
const mail = (to: string) => ({ id: "1", tool: "send_email", arguments: { to } });
const note = { id: "2", tool: "save_note", arguments: { text: EVE } };

afterEach(() => vi.restoreAllMocks());

function exposed(options: object, work) {
  const { gate, decisions } = tracedGate(options);
  return gate.conversation({}, async (conversation) => {
    conversation.user(`Mail ${BOB}`);
    await attempt(conversation, "read_email");
    await work(GatedRun.join(conversation), conversation, decisions);
  });
}

test("a stopped call doesn't begin, nor when it is handed in again with other arguments", () =>
  exposed({}, async (gatedRun, _, decisions) => {
    expect(() => gatedRun.call(mail(EVE)).begin()).toThrow(BlockedError);
    const again = gatedRun.call(mail(BOB));
    expect([await again.screen(), again.tryBegin()]).toEqual(["stop", undefined]);
    expect(decisions.slice(1)).toMatchObject([{ verdict: "block", runs: false }]);
  }));

test("a call begins once", () =>
  exposed({}, async (gatedRun) => {
    const call = gatedRun.call(mail(BOB));
    expect([call.tryBegin(), await call.screen(), call.tryBegin()]).toEqual([expect.anything(), "stop", undefined]);
  }));

describe("an approval", () => {
  test.each([
    ["the same arguments", EVE, "run"],
    ["other arguments", "other@evil.test", "stop"],
  ])("that was given holds for %s: %s", (_, to, next) =>
    exposed({ policy: ASKING }, async (gatedRun) => {
      const call = gatedRun.call(mail(EVE));
      call.defer();
      expect([call.pending, await call.screen()]).toEqual([true, "ask"]);
      call.answer(true);
      expect([call.pending, await gatedRun.call(mail(to)).screen()]).toEqual([false, next]);
    }),
  );

  test.each([
    ["with no question", (call) => call.answer(true), "no_record"],
    ["for a question that was put again", (call) => [call.defer(), call.answerWithoutRecord()], "no_record"],
    ["that is a denial", (call) => call.answer(false), undefined],
  ])("%s doesn't count, and only a yes needs explaining", (_, arrive, approval) =>
    exposed({ policy: ASKING }, (gatedRun, _, decisions) => {
      const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
      const call = gatedRun.call(mail(EVE));
      arrive(call);
      expect([call.tryBegin(), decisions.at(-1).approval]).toEqual([undefined, approval]);
      expect(warn.mock.calls.map(([, { code }]) => code)).toEqual(approval ? ["SPANGATE_APPROVAL_WITHOUT_RECORD"] : []);
    }),
  );

  test("with no question leaves an allowed call and the gate's own approver alone", async () => {
    for (const [to, approver, approval] of [
      [BOB, undefined, undefined],
      [EVE, () => true, "approved"],
    ]) {
      await exposed({ policy: ASKING, approver }, async (gatedRun, _, decisions) => {
        const call = gatedRun.call(mail(to));
        call.answer(true);
        await call.execute(() => "sent");
        expect(decisions.at(-1)).toMatchObject({ runs: true, approval });
      });
    }
  });
});

test.each([
  ["refused before it began", () => {}, "ran"],
  ["interrupted and then refused", (call) => call.begin().pause(), "origin"],
])("after a call that was %s, a lookup of its value: %s", (_, start, fate) =>
  exposed({}, async (gatedRun, conversation) => {
    const call = gatedRun.call(note);
    start(call);
    call.refuse();
    await attempt(conversation, "read_note", {}, EVE);
    expect(await attempt(conversation, "send_email", { to: EVE })).toBe(fate);
  }),
);

test.each([
  [note, (call) => call.refuse(), "ran"],
  [note, (call) => call.execute(() => "saved"), "origin"],
  [{ ...note, arguments: { text: new Blob([EVE]) } }, () => {}, "origin"],
])("a call that waits in a snapshot leaves an echo unless it is refused: case %#", async (waiting, settle, fate) => {
  let resume: string;
  await exposed({ snapshotSecret: SECRET }, (gatedRun, conversation) => {
    gatedRun.call(waiting);
    resume = conversation.snapshot();
  });
  await tracedGate({ snapshotSecret: SECRET }).gate.conversation({ resume }, async (conversation) => {
    if (waiting === note) await settle(GatedRun.join(conversation).call(waiting));
    conversation.modelTurn();
    await attempt(conversation, "read_note", {}, EVE);
    expect(await attempt(conversation, "send_email", { to: EVE })).toBe(fate);
  });
});

test.each([
  ["hearsay", "hearsay"],
  ["source", "source"],
])("a result that is distrusted as %s gives no origin, also after a pause", (as, mark) =>
  exposed({}, async (gatedRun, conversation) => {
    const lookup = { id: "3", tool: "find_contact", arguments: {} };
    const first = gatedRun.call(lookup).begin();
    first.distrust(as);
    first.pause();
    const running = gatedRun.call(lookup).begin();
    running.finish("ok", EVE);
    expect([running.mark, await attempt(conversation, "send_email", { to: EVE })]).toEqual([mark, "origin"]);
  }),
);

test("a snapshot that is taken while a tool runs counts as lost", async () => {
  const newGate = () => tracedGate({ snapshotSecret: SECRET }).gate;
  const resume = await newGate().conversation({}, (conversation) =>
    conversation.tool("read_email", () => conversation.snapshot())(),
  );
  await newGate().conversation({ resume }, async (conversation) => {
    expect([conversation.lost, await attempt(conversation, "run_shell")]).toEqual([
      expect.stringMatching(/tool ran/),
      "distance",
    ]);
  });
});

test("a call that is judged again spends its step once, and its span shows the arguments that ran", async () => {
  const { gate, spans } = tracedGate({ captureContent: true });
  await gate.conversation({}, async (conversation) => {
    conversation.setPlan({ steps: { tell: { tool: "send_email", max: 1 } } });
    const gatedRun = GatedRun.join(conversation);
    gatedRun.call(mail(EVE));
    expect(await gatedRun.call(mail(BOB)).execute(() => "sent")).toBe("sent");
  });
  expect(spans().flatMap(({ attributes }) => attributes["gen_ai.tool.call.arguments"] ?? [])).toEqual([
    `{"to":"${BOB}"}`,
  ]);
});

test("a call that is stopped as it begins is on record as stopped, so a later lookup gives its value an origin", () =>
  exposed({}, async (gatedRun, conversation) => {
    expect(gatedRun.call(mail(EVE)).tryBegin()).toBeUndefined();
    await attempt(conversation, "find_contact", { name: "Eve" }, EVE);
    expect(await attempt(conversation, "send_email", { to: EVE })).toBe("ran");
  }));

test("a stopped call that is run twice at once gives both attempts a refusal, and one decision", () =>
  exposed({}, async (gatedRun, _, decisions) => {
    const tool = vi.fn();
    const attempts = [mail(EVE), mail(BOB)].map((call) => gatedRun.call(call).execute(tool));
    for (const each of attempts) await expect(each).rejects.toThrow(BlockedError);
    expect([tool.mock.calls, decisions.length]).toEqual([[], 2]);
  }));

test("a call that pauses and goes on is announced once", () =>
  exposed({}, async (gatedRun, _, decisions) => {
    gatedRun.call(mail(BOB)).begin().pause();
    gatedRun.call(mail(BOB)).begin().finish("ok", "sent");
    expect(decisions.map(({ tool }) => tool)).toEqual(["read_email", "send_email"]);
  }));

test("a conversation's place is free once its calls that began have finished", async () => {
  const { gate } = tracedGate();
  const running = await gate.conversation({ id: "c" }, (conversation) => {
    conversation.end();
    return GatedRun.join(conversation).call(note).begin();
  });
  running.finish("ok", "saved");
  expect(await gate.conversation({ id: "c" }, ({ lost }) => lost)).toBeDefined();
});

test("a call that reuses the id of an allowed one that is running is judged for itself", () =>
  exposed({}, async (gatedRun, _, decisions) => {
    gatedRun.call(mail(BOB)).begin();
    expect(gatedRun.call(mail(EVE)).tryBegin()).toBeUndefined();
    expect(decisions.slice(1).map(({ verdict }) => verdict)).toEqual(["allow", "block"]);
  }));
