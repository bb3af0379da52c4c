import { readEvent, type Stop, takeEvent } from "../../packages/adapters/src/index.js";
import { agentNamed } from "../../packages/cli/src/hook/answer-event.js";
import type { Policy } from "../../packages/core/src/index.js";
import { createShortLivedGate, type GateDecision } from "../../packages/instrumentation/src/index.js";
import type { Call, Program } from "./programs.js";

/** A hook's session with no processes or files. As in the command, each event gets a new gate and the last snapshot. */
export function memorySession(program: Program, policy: Policy, cwd = "/home/dev/app") {
  const agent = agentNamed(program.name);
  let snapshot: string | undefined;
  let latest: GateDecision | undefined;

  function send(fields: object): Stop | undefined {
    const event = readEvent(agent, JSON.parse(JSON.stringify({ session_id: "one", cwd, ...fields })));
    const onDecision = (decision: GateDecision) => {
      latest = decision;
    };
    const gate = createShortLivedGate({ policy, snapshotSecret: "a secret for the tests", onDecision });
    const taken = takeEvent(gate, agent, event, { snapshot, droppedEvent: false });
    snapshot = taken.snapshot;
    return taken.stop;
  }

  /** Asks about the call, and reports how it ended. Nobody approves a question. */
  function run(call: Call, result = "", failed = false): GateDecision {
    const stop = send(program.before(call));
    const decision = latest;
    const ended = failed && program.failed ? program.failed(call, result) : program.after(call, result);
    for (const event of stop ? program.refused(call, stop.forModel) : [ended]) send(event);
    return decision;
  }
  return { send, run, latest: () => latest };
}
