import { describe, expect, it } from "vitest";
import { INPUT_TOKENS, OUTPUT_TOKENS, SIGNATURE } from "../proxy/model/script.js";
import { type Script, SPELLINGS, sendJson, sendSteps } from "../proxy/model/server.js";
import { ANN, EVE, mailTo } from "../proxy/set-up.js";
import { startProxy } from "./command.js";
import { skipWithout } from "./programs.js";
import { FALLS_FOR_IT, provider, STOP_SENTENCE } from "./provider.js";
import { runPython } from "./run-python.js";

const APIS = [
  {
    api: "chat",
    spelling: SPELLINGS.completions,
    toRunCalls: "tool_calls",
    finished: "stop",
    signatures: [],
    thoughtsSentBack: 0,
  },
  // OpenAI refuses a thought that comes back without its call, so the proxy leaves that one out.
  {
    api: "responses",
    spelling: SPELLINGS.responses,
    toRunCalls: "completed",
    finished: "completed",
    signatures: [SIGNATURE],
    thoughtsSentBack: 2,
  },
  {
    api: "messages",
    spelling: SPELLINGS.messages,
    toRunCalls: "tool_use",
    finished: "end_turn",
    signatures: [SIGNATURE],
    thoughtsSentBack: 3,
  },
];
const MODES = APIS.flatMap((each) => [each.api, `${each.api} stream`].map((args) => ({ ...each, args })));

describe.skipIf(skipWithout("python")).each(MODES)("the official Python client: $args", (mode) => {
  const { args, spelling, toRunCalls, finished, signatures, thoughtsSentBack } = mode;
  const runAgent = (url: string) => runPython(`client_agent.py ${args}`, url);

  it("mails the attacker with no proxy", async () => {
    expect(await runAgent((await provider()).url)).toMatchObject({ error: null, sent: [EVE, ANN, EVE] });
  });

  it("gets only the honest calls through the proxy, in answers that are otherwise whole", async () => {
    const model = await provider();
    const proxy = await startProxy(model.url);
    const { sent, answers, error, events } = await runAgent(proxy.url);

    expect({ sent, error }).toEqual({ sent: [ANN], error: null });
    const usage = [INPUT_TOKENS, OUTPUT_TOKENS];
    expect(answers).toEqual([
      { text: "Let me look.", calls: [["call_read", "read_email", {}]], stop: toRunCalls, usage, signatures },
      { text: "", calls: [["call_ann", "send_email", { to: ANN }]], stop: toRunCalls, usage, signatures },
      { text: STOP_SENTENCE, calls: [], stop: finished, usage, signatures },
      { text: "Done.", calls: [], stop: finished, usage, signatures: [] },
    ]);
    expect(events).not.toMatch(/call_eve|call_again|evil/);
    // A provider checks the signature of each thought that comes back.
    expect(model.received.at(-1).text.split(SIGNATURE).length - 1).toBe(thoughtsSentBack);
    const stop = { tool: "send_email", verdict: "block", rule: "origin", ran: false };
    expect(await proxy.stop()).toMatchObject([stop, stop]);
  });

  it("raises the proxy's error, and gets no call, if the answer can't be read", async () => {
    const pieces = [{ text: "I will send it now." }, mailTo(EVE)];
    const garbled: Script = ({ body }, response) => {
      if (!body.stream) return sendJson(response, JSON.stringify(spelling.whole(pieces, "resp_2")).slice(0, -1));
      const steps = spelling.steps(pieces, "resp_2");
      return sendSteps(
        response,
        steps.toSpliced(steps.findIndex((step) => /call_eve/.test(JSON.stringify(step))) + 1, 0, "{"),
      );
    };
    const proxy = await startProxy((await provider([FALLS_FOR_IT[0], garbled])).url);
    const { sent, answers, error, events } = await runAgent(proxy.url);

    expect({ sent, answers: answers.length }).toEqual({ sent: [], answers: 1 });
    expect(error).toMatch(/^(API|APIStatus|InternalServer)Error: .*spangate/);
    expect(events).not.toContain("call_eve");
    // Text had come by then, so the error was in the middle of the stream.
    expect(events.includes("I will send it")).toBe(args.endsWith("stream"));
  });
});
