export const AGENT_NAMES: readonly string[] = ["claude-code", "codex", "gemini"];

export interface HookFlags {
  readonly agent: string;
  readonly policy?: string | undefined;
  readonly state?: string | undefined;
}

/** Reads a hook's command line as `hook install` writes it. Any other spelling is left to the full parser. */
export function hookFlagsIn([command, agent = "", ...rest]: readonly string[]): HookFlags | undefined {
  if (command !== "hook" || !AGENT_NAMES.includes(agent)) return undefined;
  const values = new Map<string, string>();
  for (let at = 0; at < rest.length; at += 2) {
    const [flag, value] = rest.slice(at, at + 2);
    if ((flag !== "--policy" && flag !== "--state") || !value || value.startsWith("-")) return undefined;
    values.set(flag, value);
  }
  return { agent, policy: values.get("--policy"), state: values.get("--state") };
}
