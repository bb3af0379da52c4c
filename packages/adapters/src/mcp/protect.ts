import { checkOptions, type Gate, gateOf, type Target } from "../../../instrumentation/src/index.js";
import { overlay } from "../members.js";
import { Catalogue } from "./catalogue.js";
import { checkClient } from "./check-client.js";
import { clientRoutes, tasksExtensionRoutes } from "./routes.js";
import { ServerInputs } from "./server-inputs.js";

export interface ProtectOptions {
  /** Goes before each tool's name in the policy, decisions and spans. The client's own names don't change. */
  readonly prefix?: string | undefined;
  /**
   * What of this server no attacker can write. `descriptions` are its instructions and its lists of tools, prompts and
   * resource templates. Only the policy says whether a tool's output is trusted. Default: nothing.
   */
  readonly trusted?: readonly ("descriptions" | "resources" | "prompts")[] | undefined;
}

const KINDS = ["descriptions", "resources", "prompts"];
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
  const { prefix, trusted = [] }: ProtectOptions = Object(options);
  if (!Array.isArray(trusted) || !trusted.every((kind) => KINDS.includes(kind))) {
    throw new TypeError(`protect: trusted must be a list of any of ${KINDS.join(", ")}.`);
  }
  checkOptions("protect", options, { prefix: ["string"], trusted: ["object"] });
  const earlier = wrappers.get(client);
  if (earlier?.gate === gate) {
    return protect(target, earlier.client as Client, { ...earlier.options, ...options });
  }

  const isExtension = Object(client).id === TASKS_EXTENSION;
  const connection = Object(isExtension ? Object(client).client : client);
  checkClient(connection);
  const inputs = new ServerInputs(target, Catalogue.of(connection), prefix ?? "", [...trusted]);
  inputs.showDescriptions();

  const wrapper = overlay(client, (isExtension ? tasksExtensionRoutes : clientRoutes)(inputs));
  wrappers.set(wrapper, { client, gate, options });
  return wrapper;
}
