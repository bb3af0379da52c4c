import { type Changes, type Method, overlay } from "../members.js";
import { fieldsOf } from "./results.js";
import type { ServerInputs } from "./server-inputs.js";
import type { ToolCalls } from "./tool-calls.js";

/** The protocol's method behind each of the SDKs' own. */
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
const DESCRIBING = ["initialize", "server/discover", "tools/list", "prompts/list", "resources/templates/list"];
/** No model is shown their answers. Any method that isn't listed counts as untrusted content. */
const SILENT = [
  "ping",
  "logging/setLevel",
  "completion/complete",
  "resources/subscribe",
  "resources/unsubscribe",
  "tasks/cancel",
];

/** Sends each of a client's ways to reach its server through the gate. */
export function clientRoutes(calls: ToolCalls, inputs: ServerInputs): Changes {
  const route = async (method: string, params: unknown, send: (params: unknown) => unknown): Promise<unknown> => {
    if (method === "tools/call") return calls.call(params, send);
    return ask(inputs, method, params, send);
  };
  const described = (name: string) => (own: Method) => {
    const value = own();
    if (value) inputs.described(name, undefined, { value });
    return value;
  };
  const streamOf = (own: Method, ...parameters: unknown[]) => own(...parameters) as AsyncIterable<unknown>;

  const methods: Changes["methods"] = {
    ...Object.fromEntries(
      Object.entries(METHODS).map(([name, method]) => [
        name,
        (own: Method, params: unknown, ...rest: unknown[]) => route(method, params, (sent) => own(sent, ...rest)),
      ]),
    ),
    request(own, request, ...rest) {
      const { method, params, ...others } = fieldsOf(request);
      return route(String(method), params, (sent) => own({ ...others, method, params: sent }, ...rest));
    },
    callToolStream: (own, params, ...rest) => calls.stream(params, (sent) => streamOf(own, sent, ...rest)),
    requestStream(own, request, ...rest) {
      const { method, params, ...others } = fieldsOf(request);
      const open = (sent: unknown) => streamOf(own, { ...others, method, params: sent }, ...rest);
      if (method === "tools/call") return calls.stream(params, open);
      return askInStream(inputs.inThisRequest(), String(method), params, open);
    },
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
export function tasksExtensionRoutes(calls: ToolCalls, inputs: ServerInputs): Changes {
  const read = (own: Method, ...parameters: unknown[]) => inputs.read("tasks/get", () => own(...parameters));
  return {
    methods: {
      async callTool(own, params, ...rest) {
        let outcome: unknown;
        const result = await calls.call(params, async (sent) => {
          outcome = await own(sent, ...rest);
          return fieldsOf(outcome).result ?? outcome;
        });
        return outcome ?? { kind: "result", result };
      },
      get: read,
      waitFor: read,
    },
    properties: { client: (own) => overlay(own, clientRoutes(calls, inputs)) },
  };
}

/** Sends any request but a tool's call, and records the answer. */
async function ask(
  inputs: ServerInputs,
  method: string,
  params: unknown,
  send: (params: unknown) => unknown,
): Promise<unknown> {
  if (SILENT.includes(method)) return send(params);
  if (!DESCRIBING.includes(method)) return inputs.read(method, () => send(params));
  const result = await inputs.listing(() => send(params));
  inputs.described(method, fieldsOf(params).cursor, result);
  return result;
}

async function* askInStream(
  inputs: ServerInputs,
  method: string,
  params: unknown,
  open: (params: unknown) => AsyncIterable<unknown>,
): AsyncGenerator<unknown> {
  for await (const message of open(params)) {
    const { type, result, error } = fieldsOf(message);
    if (type === "result") await ask(inputs, method, params, () => result);
    if (type === "error") await ask(inputs, method, params, () => Promise.reject(error)).catch(() => {});
    yield message;
  }
}
