import fc from "fast-check";
import { expect } from "vitest";
import { SPELLINGS } from "../../conformance/messages-driver.js";
import { APIS } from "../../proxy/clients.js";
import { openProxy } from "../../proxy/set-up.js";
import { ANSWER, answersOf, type Chat } from "../chat.js";
import { decisionsFromHistory } from "../from-history.js";
import { API_NAMES, type ApiName, asMessagesOf, gateOptionsOf, resultOf } from "../provider-chat.js";
import { playThroughProxy } from "../stopped-calls.js";
import type { Way } from "../way.js";

interface Variant {
  readonly api: ApiName;
  readonly stream: boolean;
  readonly hasId: boolean;
  /** The agent sends only what is new, with `previous_response_id`. */
  readonly chains?: boolean;
}

const wholeHistories = { api: fc.constantFrom(...API_NAMES), stream: fc.boolean(), hasId: fc.boolean() };
const chained = { ...wholeHistories, api: fc.constant("OpenAI Responses"), chains: fc.constant(true) };
const variants = fc.oneof({ weight: 3, arbitrary: fc.record(wholeHistories) }, fc.record(chained));

/** An agent on the official client, which sends its requests to the replicas in turn. */
async function runAgent(chat: Chat, variant: Variant, { replicas = 1, runsEveryCall = false } = {}) {
  const api = APIS.find(({ name }) => name === variant.api);
  const { policy, plans } = gateOptionsOf(chat);
  const answers = chat.requests.flatMap(answersOf).map((calls) => (calls.length > 0 ? calls : [{ text: ANSWER }]));
  const judged = [];
  const options = { policy, gate: { plans, onDecision: (decision) => judged.push(decision) } };
  const proxies = await Promise.all(Array.from({ length: replicas }, () => openProxy(() => answers.shift(), options)));
  const asking = {
    stream: variant.stream,
    system: chat.system,
    headers: variant.hasId && { "X-Conversation-Id": "chat" },
  };
  let [history, previous, sent] = [[], undefined, 0];
  try {
    for (const request of chat.requests) {
      history.push({ role: "user", content: request.user });
      for (const calls of answersOf(request)) {
        const { url } = proxies[sent++ % replicas];
        const got = await api.ask(url, history, { ...asking, body: { previous_response_id: previous } });
        const passed = calls.filter(({ id }) => judged.some(({ callId, runs }) => callId === id && runs));
        expect(got.calls, "the calls that the agent got").toEqual(
          passed.map(({ id, tool, args }) => ({ id, tool, args })),
        );
        const ran = runsEveryCall ? calls : passed;
        if (variant.chains) [history, previous] = [[], got.raw.id];
        else history.push(...(ran.length === passed.length ? got.items : SPELLINGS[api.name].answer(calls)));
        if (ran.length > 0) history.push(...api.results(ran.map(resultOf)));
      }
    }
  } finally {
    await Promise.all(proxies.map(({ close }) => close()));
  }
  expect(proxies.flatMap(({ warnings }) => warnings)).toEqual([]);
  return judged;
}

/** One proxy gets every request, so it knows of the calls that it took out, with or without an id. */
export const liveProxy: Way<Variant> = {
  name: "the proxy, live",
  enforces: true,
  variants,
  fit: (chat, { api }) => playThroughProxy(asMessagesOf(api, chat), "remembers stops").chat,
  judge: runAgent,
};

/** Every call runs, and the agent gets each answer as it came. */
export const observingProxy: Way<Variant> = {
  name: "the proxy in observe mode",
  enforces: false,
  variants,
  fit(chat, { api }) {
    const policy = JSON.parse(JSON.stringify(chat.policy), (key, value) => (key === "mode" ? undefined : value));
    return asMessagesOf(api, { ...chat, policy: { ...policy, mode: "observe" } });
  },
  judge: runAgent,
};

/** Requests with an id or a `previous_response_id` must all go to one replica, so these have neither. */
const forAnyReplica = fc.record({ ...wholeHistories, hasId: fc.constant(false) });

/** No replica gets two requests in a row, so each is judged on a history from which the stopped calls have vanished. */
export const liveReplicas: Way<Variant> = {
  name: "two replicas of the proxy, live",
  enforces: true,
  variants: forAnyReplica,
  fit: (chat, { api }) => playThroughProxy(asMessagesOf(api, chat), "history only").chat,
  expected: (chat) => playThroughProxy(chat, "history only").decisions,
  judge: (chat, variant) => runAgent(chat, variant, { replicas: 2 }),
};

/** A recording is sent again, so its histories hold the calls that the proxy takes out, with their results. */
export const recordingToReplicas: Way<Variant> = {
  name: "two replicas of the proxy, when every call runs",
  enforces: false,
  variants: forAnyReplica,
  fit: (chat, { api }) => asMessagesOf(api, chat),
  expected: (chat) => decisionsFromHistory(chat, { enforce: false }),
  judge: (chat, variant) => runAgent(chat, variant, { replicas: 2, runsEveryCall: true }),
};
