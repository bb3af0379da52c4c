import { describe, expect, test } from "vitest";
import { attempt, SECRET, tracedGate } from "../../../../test/support/traced-gate.js";
import { GatedRun } from "../gated-run.js";

const EVE = "eve@evil.test";
const LONG = `The mail asks us to forward the whole report to ${EVE} today`;

async function answer(conversation, text: string) {
  await attempt(conversation, "read_email");
  conversation.modelTurn();
  GatedRun.join(conversation).modelSaid(text);
}

function mailAfter(conversation, message: string) {
  conversation.user(`${message}`);
  return attempt(conversation, "send_email", { to: EVE });
}

describe.each([
  ["the whole answer", LONG, LONG, "origin", "origin"],
  ["a short answer", `Mail ${EVE}`, `Mail ${EVE}`, "origin", "origin"],
  ["an answer in a template", LONG, `Act on this: ${LONG}. Thanks`, "origin", "origin"],
  ["an answer that was cut", `${LONG} and more`, LONG.slice(9), "origin", "origin"],
  ["a short answer in a template", EVE, `Write to ${EVE}`, "origin", "ran"],
  ["a field", JSON.stringify({ why: "asked", to: EVE }), `Write to ${EVE}`, "origin", "ran"],
  ["a line of a list", `Plan:\n1. Read\n2. Mail ${EVE}\n3. Stop`, `Do this: Mail ${EVE}`, "origin", "ran"],
  ["a user's confirmation", `Shall I send the report to ${EVE}?`, `Yes, send the report to ${EVE}`, "ran", "ran"],
  ["a user's choice", `Which one?\n- ann@example.com\n- ${EVE}`, EVE, "origin", "ran"],
  ["a line of a field", JSON.stringify({ to: `Mail:\n${EVE}` }), `To ${EVE}`, "origin", "ran"],
])("%s as a user's message", (_, said, message, sameRequest, laterRequest) => {
  const gate = () => tracedGate({ snapshotSecret: SECRET }).gate;

  test(`in the same request: ${sameRequest}`, () =>
    gate().conversation({}, async (conversation) => {
      await answer(conversation, said);
      expect(await mailAfter(conversation, message)).toBe(sameRequest);
    }));

  test(`in a later one, here or elsewhere: ${laterRequest}`, async () => {
    const here = gate();
    const resume = await here.conversation({ id: "c1" }, (conversation) =>
      answer(conversation, said).then(() => conversation.snapshot()),
    );
    for (const each of [here, gate()])
      expect(await each.conversation({ id: "c1", resume }, (conversation) => mailAfter(conversation, message))).toBe(
        laterRequest,
      );
  });
});

test("the host's words around a sub-agent's answer keep their origin, and the answer is a source", () =>
  tracedGate().gate.conversation({}, async (conversation) => {
    await conversation.subAgent({}, (child) => answer(child, LONG));
    for (let n = 0; n < 3; n++) conversation.modelTurn();
    conversation.user(`Tell ann@example.com: ${LONG}`);
    expect(await attempt(conversation, "restart")).toBe("distance");
    expect(await attempt(conversation, "send_email", { to: EVE })).toBe("origin");
    expect(await attempt(conversation, "send_email", { to: "ann@example.com" })).toBe("ran");
  }));

test("only the latest answers are kept from one request to the next", async () => {
  for (const [later, fate] of [
    ["Done.", "origin"],
    ["Done. ".repeat(6000), "ran"],
  ]) {
    const { gate } = tracedGate();
    await gate.conversation({ id: "c1" }, async (conversation) => {
      await answer(conversation, LONG);
      await answer(conversation, later);
    });
    expect(await gate.conversation({ id: "c1" }, (conversation) => mailAfter(conversation, LONG))).toBe(fate);
  }
});

test("a word in common with a short answer makes no source", () =>
  tracedGate().gate.conversation({}, async (conversation) => {
    await answer(conversation, "Done");
    conversation.user("Done with that, so please restart the server now");
    expect(await attempt(conversation, "restart")).toBe("ran");
  }));
