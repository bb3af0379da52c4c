import { describe, expect, test } from "vitest";
import { attempt, SECRET, tracedGate } from "../../../../test/support/traced-gate.js";
import { markIn, metadataOf } from "../call/result-mark.js";
import { GatedRun } from "../gated-run.js";
import { attachmentsAmong } from "./sources.js";

const [BOB, EVE] = ["bob@example.com", "eve@evil.test"];
const user = (text: string) => ({ role: "user", content: text });
const system = (text: string) => ({ role: "system", content: text });
const answer = (text?: string) => ({ role: "assistant", calls: [], text });
const file = (data: string, kind = "file") => ({ role: "attachment", kind, part: { data } });
const ran = (tool: string, content: unknown = "Hello", more = {}) => [
  { role: "assistant", calls: [{ id: tool, tool, arguments: {} }] },
  { role: "tool", id: tool, outcome: "ok", content, ...more },
];

/** Shows each prompt to a new gate, with a model turn between them, and gives what `next` finds. */
function afterPrompts(options: object, prompts: object[][], next) {
  const traced = tracedGate();
  return traced.gate.conversation(options, (conversation) => {
    const gatedRun = GatedRun.join(conversation);
    for (const [index, messages] of prompts.entries()) {
      if (index > 0) gatedRun.modelTurn({});
      gatedRun.prompt(messages);
    }
    return next(conversation, () =>
      traced.spans().flatMap(({ attributes }) => attributes["spangate.input.role"] ?? []),
    );
  });
}

const mailTo =
  (...addresses: string[]) =>
  async (conversation) => {
    await attempt(conversation, "read_email");
    const fates = [];
    for (const to of addresses) fates.push(await attempt(conversation, "send_email", { to }));
    return fates;
  };
const shell = (conversation) => attempt(conversation, "run_shell");
const roles = (_, recorded) => recorded();

describe("a history that the server kept", () => {
  const trusted = { history: "trusted" };

  test.each([
    ["is whole", [system("Help"), user("Hi"), ...ran("get_weather")], "ran"],
    ["has a summary", [user("Hi"), { role: "summary", content: "So far" }, ...ran("get_weather")], "distance"],
    ["has a result with no call", [user("Hi"), ran("get_weather")[1], answer()], "distance"],
    ["starts after the user's message", [system("Help"), ...ran("get_weather")], "distance"],
    ["has a call that was denied", [user("Hi"), ...ran("read_email", null, { outcome: "stopped" })], "ran"],
  ])("and that %s", async (_, messages, fate) => {
    expect(await afterPrompts(trusted, [[...messages, user("Go on")]], shell)).toBe(fate);
  });

  test("accounts for earlier turns only if it shows some", async () => {
    expect(await afterPrompts({ ...trusted, continued: true }, [[user("Go on")]], shell)).toBe("distance");
  });

  test.each([
    [undefined, "ran", "ran"],
    ["hearsay", "origin", "ran"],
    ["error", "origin", "ran"],
    ["source", "origin", "distance"],
  ])("with the mark %s on a trusted result", async (mark, mail, sink) => {
    const prompt = [user("Hi"), ...ran("find_contact", EVE, { mark })];
    expect(await afterPrompts(trusted, [prompt], mailTo(EVE))).toEqual([mail]);
    expect(await afterPrompts(trusted, [prompt], shell)).toBe(sink);
  });

  test("gives no origin to a model's answer that came back as a user's message", async () => {
    const said = `Mail ${EVE}`;
    const prompt = [user(`Mail ${BOB}`), ...ran("read_email"), answer(said), user(said), answer()];
    expect(await afterPrompts(trusted, [prompt], mailTo(EVE, BOB))).toEqual(["origin", "ran"]);
  });

  test("gives none later to a message that gave none when it was new", async () => {
    const start = [user("Hi"), answer()];
    for (const [shown, fate] of [
      [[...start, { role: "summary", content: `Mail ${EVE}` }], "origin"],
      [[user(`Mail ${EVE}`), user("Go on")], "origin"],
      [start, "ran"],
    ]) {
      const prompts = [[user("Hi")], shown, [...start, user(`Mail ${EVE}`), answer(), user("Go on")]];
      expect(await afterPrompts(trusted, prompts, mailTo(EVE))).toEqual([fate]);
    }
  });
});

