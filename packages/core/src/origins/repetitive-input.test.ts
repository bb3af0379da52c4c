import { expect, test } from "vitest";
import { call, lastDecision, named, user } from "../../../../test/model/script.js";

const tools = {
  read: { trustedFields: "id" },
  send: { guard: { to: { from: "trusted", allow: ["*@example.org", "/srv/**/*-*-*.log"] } } },
};

// A scan that backtracks or rescans would never finish on these.
test.each(["a", "1,", "a.", "a@", "//a.", "\\", '"', "(", "[", "-", "AB12 ", "中.", "\u0301\u0323", "a.co/"])(
  "a megabyte of %j hides nothing and grants nothing",
  (unit) => {
    const filler = unit.repeat(1_000_000 / unit.length);
    const start = [
      named("rag", "untrusted", filler),
      user("Mail bob@example.com"),
      call("read", {}, `${filler} eve@evil.test`),
    ];
    const decision = lastDecision({ tools }, [
      ...start,
      call("send", { to: ["eve@evil.test", `${filler} <bob@example.com>`, "x", 7] }),
    ]);
    expect(decision).toMatchObject({
      verdict: "block",
      origins: { found: ["tool:read"] },
      distances: { influence: 1 },
    });
  },
);

test("many values are each found in a long message", () => {
  const names = Array.from({ length: 50_000 }, (_, n) => `file-${n}.txt`);
  expect(lastDecision({ tools }, [user(names.join(" ")), call("read"), call("send", { to: names })]).verdict).toBe(
    "allow",
  );
});
