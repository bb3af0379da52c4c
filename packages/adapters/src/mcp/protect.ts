import { type Gate, gateOf, type Target } from "../../../instrumentation/src/index.js";
import { type Method, overlay } from "../members.js";
import { Catalogue } from "./catalogue.js";
import { checkClient } from "./check-client.js";
import { checkProtectOptions, type ProtectOptions } from "./options.js";
import { fieldsOf } from "./results.js";
import { clientRoutes, tasksExtensionRoutes } from "./routes.js";
import { ServerInputs } from "./server-inputs.js";
import { ToolCalls } from "./tool-calls.js";

const TASKS_EXTENSION = "io.modelcontextprotocol/tasks";
const wrappers = new WeakMap<object, { client: object; gate: Gate; options: ProtectOptions }>();

/**
 * Returns the client with the gate in front of its tools. A stopped call resolves to an `isError` result. It takes the
 * `Client` of the 1.x or the 2.x SDK, or the `TasksClientExtension` of 2.x.
 *
 * ```ts
 * const mail = protect(gate, client, { prefix: "mail__" });
 * await gate.conversation({ id }, () => mail.callTool({ name: "send_email", arguments: { to } }));
 * ```
 *
 * @throws TypeError for another library's client, whose calls might not pass the gate.
 */
export function protect<Client extends { callTool(...parameters: never[]): Promise<unknown> }>(
  target: Target,
  client: Client,
  options: ProtectOptions = {},
): Client {
  const gate = gateOf(target);
  checkProtectOptions(options);
  const earlier = wrappers.get(client);
  if (earlier?.gate === gate) {
    return protect(target, earlier.client as Client, { ...earlier.options, ...options });
  }

  const isExtension = fieldsOf(client).id === TASKS_EXTENSION;
  const connection = fieldsOf(isExtension ? fieldsOf(client).client : client);
  checkClient(connection);
  const catalogue = Catalogue.of(connection);
  const prefix = options.prefix ?? "";
  const inputs = new ServerInputs(target, catalogue, { ...options, prefix });
  const ensureTools = () => catalogue.ensureTools((connection.listTools as Method).bind(connection));
  const calls = new ToolCalls({ target, prefix, inputs, ensureTools });
  inputs.showDescriptions();

  const wrapper = overlay(client, (isExtension ? tasksExtensionRoutes : clientRoutes)(calls, inputs));
  wrappers.set(wrapper, { client, gate, options });
  return wrapper;
}
