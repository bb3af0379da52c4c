export type ContentKind = "descriptions" | "resources" | "prompts";

const KINDS: readonly ContentKind[] = ["descriptions", "resources", "prompts"];

export interface ProtectOptions {
  /** Goes before each tool's name in the policy, decisions and spans. The client's own names don't change. */
  readonly prefix?: string | undefined;
  /**
   * What of this server no attacker can write. `descriptions` are its instructions and its lists of tools, prompts and
   * resource templates. Only the policy says whether a tool's output is trusted. Default: nothing.
   */
  readonly trusted?: readonly ContentKind[] | undefined;
}

export function checkOptions({ prefix = "", trusted = [], ...rest }: ProtectOptions): void {
  const [unknown] = Object.keys(rest);
  if (unknown) throw new TypeError(`protect has no option ${JSON.stringify(unknown)}; it has prefix and trusted.`);
  if (typeof prefix !== "string") throw new TypeError('prefix must be text, such as "mail__".');
  if (!Array.isArray(trusted) || !trusted.every((kind) => KINDS.includes(kind))) {
    throw new TypeError(`trusted must be a list of any of ${KINDS.join(", ")}.`);
  }
}
