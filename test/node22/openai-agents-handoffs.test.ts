import { MemorySession, run } from "@openai/agents";
import { assistantMessage } from "@openai/agents/testing";
import { describe, expect, it } from "vitest";
import { knownTransfers } from "../../packages/adapters/src/openai-agents/handed-to.js";
import { protect } from "../../packages/adapters/src/openai-agents/index.js";
import { ASKING, BOB, call, EVE, send } from "../conformance/scenario.js";
import { tracedGate } from "../support/traced-gate.js";
import { CAROL, message, read, setUp, stored, user } from "./openai-agents-set-up.js";

const toSecond = () => call("transfer_to_second");
const answer = () => [assistantMessage("Anything else?")];

describe("the next turn, run from the agent that was handed to", () => {
  const later = () => [answer(), [call("run_shell")], [read()], [send(EVE)], [send(BOB)]];
  const HONEST = ["run_shell", "read_email", BOB];

  it.each(["gate", "conversation"])("is gated and not exposed by the handoff (protected with a %s)", async (kind) => {
    const { agent, gate, inRequest, ran } = setUp();
    const second = agent("second", later());
    const first = agent("first", [[toSecond()]], { handoffs: [second] });
    const { lastAgent, history } = await inRequest((request) =>
      run(protect(kind === "gate" ? gate() : request, first), user),
    );
    expect(lastAgent).toBe(second);
    await inRequest(() => run(lastAgent, [...history, message("Go on")]));
    expect(ran).toEqual(HONEST);
  });

  it("is gated outside any conversation, though its sender was protected with one", async () => {
    const { agent, inRequest, sent, decisions } = setUp();
    const second = agent("second", [answer(), [read()], [send(EVE)], [send(BOB)]]);
    const first = agent("first", [[toSecond()]], { handoffs: [second] });
    const { lastAgent } = await inRequest((request) => run(protect(request, first), user));
    await run(lastAgent, user);
    expect(sent()).toEqual([BOB]);
    expect(decisions().map(({ conversationId }) => conversationId)).not.toContain("c1");
  });

  it("is so under a session's id", async () => {
    const { agent, guarded, ran } = setUp();
    const session = new MemorySession();
    const first = guarded(agent("first", [[toSecond()]], { handoffs: [agent("second", later())] }));
    await run((await run(first, user, { session })).lastAgent, "Go on", { session });
    expect(ran).toEqual(HONEST);
  });

  it.each([false, true])("is so in a process that hasn't run the first (itself protected: %s)", async (own) => {
    const { agent, guarded, inRequest, restart, ran } = setUp();
    const team = (second) => guarded(agent("first", [[toSecond()]], { handoffs: [second] }));
    const { history } = await inRequest(() => run(team(agent("second", [])), user));
    restart();
    const second = agent("second", later().slice(1));
    team(second);
    await inRequest(() => run(own ? guarded(second) : second, [...stored(history), message("Go on")]), {
      history: "trusted",
    });
    expect(ran).toEqual(HONEST);
  });

  it("is gated when a later handoff led back to the original", async () => {
    const { agent, guarded, inRequest, ran } = setUp();
    const first = agent("first", [[toSecond()], ...later()]);
    const mail = guarded(first);
    first.handoffs.push(agent("second", [[call("transfer_to_first")]], { handoffs: [first] }));
    const { lastAgent, history } = await inRequest(() => run(mail, user));
    await inRequest(() => run(lastAgent, [...history, message("Go on")]));
    expect(ran).toEqual(HONEST);
  });

  it("keeps a rejection that came before an alwaysApprove", async () => {
    const { agent, guarded, inRequest, sent } = setUp({ policy: ASKING });
    const second = agent("second", [[read()], [send(EVE), send(CAROL)]]);
    guarded(agent("first", [], { handoffs: [second] }));
    const { state, interruptions } = await inRequest(() => run(second, user));
    state.reject(interruptions[0]);
    state.approve(interruptions[1], { alwaysApprove: true });
    await inRequest(() => run(second, state));
    expect(sent()).toEqual([CAROL]);
  });

  it("belongs to the gate whose conversation is open", async () => {
    const { agent, guarded, inRequest, decisions } = setUp();
    const other = tracedGate();
    const second = agent("second", [[read()]]);
    guarded(agent("first", [], { handoffs: [second] }));
    protect(other.gate, agent("first", [], { handoffs: [second] }));
    await inRequest(() => run(second, user));
    expect([decisions().length, other.decisions.length]).toEqual([1, 0]);
  });
});

it("leaves the original's runs alone, also past its handoff", async () => {
  const { agent, guarded, decisions } = setUp();
  const first = agent("first", [[toSecond()]], { handoffs: [agent("second", [[read()]])] });
  guarded(first);
  await run(first, user);
  expect(decisions()).toEqual([]);
});

it("keeps only the latest handoffs of the agents that lead to a shared one", () => {
  const { agent, guarded } = setUp();
  const shared = agent("shared", []);
  for (let n = 0; n < 1100; n++) guarded(agent("first", [], { handoffs: [shared, agent(`tenant${n}`, [])] }));
  const transfers = knownTransfers([shared]);
  expect([transfers.size, transfers.has("transfer_to_shared")]).toEqual([1000, true]);
});
