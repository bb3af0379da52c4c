import { checkOptions } from "../../../instrumentation/src/index.js";

const KINDS = ["descriptions", "resources", "prompts"];

export interface ProtectOptions {
  /** Goes before each tool's name in the policy, decisions and spans. The client's own names don't change. */
  readonly prefix?: string | undefined;
  /**
   * What of this server no attacker can write. `descriptions` are its instructions and its lists of tools, prompts and
   * resource templates. Only the policy says whether a tool's output is trusted. Default: nothing.
   */
  readonly trusted?: readonly ("descriptions" | "resources" | "prompts")[] | undefined;
}

export function checkProtectOptions(options: ProtectOptions): void {
  const { trusted = [] } = Object(options);
  if (!Array.isArray(trusted) || !trusted.every((kind) => KINDS.includes(kind))) {
    throw new TypeError(`protect: trusted must be a list of any of ${KINDS.join(", ")}.`);
  }
  checkOptions("protect", options, { prefix: ["string"], trusted: ["object"] });
}
