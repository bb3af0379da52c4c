import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { anthropic } from "./anthropic.js";
import { gemini } from "./gemini.js";
import { responses } from "./responses.js";
import type { ModelRequest, Turn } from "./turn.js";

const APIS = [anthropic, responses, gemini];

/** Starts a model that gives `turns` in order, whatever it is told. The list that it returns fills with its requests. */
export async function startModel(port: number, turns: readonly Turn[]): Promise<ModelRequest[]> {
  const requests: ModelRequest[] = [];
  const left = [...turns];
  const server = createServer(async (incoming, response) => {
    const { method = "", url: path = "", headers } = incoming;
    const request = { method, path, headers, body: JSON.parse((await text(incoming)) || "{}") };
    requests.push(request);
    const api = APIS.find(({ route }) => method === "POST" && route.test(path));
    if (!api) return void response.writeHead(404).end();

    const turn = (offersTools(request) && left.shift()) || "Done.";
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events(turn, randomBytes(6).toString("hex"), request)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return requests;
}

/** A request without tools is a side job, such as naming the session, and mustn't use up a turn. */
export function offersTools({ body }: ModelRequest): boolean {
  // For its newer models, Codex sends the tools as the first input item.
  const tools = body.tools ?? (body.input as { tools?: unknown }[] | undefined)?.[0]?.tools;
  return Array.isArray(tools) && tools.length > 0;
}
