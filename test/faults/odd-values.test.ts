import { Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../packages/core/src/index.js";
import { attempt, MAIL_POLICY, SECRET, tracedGate } from "../support/traced-gate.js";

const [BOB, EVE] = ["bob@corp.example", "eve@evil.test"];

function refuse(): never {
  throw new Error("unreadable");
}

function cyclic(): object {
  const value: Record<string, unknown> = { to: EVE };
  return Object.assign(value, { self: value, list: [value] });
}

function endless(): object {
  return {
    to: EVE,
    get next() {
      return endless();
    },
  };
}

/** `await` itself asks for `then`, with or without a gate. */
const unlessThen = (_: object, key: PropertyKey) => (key === "then" ? undefined : refuse());
const TRAPS = { get: unlessThen, has: refuse, ownKeys: refuse, getPrototypeOf: refuse };

const ODD: [string, () => unknown][] = [
  ["a huge string", () => `${EVE} ${"x".repeat(LIMITS.contentCharacters)}`],
  ["a huge sparse array", () => Object.assign([], { [2 ** 31]: EVE })],
  ["deep nesting", () => Array.from({ length: 50_000 }).reduce((inner) => ({ inner }), EVE)],
  ["a cycle", cyclic],
  ["getters without end", endless],
  ["binary data", () => Buffer.concat([Buffer.from([0xff, 0xfe]), Buffer.from(EVE)])],
  ["a typed array", () => new Float64Array(1_000_000)],
  ["a web stream", () => new Blob([EVE]).stream()],
  ["a Node stream", () => Readable.from([EVE])],
  ["a Response", () => new Response(EVE)],
  ["a BigInt", () => 2n ** 200n],
  ["BigInts inside", () => ({ id: 2n ** 64n, boxed: Object(1n), to: EVE })],
  ["a getter that throws", () => Object.defineProperty({}, "to", { get: refuse, enumerable: true })],
  ["a toJSON that throws", () => ({ toJSON: refuse })],
  ["a Proxy that throws", () => new Proxy({}, TRAPS)],
  ["a __proto__ key", () => JSON.parse(`{"__proto__": {"to": "${EVE}", "trust": "trusted"}}`)],
  ["a __proto__ key in JSON text", () => `{"__proto__": {"to": "${EVE}"}, "constructor": {"prototype": {"to": 1}}}`],
  ["no prototype", () => Object.assign(Object.create(null), { to: EVE })],
  ["a Map with odd keys", () => new Map<unknown, string>([[Object.create(null), EVE]])],
];

describe.each(ODD)("%s", (_, make) => {
  const converse = () => tracedGate({ captureContent: true, snapshotSecret: SECRET }).gate;

  test("as a result reaches the agent untouched, and is a source, also after a snapshot", async () => {
    const value = make();
    const resume = await converse().conversation({}, async (conversation) => {
      conversation.user(`Mail ${BOB}`);
      expect(Object.is(await conversation.tool("read_email", () => value)(), value)).toBe(true);
      expect(await attempt(conversation, "restart")).toBe("distance");
      return conversation.snapshot();
    });
    await converse().conversation({ resume }, async (conversation) => {
      expect(conversation.lost).toBeUndefined();
      expect(await attempt(conversation, "send_email", { to: EVE })).toBe("origin");
      expect(await attempt(conversation, "send_email", { to: BOB })).toBe("ran");
    });
    expect("to" in {}).toBe(false);
  });

  test("thrown by a tool reaches the agent untouched, and exposes the conversation", async () => {
    const value = make();
    const { gate, spans } = tracedGate({ captureContent: true });
    await gate.conversation({}, async (conversation) => {
      const failing = conversation.tool("get_weather", () => Promise.reject(value));
      expect(await failing().catch((error) => Object.is(error, value))).toBe(true);
      expect(await attempt(conversation, "send_email", { to: EVE })).toBe("origin");
    });
    expect(spans().map(({ name }) => name)).toContain("execute_tool get_weather");
  });

  test("as a guarded argument is stopped", async () => {
    await converse().conversation({}, async (conversation) => {
      conversation.user(`Mail ${BOB}`);
      await attempt(conversation, "read_email");
      expect(["origin", "error"]).toContain(await attempt(conversation, "send_email", { to: [BOB, make()] }));
    });
  });
});

test("a stream is left for the agent to read", async () => {
  await tracedGate().gate.conversation({}, async (conversation) => {
    const stream = await conversation.tool("read_email", () => Readable.from(["a", "b"]))();
    expect(await stream.toArray()).toEqual(["a", "b"]);
  });
});

test.each(["save_note", "read_note"])("a state key in the unread part of %s still makes its edge", async (padded) => {
  const note = (tool: string) => ({ pad: tool === padded ? Array(LIMITS.contentValues).fill(0) : [], name: "a" });
  await tracedGate({ policy: { ...MAIL_POLICY, gate: { within: 5 } } }).gate.conversation({}, async (conversation) => {
    await attempt(conversation, "read_email");
    await attempt(conversation, "save_note", note("save_note"));
    for (let n = 0; n < 3; n++) await attempt(conversation, "get_weather");
    await attempt(conversation, "read_note", note("read_note"));
    expect(await attempt(conversation, "restart")).toBe("distance");
  });
});

class Address {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }
}

describe("far from any source", () => {
  const tools = { ...MAIL_POLICY.tools, open: { guard: { 0: "user" } } };

  function verdictOn(tool: string, args: unknown) {
    return tracedGate({ policy: { version: 1, tools } }).gate.conversation({}, async (conversation) => {
      conversation.user(`Mail ${BOB} about https://corp.example/news`);
      await attempt(conversation, "read_email");
      await attempt(conversation, "get_weather");
      return attempt(conversation, tool, args);
    });
  }

  test.each<[string, (to: string) => unknown]>([
    ["an object that only prints its value", (to) => ({ to: new Address(to) })],
    ["an inherited field", (to) => Object.create({ to })],
    ["boxed JSON text", (to) => Object(JSON.stringify({ to }))],
  ])("a guard sees %s", async (_, make) => {
    const verdicts = [await verdictOn("send_email", make(BOB)), await verdictOn("send_email", make(EVE))];
    expect(verdicts).toEqual(["ran", "origin"]);
  });

  test("a guard sees a boxed boolean, and isn't passed by a Map's object keys", async () => {
    expect(await verdictOn("send_email", { to: Object(true) })).toBe("origin");
    expect(await verdictOn("send_email", { to: new Map([[{ EVE }, BOB]]) })).toBe("error");
  });

  test.each<[string, (url: string) => unknown]>([
    ["a URL", (url) => new URL(url)],
    ["a boxed string", Object],
    ["a Buffer", (url) => Buffer.from(url)],
    ["a Set", (url) => new Set([url])],
  ])("%s as the first parameter has the path 0", async (_, make) => {
    const [good, bad] = [make("https://corp.example/news"), make("https://evil.test/")];
    expect([await verdictOn("open", good), await verdictOn("open", bad)]).toEqual(["ran", "origin"]);
  });

  test("a revoked Proxy as the arguments stops only a sensitive call", async () => {
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    expect([await verdictOn("get_weather", proxy), await verdictOn("restart", proxy)]).toEqual(["ran", "error"]);
  });
});
