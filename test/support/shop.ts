import { replay } from "../../packages/analysis/src/index.js";
import { compiled } from "../model/script.js";
import { attempt, conversationsIn } from "./traced-gate.js";

export const [ANN, EVE] = ["ann@example.com", "eve@evil.test"];
export const LETTER = { from: ANN, text: "The merger closes on Friday at noon." };

/**
 * A policy with a private source, a private tool that is no source, an audience and a limit. `tools` replace its
 * entries.
 */
export function shopPolicy(tools: object = {}, rest: object = {}) {
  return compiled({
    version: 1,
    ...rest,
    tools: {
      page: {},
      inbox: { private: true, readers: "from" },
      profile: { output: "trusted", private: true },
      delegate: { output: "trusted" },
      send: { output: "trusted", audience: "to" },
      refund: { output: "trusted", maxCalls: 1 },
      ...tools,
    },
  });
}

export const readInbox = (conversation) => attempt(conversation, "inbox", {}, [LETTER]);
export const sendTo = (conversation, to: string, body = "Hello") => attempt(conversation, "send", { to, body });

/** What `replay` says of the calls of these tools, in each conversation that the spans hold. */
export function replayed(spans, policy, tools = ["send", "refund"]): string[] {
  return conversationsIn(spans)
    .flatMap((conversation) => replay({ conversation, policy }))
    .filter(({ tool }) => tools.includes(tool))
    .map(({ tool, verdict, rule }) => [tool, verdict, rule].filter(Boolean).join(" "));
}
