import { UnreadableAnswer } from "../exchange/answer-parts.js";
import { feederOf, isStream, type Relay, relayUnread, wholeAnswer } from "./relay.js";
import { decodedBody, isDecodable, UNKNOWN_COMPRESSION } from "./upstream.js";

/**
 * For a policy that enforces nothing. The client gets the upstream's bytes as they come, and a copy is judged. Resolves
 * to the error that kept it from being judged, if there was one.
 */
export async function relayObserved({ api, reply, client, judge }: Relay): Promise<unknown> {
  if (!isDecodable(reply))
    return await relayUnread(reply, client).then(() => new UnreadableAnswer(UNKNOWN_COMPRESSION));
  judge.streams = isStream(reply);
  const feed = judge.streams ? feederOf(api.filter(judge, () => {})) : collectorOf({ api, judge });
  let failure: unknown;
  const watch = async (chunk: Uint8Array | undefined): Promise<void> => {
    if (failure === undefined) failure = await feed(chunk).catch((error: unknown) => error);
  };
  // No Content-Length is sent, so the client can't finish, and send its next request, before this answer is judged.
  client.startStream(reply);
  for await (const chunk of decodedBody(reply)) {
    await watch(chunk);
    client.response.write(chunk);
    await client.catchUp();
  }
  await watch(undefined);
  client.response.end();
  return failure;
}

function collectorOf({ api, judge }: Pick<Relay, "api" | "judge">): (chunk: Uint8Array | undefined) => Promise<void> {
  const answer = wholeAnswer(api, judge);
  return async (chunk) => {
    if (chunk) answer.add(chunk);
    else await answer.judged();
  };
}
