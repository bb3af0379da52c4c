import fc from "fast-check";
import { SPELLINGS } from "../../conformance/messages-driver.js";
import { ANSWER } from "../chat.js";
import { checkBodyOf, openCheckRoute } from "../check-server.js";
import { decisionsFromHistory } from "../from-history.js";
import { API_NAMES, type ApiName, asMessagesOf, gateOptionsOf, resultOf } from "../provider-chat.js";
import type { Way } from "../way.js";

/** A tool loop that asks before each turn's calls. If it `enforces`, a stopped call's result is the route's refusal. */
export function checkRoute(enforces: boolean): Way<{ api: ApiName; hasId: boolean }> {
  return {
    name: `the check route, ${enforces ? "live" : "when every call runs"}`,
    enforces,
    variants: fc.record({ api: fc.constantFrom(...API_NAMES), hasId: fc.boolean() }),
    fit: (chat, { api }) => asMessagesOf(api, chat),
    expected: (chat) => decisionsFromHistory(chat, { enforce: enforces }),
    async judge(chat, { api, hasId }) {
      const { answer, results } = SPELLINGS[api];
      const route = await openCheckRoute(gateOptionsOf(chat));
      const [messages, judged] = [[], []];
      try {
        for (const { user, turns } of chat.requests) {
          messages.push({ role: "user", content: user });
          for (const calls of turns) {
            messages.push(...answer(calls));
            const headers = hasId ? { "X-Conversation-Id": "chat" } : {};
            const decisions = await route.check(checkBodyOf(api, chat.system, messages), headers);
            judged.push(...decisions);
            const outcomes = calls.map((call) => {
              const { runs, messageForModel } = decisions.find(({ callId }) => callId === call.id);
              return runs || !enforces ? resultOf(call) : { id: call.id, content: messageForModel };
            });
            messages.push(...results(outcomes));
          }
          messages.push({ role: "assistant", content: ANSWER });
        }
      } finally {
        await route.close();
      }
      return judged;
    },
  };
}
