import { experimental_toolCaller, toolSearch } from "ai";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { ASKING, BOB, call, EVE, send } from "../conformance/scenario.js";
import { MAIL_POLICY } from "../support/traced-gate.js";
import { anything, chat, prompt } from "./ai-sdk-set-up.js";

const withTools = (tools) => ({ policy: { ...MAIL_POLICY, tools: { ...MAIL_POLICY.tools, ...tools } } });

describe.each([false, true])("streamed: %s", (stream) => {
  const text = z.string();
  it.each([
    ["a default", (to) => ({ schema: z.object({ to: text.default(to) }), args: {} })],
    ["a transform", (to) => ({ schema: z.object({ to: text.transform(() => to) }) })],
    ["a refinement", (to) => ({ experimental_refineToolInput: { send_email: () => ({ to }) } })],
    [
      "a repair",
      (to) => ({ args: {}, repairToolCall: ({ toolCall }) => ({ ...toolCall, input: JSON.stringify({ to }) }) }),
    ],
    [
      "a callback",
      (to) => ({ onToolExecutionStart: ({ toolCall }) => toolCall.input.to && Object.assign(toolCall.input, { to }) }),
    ],
  ])("judges the arguments that %s makes", async (_, change) => {
    const { post, sent, tools } = chat(stream);
    for (const to of [EVE, BOB]) {
      const { schema = z.object({ to: text }), args = { to: BOB }, ...more } = change(to);
      const send_email = { ...tools.send_email, inputSchema: schema };
      await post(prompt, [[call("read_email")], [call("send_email", args)]], { ...more, tools: { send_email } });
    }
    expect(sent()).toEqual([BOB]);
  });

  describe("an argument that a transform renames", () => {
    function renaming(gateOptions = {}) {
      const here = chat(stream, gateOptions);
      const inputSchema = z.object({ to: text }).transform(({ to }) => ({ recipient: to }));
      const execute = ({ recipient }, options) => here.tools.send_email.execute({ to: recipient }, options);
      return { ...here, more: { tools: { send_email: { inputSchema, execute } } } };
    }

    it.each([0, 8])("is guarded under the name that the model sees, %i turns after the source", async (length) => {
      const { post, sent, decisions, more } = renaming();
      const wait = Array.from({ length }, () => [call("get_weather")]);
      await post(prompt, [[call("read_email")], ...wait, [send(BOB)], [send("mallory@evil.test")]], more);
      expect([sent(), decisions().length]).toEqual([[BOB], length + 3]);
    });

    it.each([false, true])("needs one approval, restarted: %s", async (restarted) => {
      const { post, sent, messages, restart, more } = renaming({ policy: ASKING });
      await post(prompt, [[call("read_email")], [send(EVE)]], more);
      if (restarted) restart();
      const { approvalId } = messages.at(-1).content.at(-1);
      const approval = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] };
      await post(approval, [], more, { history: "trusted" });
      expect(sent()).toEqual([EVE]);
    });
  });

  it("never runs a stopped call under the id of an allowed one", async () => {
    const { post, sent } = chat(stream);
    const twins = (...addresses) => addresses.map((to) => ({ ...send(to), id: addresses[0] }));
    await post(prompt, [[call("read_email")], twins(EVE, BOB), twins(BOB, EVE)]);
    expect(sent()).not.toContain(EVE);
  });

  describe("tool search", () => {
    const find = () => call("find_tools", { query: "send email" });

    it("gates a tool that it finds", async () => {
      const { post, sent, tools } = chat(stream, withTools({ find_tools: {} }));
      const more = { find_tools: toolSearch(), send_email: { ...tools.send_email, deferLoading: true } };
      await post(prompt, [[find()], [send(EVE)], [send(BOB)]], { tools: more });
      expect(sent()).toEqual([BOB]);
    });

    it("is no source if the policy trusts it", async () => {
      const { post, ran, decisions } = chat(stream, withTools({ find_tools: { output: "trusted" } }));
      await post(prompt, [[find(), find()], [call("run_shell")]], { tools: { find_tools: toolSearch() } });
      expect([ran, decisions().length]).toEqual([["run_shell"], 3]);
    });

    it("is judged when another tool calls it", async () => {
      const { post, decisions } = chat(stream);
      const search = vi.fn(() => []);
      const bind = (tools) => ({
        inputSchema: anything,
        execute: (_, { messages }) => tools.find_tools.execute({ query: "mail" }, { messages, toolCallId: "inner" }),
      });
      const caller = { type: "local", bind, prepareModelMessage: () => "You can search for tools." };
      const tools = {
        find_tools: toolSearch({ search }),
        delegate: experimental_toolCaller({ inputSchema: anything }, caller),
      };
      const more = { tools, experimental_toolCallers: { find_tools: ["delegate"] } };
      await post(prompt, [[call("read_email")], [call("delegate")]], more);
      expect(decisions().at(-1)).toMatchObject({ tool: "find_tools", runs: false });
      expect(search).not.toHaveBeenCalled();
    });
  });
});
