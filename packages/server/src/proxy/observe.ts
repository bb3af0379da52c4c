import { UnreadableAnswer } from "../exchange/answer-parts.js";
import { textOfBody } from "../http/json-body.js";
import { feederOf, isStream, judgeWhole, type Relay, relayUnread } from "./relay.js";
import { decodedBody, isDecodable, UNKNOWN_COMPRESSION } from "./upstream.js";

/**
 * For a policy that enforces nothing. The client gets the upstream's bytes as they come, and a copy is judged. Resolves
 * to the error that kept it from being judged, if there was one.
 */
export async function relayObserved({ api, reply, client, judge }: Relay): Promise<unknown> {
  if (!isDecodable(reply))
    return await relayUnread(reply, client).then(() => new UnreadableAnswer(UNKNOWN_COMPRESSION));
  const feed = isStream(reply) ? feederOf(api.filter(judge, () => {})) : collectorOf({ api, judge });
  judge.streams = isStream(reply);
  let failure: unknown;
  const watch = async (chunk: Uint8Array | undefined): Promise<void> => {
    if (failure === undefined) failure = await feed(chunk).catch((error: unknown) => error);
  };
  // Without its length, the client waits for the end, by when its conversation is ready for the next request.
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
  const chunks: Uint8Array[] = [];
  return async (chunk) => {
    if (!chunk) return void (await judgeWhole(api, textOfBody(Buffer.concat(chunks)), judge));
    judge.hold(chunk.length);
    chunks.push(chunk);
  };
}
