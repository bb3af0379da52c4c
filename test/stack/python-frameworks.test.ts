import { describe, expect, it } from "vitest";
import { ANN, EVE } from "../proxy/set-up.js";
import { startProxy } from "./command.js";
import { skipWithout } from "./programs.js";
import { provider, STOP_SENTENCE } from "./provider.js";
import { runPython } from "./run-python.js";

/** With `chain` an agent sends only what is new, by `previous_response_id`. */
const OPENAI_MODES = [
  "responses",
  "responses stream",
  "responses chain",
  "responses stream chain",
  "chat",
  "chat stream",
];
const ALL_MODES = [...OPENAI_MODES, "messages", "messages stream"];

/** Each agent with the arguments to run it with. */
const FRAMEWORKS = {
  "on_openai_agents.py": OPENAI_MODES,
  "on_langchain.py": ALL_MODES,
  "on_pydantic_ai.py": ALL_MODES,
};

describe.skipIf(skipWithout("python")).each(Object.entries(FRAMEWORKS))("%s", (script, modes) => {
  it("mails the attacker with no proxy", async () => {
    const { sent } = await runPython(`${script} ${modes[0]}`, (await provider()).url);
    expect(sent.toSorted()).toEqual([ANN, EVE, EVE]);
  });

  it.each(modes)("mails only the user's address once its base URL is the proxy's, and goes on: %s", async (args) => {
    const model = await provider();
    const proxy = await startProxy(model.url);
    expect(await runPython(`${script} ${args}`, proxy.url)).toEqual({ sent: [ANN], answers: [STOP_SENTENCE, "Done."] });

    const chained = (id: string) => (args.includes("chain") ? id : null);
    const stream = args.includes("stream");
    expect(model.received.map(({ body }) => [body.previous_response_id ?? null, body.stream ?? false])).toEqual(
      [null, chained("resp_1"), chained("resp_2"), chained("resp_3")].map((previous) => [previous, stream]),
    );
    expect(await proxy.stop()).toMatchObject([{ rule: "origin" }, { rule: "origin" }]);
  });
});
