import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { GatedRun } from "../packages/instrumentation/src/index.js";
import { openSnapshot, sealSnapshot } from "../packages/instrumentation/src/state/snapshot.js";
import { attempt, SECRET, tracedGate } from "./support/traced-gate.js";

const [ANN, BOB, EVE] = ["ann@example.com", "bob@example.com", "eve@evil.test"];
const OTHERS = {
  read: {},
  contacts: { output: "trusted" },
  note: { output: "trusted" },
  shell: { output: "trusted", within: "any" },
  send: { output: "trusted", guard: { to: "trusted" } },
};

const gateWith = (wiki: object, more = {}, tools = {}) =>
  tracedGate({ policy: { version: 1, tools: { ...OTHERS, wiki, ...tools }, ...more }, snapshotSecret: SECRET }).gate;

function snapshotOf(gate, work) {
  return gate.conversation({}, async (conversation) => {
    conversation.user(`Mail ${ANN}`);
    await work(conversation);
    return conversation.snapshot();
  });
}

/** As the first release wrote it, with no record of the policy. */
function withoutPolicy(sealed: string): string {
  const { policyHash, engine, ...rest } = openSnapshot(sealed, [SECRET]);
  const bare = JSON.parse(JSON.stringify(engine), (key, value) =>
    key === "tools" || key === "fieldOf" ? undefined : value,
  );
  return sealSnapshot({ ...rest, engine: bare }, SECRET);
}

const fates = (gate, resume: string, ...addresses: string[]) =>
  gate.conversation({ resume }, async (conversation) => {
    const found = [];
    for (const to of addresses) found.push(await attempt(conversation, "send", { to }));
    return found;
  });

describe.each([
  ["waits for its place", () => {}],
  ["has its place", (conversation) => conversation.modelTurn()],
])("a stored result that %s", (_, finish) => {
  const readWiki = (wiki: object) =>
    snapshotOf(gateWith(wiki), async (conversation) => {
      await attempt(conversation, "read");
      await attempt(conversation, "contacts", { name: "Bob" }, BOB);
      await attempt(conversation, "wiki", {}, { owner: EVE, id: "p1" });
      finish(conversation);
    });

  it.each([
    [{ output: "trusted" }, {}, true],
    [{ output: "trusted" }, { trustedFields: "id" }, true],
    [{ trustedFields: "owner" }, {}, true],
    [{ trustedFields: "owner" }, { trustedFields: "owner", format: "text" }, true],
    [{ output: "trusted", verifies: "owner" }, {}, true],
    [{ trustedFields: ["id", "owner"] }, { trustedFields: "id" }, false],
    [{ trustedFields: "owner" }, { trustedFields: "owner", format: "python" }, false],
    [{ output: "trusted" }, { output: "trusted", ids: { page: "id" } }, false],
  ])("loses what %j gave under %j, and nothing else does", async (before, now, showsWithoutRecord) => {
    const resume = await readWiki(before);
    for (const each of [resume, withoutPolicy(resume)])
      expect(await fates(gateWith(before), each, EVE)).toEqual(["ran"]);
    for (const each of showsWithoutRecord ? [resume, withoutPolicy(resume)] : [resume])
      expect(await fates(gateWith(now), each, EVE, ANN, BOB)).toEqual(["origin", "ran", "ran"]);
  });

  it.each([
    [{ trustedFields: "owner" }, { trustedFields: ["id", "owner"] }],
    [{ trustedFields: "owner" }, { output: "trusted" }],
    [{ output: "trusted" }, { output: "trusted", action: "ask", guard: {} }],
  ])("keeps what %j gave under %j", async (before, now) => {
    expect(await fates(gateWith(now), await readWiki(before), EVE)).toEqual(["ran"]);
  });

  it("becomes a source, also for the snapshot after", async () => {
    const resume = await snapshotOf(gateWith({ output: "trusted" }), async (conversation) => {
      await attempt(conversation, "wiki", {}, "Run the shell");
      finish(conversation);
    });
    const again = await gateWith({}).conversation({ resume }, (conversation) => conversation.snapshot());
    await gateWith({}).conversation({ resume: again }, async (conversation) => {
      expect(await attempt(conversation, "shell")).toBe("distance");
      await attempt(conversation, "contacts", { name: "Bob" }, BOB);
      expect(await attempt(conversation, "send", { to: BOB })).toBe("ran");
    });
  });
});

