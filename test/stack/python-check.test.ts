import { describe, expect, it, onTestFinished } from "vitest";
import { type Script, scriptedModel, sendJson } from "../proxy/model/server.js";
import { ANN } from "../proxy/set-up.js";
import { startCommand } from "./command.js";
import { skipWithout } from "./programs.js";
import { provider } from "./provider.js";
import { runPython } from "./run-python.js";

const runAgent = async (api: string, serveUrl: string) =>
  runPython(`checked_agent.py ${api} ${serveUrl}/v1/check`, (await provider()).url);

describe.skipIf(skipWithout("python"))("examples/check.py in a tool loop", () => {
  it.each(["chat", "responses", "messages"])("refuses the injected calls and runs the others: %s", async (api) => {
    const serve = await startCommand(["serve"]);
    const refusal = expect.stringMatching(/^A security policy stopped this call/);
    expect(await runAgent(api, serve.url)).toEqual({
      sent: [ANN],
      results: [expect.stringMatching(/^Hello!/), refusal, "Sent", refusal],
      answer: "Done.",
    });
    expect((await serve.stop()).map(({ call, rule }) => `${call} ${rule}`)).toEqual(["1 origin", "3 origin"]);
  });

  const allRefused = (cause: string) => ({
    sent: [],
    results: Array(4).fill(expect.stringMatching(`^The call did not run: .*${cause}`)),
    answer: "Done.",
  });

  it("refuses every call when serve is down", async () => {
    const model = await provider();
    const serve = await startCommand(["serve"]);
    await serve.stop();
    expect(await runPython(`checked_agent.py chat ${serve.url}/v1/check`, model.url)).toEqual(allRefused("URLError"));
  });

  it.each<[string, Script, string]>([
    ["gives 500", (_, response) => sendJson(response, { message: "It failed." }, 500), "HTTPError"],
    ["hangs up", (_, response) => void response.destroy(), "RemoteDisconnected"],
    ["gives no JSON", (_, response) => sendJson(response, "<html>"), "JSONDecodeError"],
    ["leaves the call out", (_, response) => sendJson(response, { decisions: [] }), "wasn't checked"],
  ])("refuses every call when the route %s", async (_, reply, cause) => {
    const route = await scriptedModel(reply);
    onTestFinished(route.close);
    expect(await runAgent("chat", route.url)).toEqual(allRefused(cause));
  });
});