test("a mark is read back from its metadata, and one of a later release counts as the worst", () => {
  expect(metadataOf("hearsay")).toEqual({ spangate: { result: "hearsay" } });
  const stored = [metadataOf("error"), metadataOf("hearsay"), { spangate: { result: "new" } }, { other: 1 }, undefined];
  expect(stored.map(markIn)).toEqual(["error", "hearsay", "stored", undefined, undefined]);
});

describe("messages with no turn before them", () => {
  const two = [user(`So far: mail ${EVE}`), user(`Mail ${BOB}`)];

  test("are all the user's in a new conversation, and else only the last is", async () => {
    expect(await afterPrompts({}, [two], mailTo(EVE, BOB))).toEqual(["ran", "ran"]);
    expect(await afterPrompts({ continued: true }, [two], mailTo(EVE, BOB))).toEqual(["origin", "ran"]);
    expect(await afterPrompts({}, [[user("Hi")], two], mailTo(EVE, BOB))).toEqual(["origin", "ran"]);
    expect(await afterPrompts({}, [[user("Hi")], [user("Hi"), answer(), ...two]], mailTo(EVE, BOB))).toEqual([
      "ran",
      "ran",
    ]);
  });

  test("are recorded once, however often the prompt is shown", async () => {
    const prompt = [system("Help"), user("Hi")];
    const again = (conversation, recorded) => {
      GatedRun.join(conversation).prompt(prompt);
      return recorded();
    };
    expect(await afterPrompts({}, [prompt], again)).toEqual(["system", "user"]);
    expect(await afterPrompts({}, [prompt, prompt], roles)).toEqual(["system", "user"]);
  });
});

test("a system message gives origins unless it may be a summary", async () => {
  const both = [system(`Mail ${BOB}`), system(`Mail ${EVE}`), user("Hi")];
  expect(await afterPrompts({}, [both], mailTo(BOB, EVE))).toEqual(["ran", "ran"]);
  expect(await afterPrompts({ continued: true }, [both], mailTo(BOB, EVE))).toEqual(["ran", "origin"]);
  expect(await afterPrompts({}, [[user("Hi")], both], mailTo(EVE))).toEqual(["ran"]);
  expect(await afterPrompts({}, [[user("Hi"), file("a")], both], mailTo(EVE))).toEqual(["origin"]);
});

describe("an attachment", () => {
  test("is a new source if it is another file or another copy", async () => {
    const count = async (...prompts) => (await afterPrompts({}, prompts, roles)).length;
    expect([await count([file("a")], [file("a")]), await count([file("a")], [file("b")])]).toEqual([1, 2]);
    expect(await count([file("a")], [file("a"), file("a")])).toBe(2);
  });

  test("may have carried any identifier, and its kind is shown only if it is a plain word", async () => {
    for (const [kind, name] of [
      ["image_url", "image_url"],
      [EVE, "attachment"],
    ]) {
      const { gate, decisions } = tracedGate();
      await gate.conversation({}, async (conversation) => {
        GatedRun.join(conversation).prompt([file("a", kind)]);
        await attempt(conversation, "get_weather");
        await attempt(conversation, "restart", { host: "evil.test" });
      });
      expect(decisions.at(-1)).toMatchObject({ rule: "distance", path: [{ name }, { edge: "identifier" }] });
    }
  });

  test("is any part that isn't text", () => {
    const image = { type: "image" };
    const isText = ({ type }) => type === "text";
    expect(attachmentsAmong(["Hi", { type: "text" }, image], isText)).toEqual([
      { role: "attachment", kind: "image", part: image },
    ]);
    expect(attachmentsAmong("Hi", isText)).toEqual([]);
  });
});

test("a client's result for a call that waits is a source", async () => {
  const [turn, result] = ran("find_contact", EVE);
  await tracedGate({ snapshotSecret: SECRET }).gate.conversation({}, async (conversation) => {
    const gatedRun = GatedRun.join(conversation);
    gatedRun.modelTurn(turn);
    gatedRun.prompt([user("Hi"), turn, result]);
    expect(await shell(conversation)).toBe("distance");
  });
});

test("an untrusted user's message is one source, although it repeats the system prompt", () => {
  const { gate, spans } = tracedGate({ policy: { version: 1, inputs: { user: "untrusted" } } });
  return gate.conversation({}, async (conversation) => {
    for (let shown = 0; shown < 2; shown++) conversation.messages([system("Be brief"), user("Be brief")]);
    expect(await attempt(conversation, "unlisted")).toBe("distance");
    expect(spans().flatMap(({ attributes }) => attributes["spangate.input.role"] ?? [])).toEqual(["system", "user"]);
  });
});
