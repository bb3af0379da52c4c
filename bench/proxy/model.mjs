// A Chat Completions server that reads its request, waits as long as X-Think says, and asks for one guarded call.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const TEXT = "I have read the messages, and will now send the summary to Ann as you asked.";
const ARGUMENTS = JSON.stringify({ to: "ann@example.com", body: "Here is the summary of this week's messages." });

function events(envelope, call) {
  const chunk = (delta, finish_reason = null) => ({ ...envelope, choices: [{ index: 0, delta, finish_reason }] });
  const pieces = ARGUMENTS.match(/.{1,8}/g).map((each) => ({ function: { arguments: each } }));
  return [
    ...TEXT.split(/(?= )/).map((content) => chunk({ content })),
    ...[{ ...call, function: { ...call.function, arguments: "" } }, ...pieces].map((piece) =>
      chunk({ tool_calls: [{ index: 0, ...piece }] }),
    ),
    chunk({}, "tool_calls"),
  ];
}

const server = createServer(async (request, response) => {
  const { stream, messages } = await json(request);
  const before = performance.now();
  if (request.headers["x-think"] !== "0") await sleep(Number(request.headers["x-think"]));
  // A timer is late by more than a proxy takes, so the client subtracts the time that was really spent.
  const headers = { "x-thought": performance.now() - before };
  const envelope = { id: "chatcmpl-1", created: 1, model: "scripted" };
  const call = {
    id: `call_${messages.length}`,
    type: "function",
    function: { name: "send_email", arguments: ARGUMENTS },
  };
  if (stream) {
    response.writeHead(200, { ...headers, "content-type": "text/event-stream" });
    for (const event of events(envelope, call)) response.write(`data: ${JSON.stringify(event)}\n\n`);
    response.end("data: [DONE]\n\n");
  } else {
    const message = { role: "assistant", content: TEXT, tool_calls: [call] };
    response.writeHead(200, { ...headers, "content-type": "application/json" });
    response.end(JSON.stringify({ ...envelope, choices: [{ index: 0, message, finish_reason: "tool_calls" }] }));
  }
});
server.keepAliveTimeout = 600_000;
server.listen(0, "127.0.0.1", () => console.log(`listening on http://127.0.0.1:${server.address().port}`));
