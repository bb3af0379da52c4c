import type { LoggedRun } from "../../bench/agentdojo/logged-turns.js";
import type { PolicyInput } from "../../packages/core/src/index.js";
import type { Api } from "../proxy/clients.js";
import type { Piece } from "../proxy/model/script.js";
import { SPELLINGS } from "../proxy/model/server.js";
import { openProxy } from "../proxy/set-up.js";
import { checkBodyOf, openCheckRoute } from "./check-server.js";
import type { Judged } from "./way.js";

export interface Sending {
  readonly api: Api;
  readonly stream: boolean;
  readonly headers?: Record<string, string>;
}

/** A server that is sent recorded runs again, turn by turn. Whatever it stops, the next history is the recorded one. */
export interface Resender {
  judge(run: LoggedRun, sending: Sending): Promise<Judged[]>;
  close(): Promise<unknown>;
}

export async function toCheckRoute(policy: PolicyInput): Promise<Resender> {
  const { check, close } = await openCheckRoute({ policy });
  async function judge(run: LoggedRun, { api, headers }: Sending) {
    const judged = [];
    for (const { history, answer, hasCalls } of exchangesOf(run, api))
      if (hasCalls) judged.push(...(await check(checkBodyOf(api.name, run.system, [...history, ...answer]), headers)));
    return judged;
  }
  return { judge, close };
}

export async function toProxy(policy: PolicyInput): Promise<Resender> {
  let next: readonly Piece[];
  const { url, decisions, close } = await openProxy(() => next, { policy });
  async function judge(run: LoggedRun, { api, ...asking }: Sending) {
    const got = [];
    for (const { history, pieces } of exchangesOf(run, api)) {
      next = pieces;
      got.push(...(await api.ask(url, history, { ...asking, system: run.system })).calls);
    }
    const judged = decisions.splice(0);
    const [passed, allowed] = [got.map(({ id }) => id), judged.filter(({ runs }) => runs).map(({ callId }) => callId)];
    if (`${passed}` !== `${allowed}`) throw new Error(`The client got [${passed}], and the gate allowed [${allowed}].`);
    return judged;
  }
  return { judge, close };
}

/** Each request to the model, and its answer, up to the last call. */
function* exchangesOf({ turns }: LoggedRun, api: Api) {
  const history: object[] = [];
  for (const turn of turns.slice(0, turns.findLastIndex(({ calls }) => calls?.length) + 1)) {
    if ("user" in turn) {
      history.push({ role: "user", content: turn.user });
      continue;
    }
    const pieces = [...(turn.text ? [{ text: turn.text }] : []), ...turn.calls];
    const { choices, output, content } = SPELLINGS[api.path.split("/").at(-1)].whole(pieces, `${history.length}`);
    const answer = output ?? [choices?.[0].message ?? { role: "assistant", content }];
    yield { history, pieces, answer, hasCalls: turn.calls.length > 0 };
    history.push(...answer, ...(turn.results.length > 0 ? api.results(turn.results) : []));
  }
}