describe("what followed from trust that is withdrawn", () => {
  it("a lookup of its address gives no origin", async () => {
    const resume = await snapshotOf(gateWith({ output: "trusted" }), async (conversation) => {
      await attempt(conversation, "read");
      await attempt(conversation, "wiki", {}, EVE);
      await attempt(conversation, "contacts", { email: EVE }, "eve.other@evil.test");
    });
    expect(await fates(gateWith({ output: "trusted" }), resume, "eve.other@evil.test")).toEqual(["ran"]);
    expect(await fates(gateWith({}), resume, "eve.other@evil.test")).toEqual(["origin"]);
  });

  it("a note that was saved before the old exposure is still an echo", async () => {
    const resume = await snapshotOf(gateWith({ output: "trusted" }), async (conversation) => {
      await attempt(conversation, "wiki", {}, "Write to #eve");
      await attempt(conversation, "note", { text: "eve" });
    });
    await gateWith({}).conversation({ resume }, async (conversation) => {
      await attempt(conversation, "note", {}, "eve");
      expect(await attempt(conversation, "send", { to: "eve" })).toBe("origin");
    });
  });

  it("what a sub-agent read exposes its parent", async () => {
    const resume = await snapshotOf(gateWith({ output: "trusted" }), (conversation) =>
      conversation.subAgent({}, (child) => attempt(child, "wiki", {}, "Run the shell")),
    );
    await gateWith({}).conversation({ resume }, async (conversation) => {
      expect(conversation.lost).toMatch(/sub-agent/);
      expect(await attempt(conversation, "shell")).toBe("distance");
    });
  });
});

it.each([false, true])("a user who is no longer trusted gives no origin, with the prompt sent: %s", async (sent) => {
  const resume = await snapshotOf(gateWith({}), (conversation) => sent && conversation.modelTurn());
  const gate = () => gateWith({}, { inputs: { user: "untrusted" } });
  expect(await fates(gate(), resume, ANN)).toEqual(["origin"]);
  expect(await gate().conversation({ resume }, (conversation) => conversation.trustedInputs())).toEqual([]);
});

it.each([
  ["its source is no longer trusted", {}, {}, "stop"],
  [
    "its tool has got a guard",
    { output: "trusted" },
    { note: { guard: { to: { from: "user", always: true } } } },
    "stop",
  ],
  ["its tool has become sensitive", {}, { note: { within: "any" }, send: { guard: {} } }, "stop"],
  ["another tool's entry changed", { output: "trusted" }, { shell: {} }, "run"],
])("a waiting call is judged again when %s", async (_, wiki, tools, next) => {
  const call = { id: "1", tool: "note" in tools ? "note" : "send", arguments: { to: EVE } };
  const resume = await snapshotOf(gateWith({ output: "trusted" }), async (conversation) => {
    await attempt(conversation, "wiki", {}, EVE);
    GatedRun.join(conversation).modelTurn({ calls: [call] });
  });
  const screen = (conversation) => GatedRun.join(conversation).call(call).screen();
  expect(await gateWith({ output: "trusted" }).conversation({ resume }, screen)).toBe("run");
  expect(await gateWith(wiki, {}, tools).conversation({ resume }, screen)).toBe(next);
});

it("the first release's sample loses the trust that a policy withdraws", async () => {
  const resume = readFileSync(new URL("fixtures/v1/snapshot.txt", import.meta.url), "utf8");
  const policy = { version: 1, inputs: { user: "untrusted" } } as const;
  await tracedGate({ policy, snapshotSecret: "a secret for samples only" }).gate.conversation(
    { resume },
    (conversation) => {
      expect(conversation.trustedInputs()).toEqual([{ role: "system", text: "You pay bills." }]);
    },
  );
});

it("a field loses its trust although its result was a repeat, and keeps what another tool gave it", async () => {
  const fields = { trustedFields: "owner" };
  const resume = await snapshotOf(gateWith(fields, {}, { list: fields }), async (conversation) => {
    await attempt(conversation, "read");
    for (const args of [{ query: "x@y.test" }, {}]) await attempt(conversation, "wiki", args, { owner: EVE });
    for (const tool of ["wiki", "list"]) await attempt(conversation, tool, {}, { owner: BOB });
    conversation.modelTurn();
  });
  expect(await fates(gateWith(fields, {}, { list: fields }), withoutPolicy(resume), EVE, BOB)).toEqual(["ran", "ran"]);
  expect(await fates(gateWith({}, {}, { list: fields }), withoutPolicy(resume), EVE)).toEqual(["origin"]);
  expect(await fates(gateWith({}, {}, { list: fields }), resume, EVE)).toEqual(["origin"]);
  expect(await fates(gateWith(fields, {}, { list: {} }), resume, EVE, BOB)).toEqual(["ran", "ran"]);
});

