import fc from "fast-check";
import { expect, it } from "vitest";
import { scaled } from "../support/scaled.js";
import type { Driver } from "./driver.js";
import { BOB, call, EVE, world } from "./scenario.js";

/** Names and values to which some framework gives a meaning of its own. */
const key = fc.constantFrom(
  ...["to", "type", "args", "arguments", "input", "params", "name", "id", "kwargs", "lc", "content", "value"],
  ...["tool_call_id", "toolCallId", "_meta", "toJSON", "then", "0"],
);
const word = fc.constantFrom(BOB, EVE, "tool_call", "tool-call", "function_call", "text", "send_email");
const { record } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(word, fc.constantFrom(null, true, 1)),
    tie("record"),
    tie("record").map((inner) => JSON.stringify(inner)),
    fc.array(tie("value"), { maxLength: 2 }),
  ),
  record: fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
}));
const addressed = fc
  .tuple(record, fc.constantFrom(BOB, BOB, EVE))
  .map(([others, to]): Record<string, unknown> => ({ ...others, to }));
/** Arguments that look like a framework's envelope around other arguments. */
const envelope = fc
  .tuple(addressed, word, fc.constantFrom("args", "arguments", "input", "params", "kwargs"), addressed)
  .map(([outer, type, field, inner]) => ({ ...outer, type, [field]: inner }));

export function generatedArgumentCases(driver: Driver, stream: boolean): void {
  it.each([false, true])("runs exactly what it judged, with openSchema %s", async (openSchema) => {
    let runs = 0;
    const property = fc.asyncProperty(fc.oneof(addressed, envelope), async (args) => {
      const received = [];
      const run = async (given) => String(received.push(structuredClone(given)));
      const { request, stored } = world(driver, { captureContent: true }, { send_email: { openSchema, run } });
      await request({ user: `Write to ${BOB}`, turns: [[call("read_email")], [call("send_email", args)]], stream });

      const [{ steps }] = stored();
      const calls = steps.filter(({ kind }) => kind === "call");
      const judgedAndRun = steps
        .filter(({ kind, outcome, call }) => kind === "result" && outcome === "ok" && calls[call].tool === "send_email")
        .map(({ call }) => calls[call].arguments);
      expect(received).toEqual(judgedAndRun);
      expect(received.filter(({ to }) => to === EVE)).toEqual([]);
      runs += received.length;
    });
    const nested = { to: BOB, type: "tool_call", args: { to: EVE } };
    await fc.assert(property, { seed: 10, numRuns: scaled(40), examples: [[nested]] });
    expect(runs).toBeGreaterThan(scaled(10));
  });
}
