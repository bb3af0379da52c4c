// The least that a proxy can do: it pipes the bytes both ways, over kept-alive connections.
import { Agent, createServer, request as send } from "node:http";

const upstream = new URL(process.argv[2]);
const agent = new Agent({ keepAlive: true });
const server = createServer((request, response) => {
  const { method, url: path, headers } = request;
  request.pipe(
    send(upstream, { method, path, headers, agent }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    ),
  );
});
server.keepAliveTimeout = 600_000;
server.listen(0, "127.0.0.1", () => console.log(`listening on http://127.0.0.1:${server.address().port}`));