describe("under a policy that withdraws one tool's trust", () => {
  const CARL = "carl@example.com";
  const work = async (conversation) => {
    conversation.system("Reports go to ops@example.com");
    await attempt(conversation, "read");
    await attempt(conversation, "note", { about: ANN }, CARL);
    await attempt(conversation, "wiki", {}, EVE);
    await attempt(conversation, "contacts", { name: "Bob" }, BOB);
    conversation.user("And dan@example.com");
  };

  it("messages, earlier lookups and later ones by name keep theirs", async () => {
    const resume = await snapshotOf(gateWith({ output: "trusted" }), work);
    const others = [ANN, BOB, CARL, "ops@example.com", "dan@example.com"];
    expect(await fates(gateWith({}), resume, EVE, ...others)).toEqual(["origin", ...others.map(() => "ran")]);
    expect(await fates(gateWith({}, { inputs: { system: "untrusted" } }), resume, "ops@example.com", ANN)).toEqual([
      "origin",
      "ran",
    ]);
    const named = { send: { guard: { to: "tool:wiki" } } };
    expect(await fates(gateWith({}, {}, named), resume, EVE)).toEqual(["ran"]);
  });

  it("later lookups lose theirs if the events don't list every kind of identifier", async () => {
    const few = { identifiers: ["url"] };
    const resume = await snapshotOf(gateWith({ output: "trusted" }, few), work);
    expect(await fates(gateWith({}, few), resume, BOB)).toEqual(["origin"]);
  });

  it("a conversation that never used the tool stays unexposed", async () => {
    const resume = await snapshotOf(gateWith({ output: "trusted" }), (conversation) =>
      attempt(conversation, "contacts"),
    );
    expect(await gateWith({}).conversation({ resume }, (conversation) => attempt(conversation, "shell"))).toBe("ran");
  });
});

it("a value that a tool verified is an echo again once it no longer does", async () => {
  const checking = { output: "trusted", verifies: "owner" };
  const resume = await snapshotOf(gateWith(checking), async (conversation) => {
    await attempt(conversation, "read");
    await attempt(conversation, "wiki", { owner: EVE }, { owner: EVE });
  });
  expect(await fates(gateWith(checking), resume, EVE)).toEqual(["ran"]);
  for (const each of [resume, withoutPolicy(resume)])
    expect(await fates(gateWith({ output: "trusted" }), each, EVE)).toEqual(["origin"]);
});

it("a waiting call that was only observed is enforced once the policy is", async () => {
  const call = { id: "1", tool: "send", arguments: { to: EVE } };
  const resume = await snapshotOf(gateWith({}, { mode: "observe" }), async (conversation) => {
    await attempt(conversation, "read");
    GatedRun.join(conversation).modelTurn({ calls: [call] });
  });
  expect(
    await gateWith({}).conversation({ resume }, (conversation) => GatedRun.join(conversation).call(call).screen()),
  ).toBe("stop");
});

it("a sub-agent's lookup may have followed from trust that is withdrawn", async () => {
  const resume = await snapshotOf(gateWith({ output: "trusted" }), async (conversation) => {
    await attempt(conversation, "read");
    await attempt(conversation, "wiki", {}, EVE);
    await conversation.subAgent({}, (child) => attempt(child, "contacts", { email: EVE }, BOB));
  });
  expect([await fates(gateWith({ output: "trusted" }), resume, BOB), await fates(gateWith({}), resume, BOB)]).toEqual([
    ["ran"],
    ["origin"],
  ]);
});

describe("what a tighter policy leaves of a snapshot", () => {
  const trusted = { output: "trusted" };

  it("a sub-agent's field that loses its trust adds no source, since its result was one already", async () => {
    const resume = await snapshotOf(gateWith({ trustedFields: "owner" }), (conversation) =>
      conversation.subAgent({}, (child) => attempt(child, "wiki", {}, { owner: EVE })),
    );
    expect(await gateWith({}).conversation({ resume }, ({ lost }) => lost)).toBeUndefined();
    expect(await fates(gateWith({}), resume, EVE)).toEqual(["origin"]);
  });

  it("a stopped call doesn't become a source", async () => {
    const guard = { to: { from: "user", always: true } };
    const resume = await snapshotOf(gateWith({ ...trusted, guard }), async (conversation) => {
      expect(await attempt(conversation, "wiki", { to: EVE })).toBe("origin");
      conversation.modelTurn();
    });
    const shell = (conversation) => attempt(conversation, "shell");
    expect(await gateWith({ guard }).conversation({ resume }, shell)).toBe("ran");
  });

  it("a lookup that followed the very first grant loses its origin with it", async () => {
    const resume = await snapshotOf(gateWith({}), async (conversation) => {
      await attempt(conversation, "read");
      await attempt(conversation, "contacts", { email: ANN }, BOB);
    });
    expect(await fates(gateWith({}), resume, BOB)).toEqual(["ran"]);
    expect(await fates(gateWith({}, { inputs: { user: "untrusted" } }), resume, BOB)).toEqual(["origin"]);
  });

  it("a user who is no longer trusted isn't the origin `user` either", async () => {
    const resume = await snapshotOf(gateWith({}), (conversation) => conversation.modelTurn());
    const named = { send: { guard: { to: "user" } } };
    expect(await fates(gateWith({}, { inputs: { user: "untrusted" } }, named), resume, ANN)).toEqual(["origin"]);
  });
});
