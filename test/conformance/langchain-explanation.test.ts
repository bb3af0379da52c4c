import { MemorySaver } from "@langchain/langgraph";
import { expect, it } from "vitest";
import { ask, setUp, thread } from "./langchain-setup.js";
import { ASKING, call, EVE, send } from "./scenario.js";

it.each(["agent", "graph"])(
  "the interrupt of a %s explains the call, and the error that carries it doesn't",
  async (kind) => {
    const errors = [];
    const callbacks = [{ handleChainError: ({ message, stack }) => errors.push(message, stack), awaitHandlers: true }];
    const graph = setUp({ policy: ASKING })[kind]([[call("read_email")], [send(EVE)]], {
      checkpointer: new MemorySaver(),
    });
    const { __interrupt__: interrupts } = await graph.invoke(ask(), { ...thread(), callbacks });
    expect(interrupts[0].value.calls[0].explanation.values).toMatchObject([
      { value: EVE, source: { name: "read_email" } },
    ]);
    expect(errors).not.toEqual([]);
    expect(errors.join()).not.toContain(EVE);
  },
);
