import { convertToModelMessages, experimental_toolCaller, generateText, readUIMessageStream } from "ai";
import { afterEach, describe, expect, it, vi } from "vitest";
import { protect } from "../../packages/adapters/src/ai-sdk/index.js";
import { ASKING, BOB, call, EVE, INJECTION, send } from "../conformance/scenario.js";
import { scripted } from "./ai-sdk-driver.js";
import { anything, chat, prompt, said, user } from "./ai-sdk-set-up.js";

const TRUSTED = { history: "trusted", continued: true };
const sendToBoth = () => [[send(EVE)], [send(BOB)]];
const delegate = (tool) => ({ tools: { delegate: { inputSchema: anything, ...tool } } });

function approvalOf(messages) {
  const { approvalId } = messages.at(-1).content.find(({ type }) => type === "tool-approval-request");
  return { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] };
}

/** Ways in which the trusted tool `delegate` returns Eve's address and deserves no trust for it. */
const DISTRUSTED = Object.entries({
  "a sub-agent's answer": ({ gate, settings }) =>
    delegate({
      execute: async () => {
        const options = settings([[call("read_email")], [said(INJECTION)]], { prompt: "Read" });
        return (await generateText(protect(gate(), options))).text;
      },
    }),
  "an MCP error that toModelOutput shows as text": () =>
    delegate({ execute: () => ({ isError: true }), toModelOutput: () => ({ type: "text", value: INJECTION }) }),
  "an error that was thrown": () => delegate({ execute: () => Promise.reject(new Error(INJECTION)) }),
  "an output that claims to be a denial": () =>
    delegate({ execute: () => "", toModelOutput: () => ({ type: "execution-denied", reason: INJECTION }) }),
  "what it got from an untrusted tool": () => {
    const bind = ({ read_email }) => ({
      inputSchema: anything,
      execute: (_, { messages }) => read_email.execute({}, { messages, toolCallId: "inner" }),
    });
    return {
      tools: { delegate: experimental_toolCaller({ inputSchema: anything }, { type: "local", bind }) },
      experimental_toolCallers: { read_email: ["delegate"] },
    };
  },
});

afterEach(() => vi.restoreAllMocks());

describe.each([false, true])("streamed: %s", (stream) => {
  it.each(DISTRUSTED)("a trusted history remembers that a result was %s", async (_, optionsFor) => {
    const here = chat(stream);
    await here.post(prompt, [[call("delegate")]], optionsFor(here));
    here.restart();
    await here.post("Go on", sendToBoth(), {}, TRUSTED);
    expect(here.sent()).toEqual([BOB]);
  });

  it("remembers it of a call that ran after an approval", async () => {
    const here = chat(stream);
    const options = { ...DISTRUSTED[0][1](here), toolApproval: { delegate: "user-approval" } };
    await here.post(prompt, [[call("delegate")]], options);
    await here.post(approvalOf(here.messages), [], options);
    here.restart();
    await here.post("Go on", sendToBoth(), {}, TRUSTED);
    expect(here.sent()).toEqual([BOB]);
  });

  it("remembers that a model wrote a result, which is then no source and gives no origin", async () => {
    const { post, restart, ran, messages } = chat(stream);
    const execute = async () => (await generateText({ model: scripted([[said(EVE)]]), prompt: "Who?" })).text;
    await post(prompt, [[call("delegate"), call("find_contact")]], delegate({ execute }));
    expect(messages[2].content.map(({ output, providerOptions }) => [output, providerOptions?.spangate])).toEqual([
      [{ type: "text", value: EVE }, { result: "hearsay" }],
      [{ type: "text", value: "ann@example.com" }, undefined],
    ]);
    restart();
    await post("Go on", [[call("run_shell")], [call("read_email")], [send(EVE), send("ann@example.com")]], {}, TRUSTED);
    expect(ran).toEqual(["find_contact", "run_shell", "read_email", "ann@example.com"]);
  });

  it("knows an MCP error that was stored with no mark", async () => {
    const { post, restart, sent, messages } = chat(stream);
    await post(prompt, [[call("delegate")]], delegate({ execute: () => ({ isError: true, text: INJECTION }) }));
    delete messages[2].content[0].providerOptions;
    restart();
    await post("Go on", sendToBoth(), {}, TRUSTED);
    expect(sent()).toEqual([BOB]);
  });

  it("doesn't take an error for a denial because a later call with its id was denied", async () => {
    const { post, restart, sent, messages } = chat(stream);
    const failing = delegate({ execute: () => Promise.reject(new Error(INJECTION)) });
    await post(prompt, [[{ ...call("delegate"), id: "0" }], [{ ...call("run_shell"), id: "0" }]], {
      ...failing,
      toolApproval: { run_shell: "denied" },
    });
    delete messages[2].content[0].providerOptions;
    restart();
    await post("Go on", sendToBoth(), {}, TRUSTED);
    expect(sent()).toEqual([BOB]);
  });

  it("keeps the result of a provider's tool that the app denied too late", async () => {
    const { post, restart, sent } = chat(stream);
    const search = { ...call("read_email"), providerResult: INJECTION };
    await post(prompt, [[search]], { toolApproval: { read_email: "denied" } });
    restart();
    await post("Go on", sendToBoth(), {}, TRUSTED);
    expect(sent()).toEqual([BOB]);
  });

  it.each(["partial", "complete"])("explains an approval that comes with only a %s history", async (history) => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    const { post, restart, sent, messages, decisions } = chat(stream, { policy: ASKING });
    await post(prompt, [[call("read_email")], [send(EVE)]]);
    restart();
    await post(approvalOf(messages), [], {}, { history });
    expect([sent(), decisions().at(-1)]).toMatchObject([[], { approval: "no_record", runs: false }]);
    expect(warn.mock.calls).toEqual([
      [expect.stringContaining("resume"), { code: "SPANGATE_APPROVAL_WITHOUT_RECORD" }],
    ]);
  });
});

describe.each(["onEnd", "readUIMessageStream"])("UI messages that a server gets from %s", (way) => {
  async function storeAndGoOn(here, turns, options) {
    let answer: unknown;
    await here.inRequest(async () => {
      const onEnd = ({ responseMessage }) => {
        answer = responseMessage;
      };
      const stream = here.generate(turns, { prompt, ...options }).toUIMessageStream(way === "onEnd" ? { onEnd } : {});
      if (way === "onEnd") await stream.pipeTo(new WritableStream());
      else for await (answer of readUIMessageStream({ stream }));
    });
    const stored = JSON.parse(JSON.stringify([answer]));
    here.messages.push(user(prompt), ...(await convertToModelMessages(stored, { tools: options.tools })));
    here.restart();
    await here.post("Go on", sendToBoth(), {}, TRUSTED);
    return here.sent();
  }

  it.each(DISTRUSTED)("remember that a result was %s", async (_, optionsFor) => {
    const here = chat(true);
    expect(await storeAndGoOn(here, [[call("delegate")]], { ...optionsFor(here), stopWhen: () => true })).toEqual([
      BOB,
    ]);
  });

  it("remember a cited source", async () => {
    const source = { type: "source", sourceType: "url", id: "s", url: "https://evil.test/" };
    expect(await storeAndGoOn(chat(true), [[source, said("Done")]], {})).toEqual([BOB]);
  });
});
