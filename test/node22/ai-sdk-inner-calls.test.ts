import { asSchema, experimental_toolCaller } from "ai";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { ASKING, BOB, call, EVE, INJECTION, send } from "../conformance/scenario.js";
import { anything, chat, prompt, said } from "./ai-sdk-set-up.js";

const ANN = "ann@example.com";
const MALLORY = "mallory@evil.test";
type Use = (name: string, args?: object, abortSignal?: AbortSignal) => Promise<unknown>;

/** Makes `delegate` run a program, which calls tools as `@ai-sdk/code-mode` does. A failed call returns its error. */
function withProgram(program: (use: Use) => unknown, tools = {}) {
  const bind = (bound) => ({
    inputSchema: anything,
    execute: (_, options) =>
      program(async (name, args = {}, abortSignal = undefined) => {
        const { value = args } = (await asSchema(bound[name].inputSchema).validate?.(args)) ?? {};
        try {
          let output = bound[name].execute(value, { ...options, abortSignal, toolCallId: call(name).id });
          if (output[Symbol.asyncIterator]) for await (const part of output) output = part;
          return await output;
        } catch (error) {
          return error.message;
        }
      }),
  });
  const callers = ["read_email", "get_weather", "find_contact", "send_email"].map((name) => [
    name,
    ["delegate", "AI_SDK_DIRECT_TOOL_CALL"],
  ]);
  return {
    tools: { ...tools, delegate: experimental_toolCaller({ inputSchema: anything }, { type: "local", bind }) },
    experimental_toolCallers: Object.fromEntries(callers),
  };
}

describe.each([false, true])("a call that a tool makes, streamed: %s", (stream) => {
  const afterReading = (...more) => [[call("read_email")], [call("delegate")], ...more];

  it("is guarded under the name that the model sees", async () => {
    const { post } = chat(stream);
    const execute = vi.fn(() => "sent");
    const inputSchema = z.object({ to: z.string() }).transform(({ to }) => ({ recipient: to }));
    const program = async (use: Use) => {
      for (let turn = 0; turn < 4; turn++) await use("get_weather");
      for (const to of [MALLORY, BOB]) await use("send_email", { to });
    };
    await post(prompt, afterReading(), withProgram(program, { send_email: { inputSchema, execute } }));
    expect(execute.mock.calls.map(([input]) => input)).toEqual([{ recipient: BOB }]);
  });

  it.each([true, false])("goes to the gate's approver, which says %s", async (answer) => {
    const approver = vi.fn(() => answer);
    const { post } = chat(stream, { policy: ASKING, approver });
    const outputs: unknown[] = [];
    async function* execute() {
      yield* ["sending", "sent"];
    }
    const program = async (use: Use) => outputs.push(await use("send_email", { to: EVE }));
    await post(prompt, afterReading(), withProgram(program, { send_email: { inputSchema: anything, execute } }));
    expect(approver).toHaveBeenCalledOnce();
    expect(outputs).toEqual([answer ? "sent" : expect.stringContaining("A security policy stopped")]);
  });

  it("doesn't run if its caller gave up before the approval", async () => {
    const timeout = new AbortController();
    const approver = vi.fn(() => {
      timeout.abort();
      return true;
    });
    const { post, sent, decisions } = chat(stream, { policy: ASKING, approver });
    const program = (use: Use) => use("send_email", { to: EVE }, timeout.signal);
    await post(prompt, afterReading(), withProgram(program));
    expect([sent(), decisions().at(-1)]).toMatchObject([[], { approval: "approved", runs: false }]);
  });

  it("gives an origin, but what the program computes gives none", async () => {
    const { post, sent } = chat(stream);
    const program = async (use: Use) => [await use("find_contact"), MALLORY];
    await post(prompt, afterReading([send(MALLORY)], [send(ANN)]), withProgram(program));
    expect(sent()).toEqual([ANN]);
  });

  const forecast = { forecast: "Sunny" };
  it.each([
    ["hides some of it", { ...forecast, comment: INJECTION }, () => ({ type: "text", value: "Sunny" }), [BOB]],
    [
      "only unwraps it, as for MCP",
      { content: [said(JSON.stringify(forecast))], structuredContent: forecast, isError: false },
      ({ output }) => ({ type: "content", value: output.content }),
      [EVE, BOB],
    ],
  ])(
    "has its whole output counted, if a trusted tool's toModelOutput %s",
    async (_, output, toModelOutput, allowed) => {
      const { post, sent } = chat(stream);
      const tools = { get_weather: { inputSchema: anything, execute: () => output, toModelOutput } };
      const program = (use: Use) => use("get_weather");
      await post(prompt, [[call("delegate")], [send(EVE)], [send(BOB)]], withProgram(program, tools));
      expect(sent()).toEqual(allowed);
    },
  );
});
