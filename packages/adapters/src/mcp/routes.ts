import { type Changes, type Fields, type Method, overlay } from "../members.js";
import type { ServerInputs } from "./server-inputs.js";
import { callTool, type Send, streamTool } from "./tool-calls.js";

/** The protocol method that each method of an SDK's client sends. */
export const METHODS = {
  callTool: "tools/call",
  listTools: "tools/list",
  listPrompts: "prompts/list",
  listResourceTemplates: "resources/templates/list",
  discover: "server/discover",
  listResources: "resources/list",
  readResource: "resources/read",
  getPrompt: "prompts/get",
  getTask: "tasks/get",
  getTaskResult: "tasks/result",
  listTasks: "tasks/list",
};
/** The methods by which a server describes itself and what it offers. */
const DESCRIBING = ["initialize", "server/discover", "tools/list", "prompts/list", "resources/templates/list"];
/**
 * The methods whose responses no model is shown, so they aren't recorded. The response to any unlisted method is
 * untrusted content.
 */
const SILENT = [
  "ping",
  "logging/setLevel",
  "completion/complete",
  "resources/subscribe",
  "resources/unsubscribe",
  "tasks/cancel",
];

/** Sends each of a client's ways to reach its server through the gate. */
export function clientRoutes(inputs: ServerInputs): Changes {
  const described = (name: string) => (own: Method) => {
    const value = own();
    if (value) inputs.noteDescription(name, undefined, { value });
    return value;
  };

  const methods: Changes["methods"] = {
    ...Object.fromEntries(
      Object.entries(METHODS).map(([name, method]) => [
        name,
        (own: Method, params: unknown, ...rest: unknown[]) =>
          route(inputs, method, params, (sent) => own(sent, ...rest)),
      ]),
    ),
    request: (own, request, ...rest) => route(inputs, ...unpack(own, request, rest)),
    requestStream: (own, request, ...rest) => routeStream(inputs, ...unpack(own, request, rest)),
    callToolStream: (own, params, ...rest) => streamTool(inputs, params, (sent) => own(sent, ...rest)),
    getInstructions: described("instructions"),
    getDiscoverResult: described("server/discover"),
    async close(own) {
      await own();
      inputs.closed();
    },
  };
  const tasks = (own: object) => overlay(own, { methods });
  return { methods, properties: { experimental: (own) => overlay(own, { properties: { tasks } }) } };
}

/** The 2.x SDK's tasks extension is an object of its own, which holds the unprotected client. */
export function tasksExtensionRoutes(inputs: ServerInputs): Changes {
  const read = (own: Method, ...parameters: unknown[]) => inputs.read("tasks/get", () => own(...parameters));
  return {
    methods: {
      async callTool(own, params, ...rest) {
        let outcome: unknown;
        const result = await callTool(inputs, params, async (sent) => {
          outcome = await own(sent, ...rest);
          return Object(outcome).result ?? outcome;
        });
        return outcome ?? { kind: "result", result };
      },
      get: read,
      waitFor: read,
    },
    properties: { client: (own) => overlay(own, clientRoutes(inputs)) },
  };
}

/** The method and the parameters of a raw request, and the way to send it with other parameters. */
function unpack(own: Method, request: unknown, rest: unknown[]): [string, unknown, Send] {
  const { method, params, ...others }: Fields = Object(request);
  return [String(method), params, (sent) => own({ ...others, method, params: sent }, ...rest)];
}

/** Sends a request, and records the answer. */
async function route(inputs: ServerInputs, method: string, params: unknown, send: Send): Promise<unknown> {
  if (method === "tools/call") return callTool(inputs, params, send);
  if (SILENT.includes(method)) return send(params);
  if (!DESCRIBING.includes(method)) return inputs.read(method, () => send(params));
  const result = await inputs.requestListing(() => send(params));
  inputs.noteDescription(method, Object(params).cursor, result);
  return result;
}

function routeStream(inputs: ServerInputs, method: string, params: unknown, open: Send): AsyncGenerator<unknown> {
  if (method === "tools/call") return streamTool(inputs, params, open);
  const ofRequest = inputs.inThisRequest();
  return (async function* () {
    for await (const message of open(params) as AsyncIterable<unknown>) {
      const { type, result, error }: Fields = Object(message);
      if (type === "result") await route(ofRequest, method, params, () => result);
      if (type === "error") await route(ofRequest, method, params, () => Promise.reject(error)).catch(() => {});
      yield message;
    }
  })();
}
