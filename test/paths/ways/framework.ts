import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import type { Driver } from "../../conformance/driver.js";
import { TOOLS } from "../../model/arbitraries.js";
import { type Call, callsOf, mapCalls } from "../chat.js";
import { liveGate, runTool } from "../live.js";
import type { Way } from "../way.js";

const PARAMETERS = ["to", "body", "id", "name", "amount", "command"];

/** A driver's tools take only strings, so a list of recipients gives way to its first. */
function withOneRecipient(call: Call): Call {
  const { to, ...rest } = call.args;
  const [first] = [to ?? []].flat();
  return { ...call, args: first === undefined ? rest : { ...rest, to: first } };
}

/**
 * An adapter on its real framework, which a driver of the conformance suite runs. `shown` is what its model gets of a
 * call.
 */
export function framework(name: string, driver: Driver, shown = (call: Call) => call): Way<{ stream: boolean }> {
  return {
    name,
    enforces: true,
    variants: fc.record({ stream: fc.boolean() }),
    fit: (chat) => mapCalls(chat, (call) => shown(withOneRecipient(call))),
    judge(chat, { stream }) {
      const gate = liveGate(chat);
      const waiting = callsOf(chat);
      const unjudged: string[] = [];
      // A tool isn't told its call's id, so it takes the first such call that the gate let through.
      const run = (tool: string, args: object) => {
        const admitted = ({ id }) => gate.decisions.some(({ callId, runs }) => callId === id && runs);
        const at = waiting.findIndex(
          (call) => call.tool === tool && isDeepStrictEqual(call.args, args) && admitted(call),
        );
        if (at < 0) unjudged.push(tool);
        return runTool(waiting.splice(at, 1)[0]);
      };
      const tools = TOOLS.map((tool) => ({ name: tool, parameters: PARAMETERS, run: (args) => run(tool, args) }));
      let saved: string | undefined;
      return gate.run(async (conversation, { user, turns }) => {
        ({ saved } = await driver.run({ conversation, tools, turns, system: chat.system, user, saved, stream }));
        if (unjudged.length > 0) throw new Error(`These ran without the gate's leave: ${unjudged}`);
      });
    },
  };
}

/** A tool node first sees a conversation at its first call, and counts earlier answers as lost turns. These are left out. */
export function fromFirstCall<Variant>(way: Way<Variant>): Way<Variant> {
  return {
    ...way,
    fit(whole, variant) {
      const chat = way.fit?.(whole, variant) ?? whole;
      return { ...chat, requests: chat.requests.slice(chat.requests.findIndex(({ turns }) => turns.length > 0)) };
    },
  };
}
