import { Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../packages/core/src/index.js";
import { attempt, SECRET, tracedGate } from "../support/traced-gate.js";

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
